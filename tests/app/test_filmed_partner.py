"""A site films an actor in place of the conversation's animated partner."""

import io
import re
from pathlib import Path

import av
import pytest

from earlylook.studies import conversation
from tests.app.test_media import film
from tests.site import add_child, make_site, ok, run_jobs, start_screening, upload

SET = {"study": "conversation", "language": "en"}


@pytest.fixture
def site(tmp_path):
    return make_site(tmp_path / "site")


def test_a_conversation_is_played_and_measured_with_a_filmed_partner(
    site, administrator, clinician
):
    shipped = Path(conversation.__file__).with_name("protocol.toml").read_text()
    own = site.settings.data / "protocols" / "conversation.toml"
    own.write_text(re.sub(r"seconds = \d+", "seconds = 1", shipped))
    animated = ok(administrator.get("/api/media", params=SET))["version"]

    for name in re.findall(r'media = "(.*)"', shipped):
        # She only nods while the participant speaks, so those films may have no sound.
        sent = {"file": ("actor.mov", film(sound="_speak" not in name))}
        administrator.post("/admin/media", params=SET | {"replaces": name}, files=sent)
    run_jobs(site)
    administrator.post("/admin/media/use-all", params=SET)
    filmed = ok(administrator.get("/api/media", params=SET))["version"]
    screening = start_screening(clinician, add_child(clinician, months=360), study="conversation")
    steps = ok(clinician.get(f"/api{screening}/plan"))["steps"]
    for step in steps:
        with av.open(io.BytesIO(clinician.get(step["media_url"]).content)) as movie:
            assert (movie.streams.video[0].width, movie.streams.video[0].frames) == (320, 30)
        upload(clinician, screening, step["key"])
    run_jobs(site)

    summary = ok(clinician.get(f"/api{screening}/result"))["summary"]
    assert len(steps) == 7
    assert summary["versions"]["stimuli"] == filmed != animated
    assert summary["measures"]["joy_listen.valid_fraction"] > 0.9
