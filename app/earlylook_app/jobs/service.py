"""Showing the queue to administrators, and retrying or dismissing what failed."""

from contextlib import suppress

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.clinics.tables import Clinic
from earlylook_app.jobs import overview, queue
from earlylook_app.jobs.tables import Job
from earlylook_app.jobs.task import Task
from earlylook_app.kit.clock import now
from earlylook_app.kit.database import changed
from earlylook_app.kit.errors import Conflict, NotFound, Refusal
from earlylook_app.kit.text import View
from earlylook_app.monitoring import heartbeats
from earlylook_app.screenings import service as screenings
from earlylook_app.screenings.tables import Screening

SHOWN = 30
_WITH_OWNERS = select(Job, Screening, Clinic)


class Queue(View):
    lanes: list[overview.LaneStanding]
    scheduler_running: bool
    next: list[overview.Listed]
    """Running jobs, then the first of those that wait."""
    failed: list[overview.Listed]
    """Newest first. For older ones, pass the last id as `before`."""
    failed_count: int


def _task(job: Job) -> Task:
    from earlylook_app.jobs.catalogue import TASKS, UNKNOWN_TASK

    if job.task not in TASKS:
        raise Conflict(UNKNOWN_TASK)
    return TASKS[job.task]


def _why_no_retry(db: Session, job: Job) -> str | None:
    try:
        _task(job).check_retry(db, job)
    except Refusal as refusal:
        return str(refusal)
    return None


def show(db: Session, caller: Caller, before: int | None = None) -> Queue:
    coming = overview.seen_by(caller, _WITH_OWNERS).where(Job.state.in_(queue.UNFINISHED))
    coming = coming.order_by(queue.held().desc(), Job.priority, Job.id)
    failed = overview.failed(caller, _WITH_OWNERS).order_by(Job.id.desc())
    if before is not None:
        failed = failed.where(Job.id < before)
    failures = []
    for job, screening, clinic in db.execute(failed.limit(SHOWN)).all():
        failures.append(failure := overview.listed(caller, job, screening, clinic))
        failure.why_no_retry = _why_no_retry(db, job)
    return Queue(
        lanes=overview.lanes(db, caller),
        scheduler_running=heartbeats.SCHEDULER in heartbeats.alive(db),
        next=[overview.listed(caller, *row) for row in db.execute(coming.limit(SHOWN))],
        failed=failures,
        failed_count=db.scalar(overview.failed(caller, select(func.count()))) or 0,
    )


def _clear(db: Session, caller: Caller, job_id: int, action: str) -> Job:
    found = db.execute(overview.failed(caller, _WITH_OWNERS).where(Job.id == job_id)).first()
    uncleared = update(Job).where(Job.id == job_id, Job.cleared_at.is_(None))
    # Of two people who press the button at once, one gets past this.
    if found is None or not changed(db, uncleared.values(cleared_at=now())):
        raise NotFound("That job is not among the failed ones. It may just have been retried.")
    job: Job = found.Job
    screening, clinic, detail = found.Screening, found.Clinic, f"{job.task}, job {job.id}"
    if screening:
        # It may be signed or deleted at this very moment.
        screenings.lock(db, screening)
        screenings.require_unblocked(screening)
    child = screening.participant_id if screening else None
    if clinic and clinic.id != caller.clinic.id:
        audit.record(db, audit.as_seen_from(clinic, caller), action, child, detail)
        child = None
    audit.record(db, caller, action, child, detail)
    return job


def retry(db: Session, caller: Caller, job_id: int) -> None:
    job = _clear(db, caller, job_id, "Retried a failed job")
    task = _task(job)
    task.check_retry(db, job)
    task.retry(db, job)


def retry_all(db: Session, caller: Caller) -> int:
    """Those that can be. Each is committed by itself, so that no lock is held for long."""
    retried = 0
    for job_id in db.scalars(overview.failed(caller, select(Job.id)).order_by(Job.id)).all():
        with suppress(Refusal):
            retry(db, caller, job_id)
            db.commit()
            retried += 1
        db.rollback()
    return retried


def dismiss(db: Session, caller: Caller, job_id: int) -> None:
    """Its subject goes on saying that it failed."""
    _clear(db, caller, job_id, "Dismissed a failed job")
