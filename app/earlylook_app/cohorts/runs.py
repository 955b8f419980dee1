"""Long work on a cohort, as a job that shows its progress and can be cancelled."""

import time
from collections.abc import Callable
from typing import TypeVar
from uuid import UUID

from pydantic import BaseModel
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.tables import RESEARCH_ROLES, User
from earlylook_app.audit import service as audit
from earlylook_app.jobs import queue
from earlylook_app.jobs.tables import Job, JobState
from earlylook_app.jobs.task import Progress, Save, Task
from earlylook_app.kit.clock import now
from earlylook_app.kit.database import changed
from earlylook_app.kit.errors import Conflict, NotFound
from earlylook_app.kit.text import View
from earlylook_app.site import Site

Request = TypeVar("Request", bound=BaseModel)
CANCELLED = "It was cancelled."


class Run(View):
    id: int
    title: str
    state: JobState
    progress: float
    error: str | None

    @property
    def under_way(self) -> bool:
        return self.state in queue.UNFINISHED


def _run(job: Job) -> Run:
    title = job.arguments["title"]
    return Run(id=job.id, title=title, state=job.state, progress=job.progress, error=job.error)


def latest(db: Session, caller: Caller) -> Run | None:
    own = select(Job).where(Job.subject_id == caller.clinic.id, Job.task.startswith("research."))
    job = db.scalar(own.order_by(Job.id.desc()).limit(1))
    return _run(job) if job else None


def start(db: Session, caller: Caller, name: str, title: str, request: BaseModel) -> Run:
    """One at a time, so that a worker is always left for live screenings."""
    if (other := latest(db, caller)) and other.under_way:
        raise Conflict(f"“{other.title}” is under way. Wait for it, or cancel it.")
    job = queue.enqueue(
        db,
        f"research.{name}",
        caller.clinic.id,
        queue.Priority.background,
        title=title,
        user=str(caller.user_id),
        request=request.model_dump(mode="json"),
    )
    db.flush()
    return _run(job)


def cancel(db: Session, caller: Caller, run_id: int) -> None:
    job = db.get(Job, run_id)
    if job is None or job.subject_id != caller.clinic.id:
        raise NotFound("There is no such work.")
    run = latest(db, caller)
    unfinished = update(Job).where(Job.id == run_id, Job.state.in_(queue.UNFINISHED))
    ended = unfinished.values(
        state=JobState.failed, error=CANCELLED, ended_at=now(), cleared_at=now()
    )
    if run is None or run.id != run_id or not changed(db, ended):
        raise Conflict("That work has already ended.")
    audit.record(db, caller, "Cancelled research work", detail=run.title)


def _until_cancelled(site: Site, job: Job, progress: Progress) -> Progress:
    checked = -float("inf")

    def report(share: float) -> None:
        nonlocal checked
        progress(share)
        if time.monotonic() - checked > 0.5:
            checked = time.monotonic()
            with site.sessions() as db:
                if db.scalar(select(Job.state).filter_by(id=job.id)) is not JobState.running:
                    raise Conflict(CANCELLED)

    return report


def _check_retry(db: Session, job: Job) -> None:
    """It runs as whoever asked for it."""
    user = db.get_one(User, UUID(job.arguments["user"]))
    if not user.active or user.role not in RESEARCH_ROLES:
        raise Conflict("Whoever asked for it no longer does research here.")
    if (other := latest(db, Caller.of(user))) and other.under_way:
        raise Conflict("Other research work is under way in its clinic.")


def task(
    name: str,
    kind: type[Request],
    work: Callable[[Site, Caller, Request, Progress], Callable[[Session], object]],
) -> Task:
    """`work` does the slow part and returns what stores it. A notebook calls it directly."""

    def run(site: Site, job: Job, progress: Progress) -> Save:
        with site.sessions() as db:
            caller = Caller.of(db.get_one(User, UUID(job.arguments["user"])))
        request = kind.model_validate(job.arguments["request"])
        keep = work(site, caller, request, _until_cancelled(site, job, progress))

        def save(db: Session) -> None:
            keep(db)

        return save

    return Task(f"research.{name}", run, silent_seconds=3600, check_retry=_check_retry)
