import io
from uuid import UUID

import av
import numpy as np
import pytest
from sqlalchemy import select

from earlylook.face.excerpt import excerpt
from earlylook.face.track import Capture, Span, Track
from earlylook_app.cohorts.members import members
from earlylook_app.cohorts.visits import consenting
from earlylook_app.erasure.service import erase
from earlylook_app.judging import agreement
from earlylook_app.judging.tables import Turn
from earlylook_app.reports import chart
from earlylook_app.screenings.tables import Screening
from tests.posed.forms import short_form
from tests.site import (
    add_child,
    add_user,
    client_for,
    ok,
    run_jobs,
    start_screening,
    stored_names,
    upload,
)

STEPS = ("rv_joy", "rv_anger", "rv_sadness")


@pytest.fixture
def judge(site, clinic):
    return client_for(site, add_user(site, clinic, "judge", "Jo Judge"))


def film(site, clinician, steps, research):
    (site.settings.data / "protocols" / "posed.toml").write_text(short_form(*steps, seconds=1.1))
    child = add_child(clinician, months=100, given_name=f"Ada {research}")
    screening = start_screening(clinician, child, research, "posed")
    for step in steps:
        upload(clinician, screening, step)
    ok(clinician.post(f"/api{screening}/finish"))
    run_jobs(site)
    return child, screening


def take_next(site, judge):
    ok(judge.post("/api/judging/next"))
    run_jobs(site)
    return ok(judge.post("/api/judging/next"))


def rate(judge, clip, value, **marks):
    scores = dict.fromkeys(clip["scales"], value)
    return judge.put(f"/api/judging/clips/{clip['id']}/rating", json={"scores": scores} | marks)


def test_a_judge_is_shown_nothing_but_judging(judge):
    assert judge.get("/").url.path == "/judging"
    assert judge.get("/account").text.split("<nav")[1].split("</nav")[0].count("href") == 1


def test_ratings_are_blind_reach_the_study_and_go_with_the_screening(
    site, clinic, clinician, researcher, judge, monkeypatch
):
    monkeypatch.setattr(agreement, "BATCH", 3)
    film(site, clinician, STEPS[:1], research=False)
    child, screening = film(site, clinician, STEPS, research=True)
    second = client_for(site, add_user(site, clinic, "judge", "Kim Judge"))

    first = take_next(site, judge)
    video = f"/api/judging/clips/{first['id']}/video"
    assert (first["rated"], first["waiting"], first["ready"]) == (0, 3, True)
    assert judge.get(video).headers["content-type"] == "video/mp4"
    assert [one.get(video).status_code for one in (second, researcher)] == [404, 403]
    assert rate(judge, first, 11).status_code == 422
    assert rate(judge, first | {"scales": ["joy"]}, 5).is_client_error
    for value in (2, 5, 9):
        ok(rate(judge, take_next(site, judge), value, start_s=0.25, end_s=0.75))
    assert [rate(judge, first, value).status_code for value in (2, 3)] == [204, 409]
    for value in (1, 4, 8):
        assert ok(second.get("/api/judging/agreement")) == []
        ok(rate(second, take_next(site, second), value))
    assert ok(second.get("/api/judging/agreement"))[0]["rows"][0][1:3] == [3, 2]
    assert "Kim Judge" in researcher.get("/research/judging").text
    with site.sessions() as db:
        (member,) = members(site, db, consenting(db, clinic.id, "posed"))
        printed = chart.pictures(site, db, db.get(Screening, UUID(screening[-36:])))
    assert {one.seconds for one in member.ratings["rv_joy"]} == {0.5, None}
    assert sum(one.scores["joy"] for own in member.ratings.values() for one in own) == 29
    assert not member.tracks["rv_joy"].stills
    assert printed
    assert all("<image" not in svg for _, svg in printed)
    figure = f"/api{screening}/figures/apex-rv-joy.svg"
    assert "<image" in clinician.get(figure).text

    third = client_for(site, add_user(site, clinic, "judge"))
    dealt = take_next(site, third)
    ok(clinician.post(f"/api/participants/{child['id']}/leave-research"))
    assert third.get(f"/api/judging/clips/{dealt['id']}/video").status_code == 404
    assert take_next(site, third)["id"] is None

    erase(site, UUID(screening[-36:]))
    with site.sessions() as db:
        assert db.scalars(select(Turn)).all() == []
    assert len(stored_names(site, "/stills")) == 1
    assert not stored_names(site, "/excerpts(/.*)?")


def prompt_then_answer():
    """White with a loud tone until 1 s, which rings on a little. Then grey, with a soft one."""
    out = io.BytesIO()
    with av.open(out, "w", format="matroska") as target:
        target.metadata["title"] = "anger"
        moving, voice = target.add_stream("libx264", 25), target.add_stream("libopus", 48000)
        moving.width, moving.height, voice.layout = 96, 64, "mono"
        for number in range(60):
            picture = np.full((64, 96, 3), 255 if number < 25 else 100, np.uint8)
            target.mux(moving.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        at = np.arange(110_000)
        tone = (np.sin(at / 20) * np.where(at < 60_000, 0.9, 0.1)).astype(np.float32)
        sound = av.AudioFrame.from_ndarray(tone[None], format="flt", layout="mono")
        sound.sample_rate, sound.pts = 48000, 0
        target.mux([*moving.encode(), *voice.encode(sound), *voice.encode()])
    return out


@pytest.mark.parametrize("sound", [True, False])
def test_a_clip_holds_nothing_of_the_prompt(sound):
    signals = {"time_s": np.zeros(30), "face_x": np.full(30, 48), "face_y": np.full(30, 32)}
    track = Track(signals, Capture(tracker="", eye_distance_px=12), np.empty(0))
    spans = [Span(step_s=0, video_s=1, seconds=1)]

    clip = excerpt(prompt_then_answer(), track, spans, sound=sound)

    with av.open(io.BytesIO(clip)) as opened:
        pictures = np.array([one.to_ndarray(format="rgb24") for one in opened.decode(video=0)])
    with av.open(io.BytesIO(clip)) as opened:
        heard = np.hstack([one.to_ndarray() for one in opened.decode(audio=0)])
    assert pictures.shape == (30, 400, 400, 3)
    assert pictures.max() < 120
    assert np.abs(heard).max() == pytest.approx(0.1 * sound, abs=0.06)
    assert b"anger" not in clip
