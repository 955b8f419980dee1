import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import text

from earlylook.errors import EarlylookError
from earlylook_app.jobs import queue
from earlylook_app.kit.settings import Settings
from earlylook_app.kit.store import open_store
from earlylook_app.monitoring import readiness, totals
from tests.site import (
    add_clinic,
    add_user,
    bearer,
    client_for,
    make_link,
    make_site,
    run_jobs,
    serving,
    start_screening,
)
from tests.waiting import wait_until

TOKEN = "a-scrape-token-of-sufficient-length"
SCRAPER = {"Authorization": f"Bearer {TOKEN}"}


def sample(response, name, **labels):
    families = text_string_to_metric_families(response.text)
    samples = (one for family in families for one in family.samples)
    named = (one for one in samples if one.name == f"earlylook_{name}")
    return sum(one.value for one in named if labels.items() <= one.labels.items())


def test_readiness_names_what_is_wrong_and_nothing_more(site, monkeypatch):
    monkeypatch.setattr(readiness, "FRESH_SECONDS", 0)

    def failing(site):
        answer = client_for(site).get("/readyz")
        return answer.status_code, [name for name, ok in answer.json()["checks"].items() if not ok]

    def changed(**values):
        return Settings(**dict(site.settings) | values)

    assert failing(site) == (200, [])
    if url := site.settings.redis_url:
        no_such_database = url.get_secret_value() + "999"
        assert failing(replace(site, settings=changed(redis_url=no_such_database))) == (
            200,
            ["redis"],
        )
        site = replace(site, store=open_store(changed(s3_bucket="missing")))
    else:
        shutil.rmtree(site.settings.data / "store")
    assert failing(site) == (503, ["store"])
    with site.sessions.begin() as db:
        db.execute(text("UPDATE alembic_version SET version_num = 'newer'"))
    assert failing(site) == (503, ["schema", "store"])


def test_metrics_are_for_operators_and_follow_the_queue(site, clinic, administrator, stranger):
    operator = client_for(site, add_user(site, clinic, "administrator", operator=True))
    assert stranger.get("/api/metrics", headers=SCRAPER).status_code == 401
    assert administrator.get("/api/metrics").status_code == 403
    with site.sessions.begin() as db:
        queue.enqueue(db, "prune_jobs", queue.NO_SUBJECT, queue.Priority.batch)
    before = operator.get("/api/metrics")
    assert sample(before, "jobs_waiting", lane="background") == 1
    assert 0 < sample(before, "oldest_waiting_job_seconds") < 60
    assert sample(before, "disk_free_bytes", folder="data") > 0
    run_jobs(site)
    after = operator.get("/api/metrics")
    assert sample(after, "jobs_waiting") == 0
    for name in ("job_seconds_count", "job_attempts_total"):
        assert sample(after, name, task="prune_jobs") - sample(before, name, task="prune_jobs") == 1


def test_two_web_processes_count_as_one_and_log_nothing_private(tmp_path, network):
    settings = network.new_site()
    site = make_site(tmp_path / "site", **settings)
    user = add_user(site, add_clinic(site))
    signed_in = bearer(site, user)
    link = make_link(client := client_for(site, user), start_screening(client))
    with site.sessions.begin() as db:
        # PostgreSQL's DETAIL line then quotes the whole row.
        db.execute(text("ALTER TABLE identities ADD CONSTRAINT no_z CHECK (given_name < 'Z')"))
    child = b'{"given_name": "Zebulon", "birth_date": "2025-01-01"}'

    with (
        serving(site.settings.data, "web", metrics_token=TOKEN, log_level="debug", **settings) as a,
        serving(site.settings.data, "web", **settings) as b,
    ):
        urls = [f"{server.url}/api/participants?q=Zebulon" for server in (a, b)] * 10
        with ThreadPoolExecutor(4) as pool, httpx.Client(headers=signed_in) as staff:
            assert all(answer.is_success for answer in pool.map(staff.get, urls))
            fault = staff.post(urls[0], content=child, headers={"Content-Type": "application/json"})
            for path in (link, "/Zebulon", "/static/Zebulon", f"{link}/Zebulon"):
                staff.get(a.url + path)
            assert staff.get(urls[0], headers=SCRAPER).status_code == 401
            route = {"route": "/api/participants"}

            def scraped():
                found = staff.get(f"{a.url}/api/metrics", headers=SCRAPER)
                return sample(found, "requests_total", status="200", **route) == 20 and found

            metrics = wait_until(scraped, 4 * totals.SAVE_SECONDS)
    network.drop(settings)

    assert sample(metrics, "request_seconds_bucket", le="+Inf", **route) == 22
    assert sample(metrics, "received_bytes_total", **route) == len(child)
    log = a.log.read_text()
    for secret in ("Zebulon", link.split("/")[-1], signed_in["Authorization"][7:], TOKEN):
        assert secret not in log + metrics.text
    lines = [json.loads(line) for line in log.splitlines()]
    assert {"/link/{link_secret}", "/static", "other"} <= {line.get("route") for line in lines}
    (told,) = (line for line in lines if "exception" in line)
    assert (told["status"], told["request_id"]) == (500, fault.headers["X-Request-ID"])
    assert "CheckViolation (23514, no_z)" in told["exception"]
    assert "participants/service.py" in told["exception"]


NOISY = """
import logging, threading, warnings
from earlylook_app.kit.logs import start_logging
from earlylook_app.kit.settings import Settings
start_logging(Settings(data="."), "worker")
name = "Zeb" + "ulon"
logging.getLogger("library").warning("Cannot parse %r", name)
logging.getLogger("library").error(f"Never retrieved\\nfuture: {name}")
warnings.warn(name)
logging.captureWarnings(True)
warnings.warn(name, FutureWarning)
thread = threading.Thread(target=int, args=(name,))
thread.start(), thread.join()
raise ExceptionGroup(name, [KeyError(name)]) from OSError(2, name, name)
"""


def test_libraries_warnings_and_crashes_log_no_values():
    log = subprocess.run([sys.executable, "-c", NOISY], capture_output=True, text=True).stderr
    assert "Zebulon" not in log
    lines = [json.loads(line) for line in log.splitlines()]
    assert [line.get("error", line["event"]) for line in lines] == [
        *("Cannot parse …", "Never retrieved", "UserWarning", "FutureWarning"),
        *("ValueError", "ExceptionGroup"),
    ]
    assert "KeyError" in lines[-1]["exception"]


def test_settings_are_read_from_a_folder_of_secrets(tmp_path, monkeypatch):
    (tmp_path / "EARLYLOOK_METRICS_TOKEN").write_text(f"{TOKEN}\n")
    monkeypatch.setenv("EARLYLOOK_SECRETS", str(tmp_path))
    assert Settings(data=tmp_path).metrics_token.get_secret_value() == TOKEN
    monkeypatch.setenv("EARLYLOOK_SECRETS", str(tmp_path / "mistyped"))
    with pytest.raises(EarlylookError, match="mistyped"):
        Settings(data=tmp_path)
