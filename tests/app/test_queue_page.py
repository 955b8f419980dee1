from dataclasses import replace
from datetime import timedelta
from uuid import uuid4

import pytest
from sqlalchemy import select, update

from earlylook.errors import EarlylookError
from earlylook_app.audit.tables import AuditEvent
from earlylook_app.erasure.service import erase
from earlylook_app.jobs import queue
from earlylook_app.jobs.tables import Job, JobState
from earlylook_app.kit.clock import now
from earlylook_app.monitoring.heartbeats import Heart
from earlylook_app.monitoring.tables import Heartbeat
from earlylook_app.screenings.tables import Screening
from earlylook_worker import runner
from tests.clinic import change_row
from tests.site import add_clinic, add_user, client_for, ok, run_jobs, start_screening, upload

REASON = "Could not read the video of Ada."


def finished(client):
    screening = start_screening(client)
    upload(client, screening, "bubbles")
    ok(client.post(f"/api{screening}/finish"))
    return screening


def run_failing(site, *names):
    def refuse(*_):
        raise EarlylookError(REASON)

    with pytest.MonkeyPatch.context() as patch:
        for name in names:
            patch.setitem(runner.TASKS, name, replace(runner.TASKS[name], run=refuse))
        run_jobs(site)


def failures(client):
    return ok(client.get("/api/jobs"))["failed"]


def state(client, screening):
    return ok(client.get(f"/api{screening}"))["state"]


def test_retries_bring_a_failed_screening_to_its_result(site, administrator):
    screening = finished(administrator)
    run_failing(site, "track", "measure")
    measuring, tracking = sorted(failures(administrator), key=lambda job: job["title"])
    assert (state(administrator, screening), tracking["reason"]) == ("failed", REASON)
    assert REASON in administrator.get("/admin/queue").text

    ok(administrator.post(f"/api/jobs/{measuring['id']}/retry"))
    assert state(administrator, screening) == "analysing"
    assert administrator.post(f"/api/jobs/{measuring['id']}/retry").status_code == 404
    run_jobs(site)
    assert state(administrator, screening) == "done"

    assert ok(administrator.post("/api/jobs/retry")) == {"retried": 1}
    assert state(administrator, screening) == "analysing"
    run_jobs(site)
    assert "bubbles" in ok(administrator.get(f"/api{screening}/result"))["summary"]["quality"]
    assert ok(administrator.get(f"/api{screening}/recordings"))[0]["state"] == "tracked"
    assert failures(administrator) == []
    assert administrator.get("/admin/audit").text.count("Retried a failed job") == 2


def test_nothing_signed_or_deleted_is_redone(site, administrator):
    screening = finished(administrator)
    run_failing(site, "track", "measure")
    jobs = [job["id"] for job in failures(administrator)]

    def retries():
        return [administrator.post(f"/api/jobs/{job}/retry").status_code for job in jobs]

    change_row(site, Screening, screening, signed_at=now())
    assert all("signed" in job["why_no_retry"] for job in failures(administrator))
    assert retries() == [409, 409]
    assert ok(administrator.post("/api/jobs/retry")) == {"retried": 0}
    assert len(failures(administrator)) == 2

    change_row(site, Screening, screening, signed_at=None, erase_at=now())
    assert (failures(administrator), retries()) == ([], [404, 404])
    assert not runner.run_next(site)
    with site.sessions() as db:
        screening_id = db.scalar(select(Screening.id))
    erase(site, screening_id)
    with site.sessions() as db:
        assert not any(db.scalars(select(Job.error)))


def test_a_clinic_sees_its_own_jobs_and_an_operator_all_but_no_child(site, clinic, administrator):
    elsewhere = add_clinic(site, "Birch")
    neighbour = client_for(site, add_user(site, elsewhere, "administrator"))
    operator = client_for(site, add_user(site, elsewhere, "administrator", operator=True))
    screening = finished(administrator)
    assert ok(neighbour.get("/api/jobs"))["next"] == []
    assert [ok(c.get("/api/jobs"))["lanes"][0]["waiting"] for c in (neighbour, operator)] == [0, 3]
    run_failing(site, "track")
    (job,) = failures(operator)
    assert (job["clinic"], job["cause"]) == (clinic.name, "EarlylookError")
    for verb in ("retry", "dismiss"):
        assert neighbour.post(f"/api/jobs/{job['id']}/{verb}").status_code == 404

    shown = operator.get("/admin/queue").text + operator.get("/api/jobs").text
    ok(operator.post(f"/api/jobs/{job['id']}/retry"))
    shown += operator.get("/admin/queue").text + operator.get("/api/jobs").text
    assert "Ada" not in shown and screening.split("/")[-1] not in shown
    with site.sessions() as db:
        events = db.scalars(select(AuditEvent).filter_by(action="Retried a failed job"))
        named = {event.clinic_id: bool(event.participant_id) for event in events}
    assert named == {clinic.id: True, elsewhere.id: False}


def test_failed_research_is_queued_again_for_its_asker(site, clinic, administrator):
    asker = add_user(site, clinic, "researcher")
    with site.sessions.begin() as db:
        request = {"title": "Analysis", "user": str(asker.id), "request": {"study": "posed"}}
        queue.enqueue(db, "research.analyse", clinic.id, queue.Priority.background, **request)
    run_failing(site, "research.analyse")
    ok(administrator.post(f"/api/jobs/{failures(administrator)[0]['id']}/retry"))
    with site.sessions() as db:
        again = queue.latest(db, "research.analyse", clinic.id)
    assert (again.state, again.arguments) == (JobState.queued, request)

    run_failing(site, "research.analyse")
    with site.sessions.begin() as db:
        db.get(type(asker), asker.id).active = False
    assert administrator.post(f"/api/jobs/{again.id}/retry").status_code == 409
    ok(administrator.post(f"/api/jobs/{again.id}/dismiss"))
    assert failures(administrator) == []


def test_pages_tell_the_wait_and_when_no_worker_runs(site, administrator):
    with site.sessions.begin() as db:
        past = queue.enqueue(db, "track", uuid4(), queue.Priority.live)
        past.state, past.ended_at = JobState.done, now()
        past.started_at = past.ended_at - timedelta(seconds=80)
        for _ in range(8):
            queue.enqueue(db, "track", uuid4(), queue.Priority.live)
        queue.enqueue(db, "track", uuid4(), queue.Priority.batch)
    screening = finished(administrator)
    for _ in range(2):
        Heart(site, queue.Lane.urgent).beat()
    page = administrator.get(screening).text
    # Eight jobs and its own recording, 80 s each, on two workers.
    assert "behind 8 other jobs" in page and "about 6 minutes" in page
    assert "No worker" not in administrator.get("/admin/queue").text

    with site.sessions.begin() as db:
        db.execute(update(Heartbeat).values(at=now() - timedelta(minutes=1)))
    assert "no worker is running" in administrator.get(screening).text
    assert "No worker is running" in administrator.get("/admin/queue").text
