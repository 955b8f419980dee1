"""What a feature gives the worker to run."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy.orm import Session

from earlylook_app.jobs.queue import enqueue, priority_of
from earlylook_app.jobs.tables import Job
from earlylook_app.kit.errors import Conflict
from earlylook_app.site import Site

Progress = Callable[[float], None]
Save = Callable[[Session], None]


def save_nothing(db: Session) -> None:
    """For a job whose subject has gone or changed meanwhile."""


def queue_again(db: Session, job: Job) -> None:
    enqueue(db, job.task, job.subject_id, priority_of(job), **job.arguments)


def never(reason: str) -> Callable[[Session, Job], None]:
    """A `check_retry` for work that cannot be redone."""

    def refuse(db: Session, job: Job) -> None:
        raise Conflict(reason)

    return refuse


@dataclass(frozen=True)
class Task:
    name: str
    run: Callable[[Site, Job, Progress], Save]
    """Does the slow part. What it returns is committed together with "done"."""
    failed: Callable[[Session, Job, str], None] | None = None
    """Tells the job's subject why it will get no result."""
    silent_seconds: float | None = None
    """For work that may report no progress for longer than the site's `hang_seconds`."""
    every: timedelta | None = None
    """For housekeeping, which has no subject and queues itself."""
    check_retry: Callable[[Session, Job], None] = lambda db, job: None
    """Raises a Refusal if a failed job must not be redone. Other clinics' operators read it."""
    retry: Callable[[Session, Job], None] = queue_again
    """Undoes `failed`, and queues the work anew."""
