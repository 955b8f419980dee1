"""Adding jobs, and the leases under which workers run them."""

from datetime import timedelta
from enum import IntEnum, StrEnum, auto
from typing import Annotated
from uuid import UUID

from pydantic import Field
from sqlalchemy import ColumnElement, func, select, true, update
from sqlalchemy.orm import Session

from earlylook_app.jobs.tables import Job, JobState
from earlylook_app.kit.clock import now
from earlylook_app.kit.database import changed

UNFINISHED = (JobState.queued, JobState.running)
JobId = Annotated[int, Field(ge=0, lt=2**31)]
NO_SUBJECT = UUID(int=0)
NEW_WORK = "new_work"
MOST_WOKEN = 32
PROMPT_ATTEMPTS, MAX_ATTEMPTS = 4, 10
"""Where the worker vanishes without a word: it was killed, or ran out of memory or power."""


class Priority(IntEnum):
    watched = 0
    """Someone is looking at a spinner."""
    live = 10
    background = 20
    batch = 30
    """Hours of imported video, which a researcher's analysis need not wait for."""


class Lane(StrEnum):
    """What a worker takes. With workers of their own, urgent jobs never wait for a long one."""

    urgent = auto()
    background = auto()


def lane_of(priority: int) -> Lane:
    return Lane.urgent if priority < Priority.background else Lane.background


def held() -> ColumnElement[bool]:
    """A job whose lease has lapsed is waiting again, whatever its state says."""
    return (Job.state == JobState.running) & (Job.not_before > now())


IN_LANE: dict[Lane | None, ColumnElement[bool]] = {
    Lane.urgent: Job.priority < Priority.background,
    Lane.background: Job.priority >= Priority.background,
    None: true(),
}


def keep_in_background(db: Session) -> None:
    """Nobody waits for this session's work, so nothing that it queues is urgent."""
    db.info["most_urgent"] = Priority.background


def announce(db: Session, lane: Lane, jobs: int = 1) -> None:
    """Where workers wait for a message, have some woken once this session commits."""
    lanes = db.info.setdefault(NEW_WORK, [])
    # A woken worker goes on until its lane is empty.
    lanes += [lane] * min(jobs, MOST_WOKEN - lanes.count(lane))


def enqueue(
    db: Session, task: str, subject_id: UUID, priority: Priority, **arguments: object
) -> Job:
    """The job exists only if the caller's transaction commits."""
    priority = max(priority, db.info.get("most_urgent", priority))
    job = Job(task=task, subject_id=subject_id, priority=priority, arguments=arguments)
    db.add(job)
    announce(db, lane_of(priority))
    return job


def priority_of(job: Job) -> Priority:
    return max(priority for priority in Priority if priority <= job.priority)


def latest(db: Session, task: str, subject_id: UUID) -> Job | None:
    jobs = select(Job).where(Job.subject_id == subject_id, Job.task == task)
    return db.scalar(jobs.order_by(Job.id.desc()).limit(1))


def enqueue_if_due(db: Session, task: str, every: timedelta) -> None:
    last = latest(db, task, NO_SUBJECT)
    if last is None or (last.state not in UNFINISHED and last.created_at < now() - every):
        enqueue(db, task, NO_SUBJECT, Priority.live)


def backlog(db: Session, lane: Lane) -> tuple[int, int]:
    """How many of a lane's jobs could be claimed now, and how many are being run."""
    jobs = select(func.count()).where(IN_LANE[lane], Job.state.in_(UNFINISHED))
    return db.scalar(jobs.where(Job.not_before <= now())) or 0, db.scalar(jobs.where(held())) or 0


def claim(db: Session, lease: timedelta, lane: Lane | None = None) -> Job | None:
    """Take the most urgent job that is waiting, or whose lease has lapsed.

    One that keeps losing its worker rests for longer each time, so that a spell of restarts
    passes before it has used up its attempts.
    """
    while True:
        free = (Job.state.in_(UNFINISHED), Job.not_before <= now(), IN_LANE[lane])
        waiting = select(Job.id, Job.state, Job.attempts - Job.excused).where(*free)
        # PostgreSQL's workers need not queue up.
        waiting = waiting.order_by(Job.priority, Job.id).with_for_update(skip_locked=True)
        if (found := db.execute(waiting.limit(1)).first()) is None:
            return None
        job_id, state, strikes = found
        take = update(Job).where(Job.id == job_id, *free)
        if state is JobState.running and PROMPT_ATTEMPTS <= strikes < MAX_ATTEMPTS:
            rest = lease * 2 ** (strikes - PROMPT_ATTEMPTS)
            db.execute(take.values(state=JobState.queued, not_before=now() + rest))
            continue
        job: Job | None = db.scalar(
            take.values(
                state=JobState.running,
                attempts=Job.attempts + 1,
                started_at=now(),
                not_before=now() + lease,
            ).returning(Job)
        )
        if job:
            return job


def note_crash(db: Session, job_id: int, attempt: int) -> None:
    """It is tried again at once, but in the background, where it holds up no live screening."""
    job = update(Job).where(Job.id == job_id, Job.state.in_(UNFINISHED))
    db.execute(job.values(faults=Job.faults + 1))
    db.execute(job.where(IN_LANE[Lane.urgent]).values(priority=Priority.background))
    db.execute(job.where(Job.attempts == attempt).values(state=JobState.queued, not_before=now()))
    announce(db, Lane.background)


def _update_if_held(db: Session, job: Job, **values: object) -> bool:
    ours = (Job.id == job.id, Job.attempts == job.attempts, Job.state == JobState.running)
    return changed(db, update(Job).where(*ours).values(**values))


def renew(db: Session, job: Job, lease: timedelta, progress: float) -> bool:
    return _update_if_held(db, job, not_before=now() + lease, progress=progress)


def retry_later(db: Session, job: Job, delay: timedelta, *, blameless: bool = False) -> bool:
    counts = {"excused": Job.excused + 1} if blameless else {"faults": Job.faults + 1}
    return _update_if_held(db, job, state=JobState.queued, not_before=now() + delay, **counts)


def end(db: Session, job: Job, error: str | None = None, cause: str | None = None) -> bool:
    """False if the lease has passed to another worker, whose result then counts."""
    state = JobState.failed if error else JobState.done
    return _update_if_held(
        db, job, state=state, error=error, cause=cause, progress=1, faults=0, ended_at=now()
    )
