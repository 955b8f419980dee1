from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid4

import pytest

from earlylook.errors import EarlylookError
from earlylook_app.clinics.tables import Clinic
from earlylook_app.jobs import queue
from earlylook_app.jobs.tables import Job
from earlylook_app.jobs.task import Task
from earlylook_worker import runner
from tests.site import make_site, run_jobs, wait_until

LAPSED = timedelta(0)


@pytest.fixture
def site(tmp_path, stack):
    return make_site(tmp_path, lease_seconds=0.2, **stack)


@pytest.fixture
def add_job(site, monkeypatch):
    def add(run, priority=queue.Priority.live):
        name = uuid4().hex
        monkeypatch.setitem(runner.TASKS, name, Task(name, run))
        with site.sessions.begin() as db:
            return queue.enqueue(db, name, uuid4(), priority)

    return add


def writes(name):
    return lambda *_: lambda db: db.add(Clinic(name=name))


def written(site):
    with site.sessions() as db:
        return [clinic.name for clinic in db.query(Clinic).order_by(Clinic.created_at)]


def current(site, job):
    with site.sessions() as db:
        return db.get(Job, job.id)


def die_holding(site):
    with site.sessions.begin() as db:
        return queue.claim(db, LAPSED)


def test_urgent_jobs_go_first(site, add_job):
    add_job(writes("later"), queue.Priority.background)
    add_job(writes("sooner"), queue.Priority.watched)
    run_jobs(site)
    assert written(site) == ["sooner", "later"]


def test_work_that_another_version_queued_fails_and_holds_up_nothing(site, add_job):
    with site.sessions.begin() as db:
        unknown = queue.enqueue(db, "retired", uuid4(), queue.Priority.watched)
    add_job(writes("next"))
    run_jobs(site)
    assert "no longer does" in current(site, unknown).error
    assert written(site) == ["next"]


def test_racing_workers_write_each_result_once(site, add_job):
    for number in range(20):
        add_job(writes(f"{number:02}"))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run_jobs, [site] * 4))
    assert sorted(written(site)) == [f"{number:02}" for number in range(20)]


def test_a_lapsed_lease_passes_on_and_its_old_holder_cannot_finish(site, add_job):
    add_job(writes("once"))
    lapsed = die_holding(site)
    run_jobs(site)
    with site.sessions.begin() as db:
        assert not queue.end(db, lapsed)
    assert written(site) == ["once"]


def test_a_job_that_keeps_killing_its_worker_fails_with_a_reason(site, add_job):
    job = add_job(writes("never"))
    for _ in range(runner.MAX_ATTEMPTS):
        die_holding(site)
    run_jobs(site)
    assert (current(site, job).state, written(site)) == ("failed", [])
    assert "cut off" in current(site, job).error


def test_a_job_that_loses_its_worker_often_rests_and_then_succeeds(site, add_job):
    job = add_job(writes("at last"))
    for _ in range(queue.PROMPT_ATTEMPTS + 1):
        die_holding(site)
    with site.sessions.begin() as db:
        assert queue.claim(db, timedelta(seconds=0.2)) is None
    wait_until(lambda: run_jobs(site) or current(site, job).state == "done")
    assert written(site) == ["at last"]


def test_a_refusal_is_final_but_a_fault_is_tried_again(site, add_job):
    def refuse(*_):
        raise EarlylookError("No video.")

    def fail_halfway_once(_, job, __):
        def save(db):
            db.add(Clinic(name=f"attempt {job.attempts}"))
            db.flush()
            assert job.attempts > 1

        return save

    refused, flaky = add_job(refuse), add_job(fail_halfway_once)
    wait_until(lambda: run_jobs(site) or current(site, flaky).state == "done")
    assert (current(site, refused).attempts, current(site, refused).error) == (1, "No video.")
    assert written(site) == ["attempt 2"]
