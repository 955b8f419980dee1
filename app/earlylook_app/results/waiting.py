"""Where a screening stands in the queue, for the clinician who waits for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from sqlalchemy import func, select, tuple_
from sqlalchemy.orm import Session

from earlylook_app.jobs import overview
from earlylook_app.jobs.queue import IN_LANE, UNFINISHED, Lane, held, lane_of
from earlylook_app.jobs.tables import Job, JobState
from earlylook_app.kit.clock import now
from earlylook_app.monitoring import heartbeats
from earlylook_app.recordings.tables import Recording
from earlylook_app.screenings.tables import Screening

RECENT_JOBS = 40


@dataclass(frozen=True)
class Wait:
    ahead: int
    """Other jobs that are running, or will be taken first."""
    minutes: float | None
    """Until the result, at the pace of recent jobs. None before any has run."""
    no_worker: bool


def wait_for(db: Session, screening: Screening, recordings: Sequence[Recording]) -> Wait | None:
    """None once one of its jobs runs: the progress bar then tells more."""
    subjects = [screening.id, *(take.id for take in recordings)]
    own = select(Job).where(Job.subject_id.in_(subjects), Job.state.in_(UNFINISHED))
    jobs = db.scalars(own.order_by(Job.priority, Job.id)).all()
    if not jobs or db.scalar(own.where(held()).limit(1)):
        return None
    last = jobs[-1]
    lane = lane_of(last.priority)
    others = select(func.count()).where(
        Job.state.in_(UNFINISHED),
        Job.subject_id.not_in(subjects),
        IN_LANE[lane],
        held() | (tuple_(Job.priority, Job.id) < (last.priority, last.id)),
    )
    ahead = db.scalar(others) or 0
    workers = heartbeats.alive(db)[lane]
    done = select(Job.started_at, Job.ended_at).filter_by(state=JobState.done, task=last.task)
    recent = done.filter_by(priority=last.priority).order_by(Job.id.desc()).limit(RECENT_JOBS)
    took = [(end - start).total_seconds() for start, end in db.execute(recent) if start and end]
    alike = ahead + sum(job.task == last.task for job in jobs)
    minutes = alike * mean(took) / workers / 60 if took and workers else None
    # `serve` starts background workers only when there is work for them.
    no_worker = not workers and (lane is Lane.urgent or last.created_at < now() - overview.START_UP)
    return Wait(ahead, minutes, no_worker)
