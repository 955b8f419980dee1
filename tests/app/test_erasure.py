from datetime import timedelta

import pytest
from sqlalchemy import delete, select, update

from earlylook_app.clinics.tables import Clinic
from earlylook_app.cohorts import checking
from earlylook_app.erasure import service as erasure
from earlylook_app.jobs.scheduler import queue_housekeeping
from earlylook_app.jobs.tables import Job
from earlylook_app.kit.clock import now
from earlylook_app.recordings.tables import Recording
from earlylook_app.results.tables import Result
from earlylook_app.screenings.service import remeasure
from earlylook_app.screenings.tables import Screening
from tests.races import another_worker, unsaved_job
from tests.site import (
    add_child,
    make_link,
    ok,
    run_jobs,
    start_screening,
    stored_rows,
    submit,
    upload,
)


@pytest.fixture
def filmed(site, clinician):
    child = add_child(clinician)
    screening = start_screening(clinician, child)
    recording = upload(clinician, screening, "bubbles")
    run_jobs(site)
    return child, screening, recording


def let_days_pass(site, days):
    gone = timedelta(days=days)
    with site.sessions.begin() as db:
        for screening in db.scalars(select(Screening)):
            screening.day -= gone
            screening.erase_at = screening.erase_at and screening.erase_at - gone
        for clinic in db.scalars(select(Clinic)):
            clinic.retention_set_at -= gone
        db.execute(update(Job).values(created_at=now() - gone))
    queue_housekeeping(site)
    run_jobs(site)


def stored_files(site):
    return list(site.store.names("recordings"))


def test_deletion_blocks_at_once_and_can_be_undone(site, clinician, stranger, filmed):
    child, screening, recording = filmed
    link = make_link(clinician, screening)
    assert submit(stranger, f"{link}/delete", birth_date="2020-01-01").status_code == 403
    submit(stranger, f"{link}/delete", birth_date=child["birth_date"])

    for path in (
        screening,
        f"/api{screening}/result",
        f"{recording}/faces/0",
        f"{recording}/video",
    ):
        assert clinician.get(path).status_code == 410
    let_days_pass(site, 6)
    submit(stranger, f"{link}/keep", birth_date=child["birth_date"])
    let_days_pass(site, 6)
    assert clinician.get(f"{recording}/faces/0").is_success


def test_after_seven_days_nothing_readable_is_left(site, clinician, filmed):
    child, _, recording = filmed
    clinician.post(f"{recording}/playback")
    run_jobs(site)
    with site.sessions() as db:
        traces = [db.scalar(select(Recording.wrapped_key)), b"valid_fraction", b"eye_distance_px"]
    assert stored_files(site)
    assert all(trace in stored_rows(site) for trace in traces)

    ok(clinician.put(f"/api/participants/{child['id']}/deletion"))
    let_days_pass(site, 7)

    assert stored_files(site) == []
    everything = b"".join(p.read_bytes() for p in site.settings.data.rglob("*") if p.is_file())
    assert not any(trace in everything + stored_rows(site) for trace in traces)
    assert clinician.delete(f"/api/participants/{child['id']}/deletion").status_code == 409


def test_retention_erases_old_screenings_once_the_setting_has_stood_a_week(site, filmed):
    let_days_pass(site, 100)
    with site.sessions.begin() as db:
        db.execute(update(Clinic).values(retention_days=90, retention_set_at=now()))
    let_days_pass(site, 6)
    assert stored_files(site)
    let_days_pass(site, 1)
    assert stored_files(site) == []


def test_a_measurement_that_ends_during_an_erasure_leaves_no_result(site, filmed, monkeypatch):
    with site.sessions.begin() as db:
        screening = db.scalars(select(Screening)).one()
        remeasure(db, screening)
        db.execute(delete(Result))  # As before a screening's first result.

    with another_worker(site, unsaved_job(site)) as start:
        monkeypatch.setattr(checking, "forget", lambda *_: start())  # Late in the erasure.
        erasure.erase(site, screening.id)

    with site.sessions() as db:
        assert db.scalar(select(Result)) is None
