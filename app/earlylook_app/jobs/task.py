"""What a feature gives the worker to run."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy.orm import Session

from earlylook_app.jobs.tables import Job
from earlylook_app.site import Site

Progress = Callable[[float], None]
Save = Callable[[Session], None]


def save_nothing(db: Session) -> None:
    """For a job whose subject has gone or changed meanwhile."""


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
