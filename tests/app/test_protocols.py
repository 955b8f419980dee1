"""What the server does for any protocol: the plan, answers, sound, and whom the pages speak of."""

import io
from uuid import UUID

import av
import pytest

from earlylook.face.container import has_sound
from earlylook.studies import STUDIES
from earlylook.studies.base import Covariate
from earlylook_app.participants.tables import Participant
from earlylook_app.recordings import takes
from earlylook_app.recordings.files import RecordingFiles
from earlylook_app.recordings.tables import Recording
from earlylook_app.shipped import STATIC
from tests import made_up
from tests.site import (
    add_child,
    begin_recording,
    make_link,
    ok,
    run_jobs,
    stored_names,
    submit,
    upload,
)


def stored(site, recording):
    with site.sessions() as db:
        files = RecordingFiles(site, take := db.get(Recording, UUID(recording[-36:])))
        return files, io.BytesIO(files.video(db).read()), take


def test_the_plan_is_translated_and_never_tells_the_correct_answer(site, clinician):
    screening = made_up.start_made_up(site, clinician, made_up.QUESTIONS, care=True, language="es")
    answer = clinician.get(f"/api{screening}/plan")
    step = answer.json()["steps"][0]
    assert "correct" not in answer.text
    assert step["choices"][0] == "Alegría"
    assert step["screens"][1]["text"] == "How much?"
    assert (step["filmed_seconds"], step["usual_seconds"]) == (1.5, 7.5)


def test_each_screening_has_its_own_order_which_outlives_a_change_of_language(site, clinician):
    def order(screening):
        return tuple(step["key"] for step in ok(clinician.get(f"/api{screening}/plan"))["steps"])

    orders = set()
    while len(orders) < 2:
        screening = made_up.start_made_up(site, clinician, made_up.QUESTIONS)
        orders.add(before := order(screening))
        ok(clinician.post(f"/api{screening}/consent", json={"care": True, "language": "es"}))
        assert order(screening) == before


def test_answers_are_checked_and_reach_the_track(site, clinician):
    screening = made_up.start_made_up(site, clinician, made_up.QUESTIONS, care=True)
    empty = begin_recording(clinician, screening, "top")
    for wrong in ({"rating": 0}, {"word": 4}, {"cross": 1}, {"headphones": 1}, {"rating": 2.5}):
        answer = clinician.post(f"{empty}/complete", json={"chunks": 0, "answers": wrong})
        assert answer.is_client_error
    recording = upload(clinician, screening, "dog", answers={"rating": 9, "word": 0})
    run_jobs(site)
    assert stored(site, recording)[0].signals().answers == {"rating": 9, "word": 0}


@pytest.mark.parametrize(
    ("protocol", "sound"),
    [(made_up.TALK, True), (made_up.TALK, False), (made_up.QUESTIONS, False)],
    ids=["allowed", "declined", "never asked"],
)
def test_sound_is_kept_only_with_consent(site, clinician, protocol, sound):
    screening = made_up.start_made_up(site, clinician, protocol, care=True, sound=sound)
    original = (STATIC / "movies" / "sound-check.mp4").read_bytes()
    answers = {"headphones": 1} if protocol is made_up.TALK else {}
    recording = upload(clinician, screening, "top", original, answers=answers)
    run_jobs(site)
    _, video, take = stored(site, recording)
    assert has_sound(video) == sound
    assert any(stored_names(site, f"/{take.id}/chunks/.*")) == sound
    kept, sent = (av.open(io.BytesIO(content)) for content in (video.getvalue(), original))
    assert [f.time for f in kept.decode(video=0)] == [f.time for f in sent.decode(video=0)]
    with site.sessions() as db:
        assert takes.headphones(db, [take.screening_id]).get(take.screening_id, {}) == answers


def test_an_adult_is_offered_what_suits_them_and_is_never_called_a_child(site, clinician):
    adult = add_child(clinician, months=30 * 12)
    screening = ok(clinician.post(f"/api/participants/{adult['id']}/screenings", json={}))
    youngest, oldest = STUDIES[screening["study"]].protocol.age_months
    assert youngest <= 30 * 12 <= oldest
    path = f"/screenings/{screening['id']}"
    link = make_link(clinician, path)
    ok(clinician.post(f"/api{path}/consent", json={"care": True}))
    pages = [f"/children/{adult['id']}", path, link, f"{link}/how-to", f"{link}/player"]
    for page in pages:
        text = clinician.get(page).text.replace("/children", "").lower()
        assert [word for word in ("child", " lap ", "parent", "m-chat") if word in text] == [], page


def test_scores_are_entered_within_a_studys_limits(site, clinician, monkeypatch):
    asked = {"iq": Covariate(title="IQ", limits=(40, 160))}
    monkeypatch.setattr(STUDIES["complexity"], "covariates", asked)
    child = add_child(clinician)["id"]

    def enter(text):
        page = submit(clinician, f"/children/{child}/scores", iq=text).text
        with site.sessions() as db:
            return page, db.get(Participant, UUID(child)).covariates

    assert enter(" 104 ")[1] == {"iq": 104}
    for wrong, cause in (
        ("1040", "IQ must be from"),
        ("nan", "must be from"),
        ("high", "a number"),
    ):
        page, kept = enter(wrong)
        assert cause in page
        assert kept == {"iq": 104}
    assert enter("")[1] == {}
