"""The queue as people see it. A job belongs to the clinic of its subject."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import Select, case, exists, func, select
from sqlalchemy.orm import Session, aliased

from earlylook_app.accounts.caller import Caller
from earlylook_app.clinics.tables import Clinic
from earlylook_app.jobs.queue import UNFINISHED, Lane, held, lane_of
from earlylook_app.jobs.tables import Job, JobState
from earlylook_app.kit.clock import now
from earlylook_app.kit.text import View
from earlylook_app.media.tables import Replacement
from earlylook_app.monitoring import heartbeats
from earlylook_app.recordings.tables import Recording
from earlylook_app.screenings.tables import Screening

START_UP = timedelta(seconds=30)
"""`serve` starts background workers only when there is work for them."""
_later = aliased(Job)
OVERTAKEN = exists().where(
    _later.subject_id == Job.subject_id, _later.task == Job.task, _later.id > Job.id
)
UNCLEARED = (Job.state == JobState.failed, Job.cleared_at.is_(None))


def seen_by(caller: Caller | None, jobs: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    """Joins each job's screening and clinic, if any. No caller stands for the installation."""
    owner = func.coalesce(Screening.clinic_id, Replacement.clinic_id, Job.subject_id)
    jobs = (
        jobs.select_from(Job)
        .outerjoin(Recording, Recording.id == Job.subject_id)
        .outerjoin(Replacement, Replacement.id == Job.subject_id)
        .outerjoin(Screening, Screening.id == func.coalesce(Recording.screening_id, Job.subject_id))
        .outerjoin(Clinic, Clinic.id == owner)
    )
    return jobs.where(Clinic.id == caller.clinic.id) if caller and not caller.operator else jobs


def failed(caller: Caller | None, jobs: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    """Without those of blocked screenings, which nobody may touch."""
    return seen_by(caller, jobs).where(*UNCLEARED, ~OVERTAKEN, Screening.erase_at.is_(None))


class LaneStanding(View):
    lane: Lane
    waiting: int = 0
    running: int = 0
    oldest_seconds: float = 0
    """How long ago the oldest waiting job was queued."""
    workers: int

    @property
    def unserved(self) -> bool:
        overdue = self.oldest_seconds > START_UP.total_seconds()
        return not self.workers and (self.lane is Lane.urgent or overdue)


def lanes(db: Session, caller: Caller | None = None) -> list[LaneStanding]:
    alive = heartbeats.alive(db)
    found = {lane: LaneStanding(lane=lane, workers=alive[lane]) for lane in Lane}
    is_held = case((held(), 1), else_=0).label("held")
    jobs = select(Job.priority, is_held, func.count(), func.min(Job.created_at))
    jobs = jobs.where(Job.state.in_(UNFINISHED)).group_by(Job.priority, "held")
    for priority, running, count, oldest in db.execute(seen_by(caller, jobs) if caller else jobs):
        standing = found[lane_of(priority)]
        if running:
            standing.running += count
        else:
            standing.waiting += count
            standing.oldest_seconds = max(standing.oldest_seconds, (now() - oldest).total_seconds())
    return list(found.values())


TITLES = {
    "track": "Tracking the face in a recording",
    "measure": "Measuring a screening",
    "prepare_playback": "Preparing a video for playback",
    "cut_for_judging": "Cutting a clip for judges",
    "convert_media": "Converting an uploaded movie or picture",
    "catch_up": "Measuring against a new reference",
    "erase": "Erasing what is due",
}


class Listed(View):
    """Of another clinic's job, an operator gets neither the screening nor the reason's text."""

    id: int
    title: str
    clinic: str | None
    """None for the installation's housekeeping."""
    screening_id: UUID | None
    running: bool
    progress: float
    queued_at: datetime
    ended_at: datetime | None
    reason: str | None
    cause: str | None
    why_no_retry: str | None = None


def listed(caller: Caller, job: Job, screening: Screening | None, clinic: Clinic | None) -> Listed:
    own = clinic is not None and clinic.id == caller.clinic.id
    plain = job.task.removeprefix("research.").replace("_", " ").capitalize()
    title = TITLES.get(job.task, plain)
    return Listed(
        id=job.id,
        title=job.arguments.get("title", title) if own else title,
        clinic=clinic.name if clinic else None,
        screening_id=screening.id if own and screening and not screening.erase_at else None,
        running=job.state is JobState.running and job.not_before > now(),
        progress=job.progress,
        queued_at=job.created_at,
        ended_at=job.ended_at,
        reason=job.error if own else None,
        cause=job.cause,
    )
