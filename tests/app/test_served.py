"""A real `earlylook serve`, with its workers."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.site import (
    SAMPLE,
    add_clinic,
    add_user,
    bearer,
    make_site,
    ok,
    serving,
    start_screening,
    upload,
    wait_until,
)
from tests.stack import STACKS


@pytest.fixture(scope="module", params=STACKS)
def served(request, tmp_path_factory):
    stack = request.getfixturevalue("network").new_site() if request.param == "network" else {}
    folder = tmp_path_factory.mktemp("served") / "site"
    site = make_site(folder, {"bubbles": 20}, **stack)
    headers = bearer(site, add_user(site, add_clinic(site)))
    with serving(folder, lease_seconds=2, **stack) as server:
        yield server, httpx.Client(base_url=server.url, headers=headers, timeout=60)


def test_the_documented_example_runs(served, tmp_path):
    server, client = served
    page = (Path(__file__).parents[2] / "docs/guides/programmers.md").read_text()
    shutil.copy(SAMPLE, tmp_path / "bubbles.mp4")
    given = {"SITE": server.url, "TOKEN": client.headers["Authorization"].split()[1]}
    example = [sys.executable, "-c", re.search(r"```python\n(.*?)```", page, re.S)[1]]
    assert float(subprocess.check_output(example, cwd=tmp_path, env=os.environ | given)) > 0.5


def test_a_server_killed_mid_analysis_gives_the_same_result_after_a_restart(served):
    server, client = served

    def measures(screening):
        wait_until(lambda: ok(client.get(f"/api{screening}"))["state"] == "done")
        return ok(client.get(f"/api{screening}/result"))["summary"]["measures"]

    undisturbed, disturbed = start_screening(client), start_screening(client)
    upload(client, undisturbed, "bubbles")
    expected = measures(undisturbed)
    upload(client, disturbed, "bubbles")
    assert ok(client.get(f"/api{disturbed}"))["state"] == "analysing"
    server.kill()
    server.start()

    assert measures(disturbed) == expected
    assert "Ada" not in server.log.read_text()
