"""Tracking again the videos that an earlier tracker followed."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.jobs import queue
from earlylook_app.jobs.tables import Job
from earlylook_app.recordings.tables import Recording, RecordingState
from earlylook_app.screenings.tables import Screening

TRACK_AGAIN = "track_again"


def older_takes(db: Session, *which: ColumnElement[bool]) -> Sequence[Recording]:
    """With those of signed screenings, which have most of the labels. Their reports are frozen."""
    from earlylook.face.tracker import VERSION

    older = (
        select(Recording)
        .join(Screening)
        .where(
            Recording.state == RecordingState.tracked,
            Recording.step.is_not(None),
            Recording.chunk_count > 0,
            Recording.capture["video_seconds"].as_float().is_not(None),
            Recording.capture["tracker"].as_string() != VERSION,
            Screening.erase_at.is_(None),
        )
    )
    return db.scalars(older.where(*which)).all()


def to_track_again(db: Session, caller: Caller, study: str) -> set[UUID]:
    asked = select(Job.subject_id).where(Job.task == TRACK_AGAIN, Job.state.in_(queue.UNFINISHED))
    own = (Screening.clinic_id == caller.clinic.id, Screening.study == study)
    return {take.screening_id for take in older_takes(db, *own, Screening.id.not_in(asked))}


def track_again(db: Session, caller: Caller, study: str) -> int:
    """Returns the number of screenings."""
    waiting = to_track_again(db, caller, study)
    for screening_id in waiting:
        # Behind the tracking that it asks for, so each result stands until its own turn comes.
        queue.enqueue(db, TRACK_AGAIN, screening_id, queue.Priority.background).priority += 1
    audit.record(db, caller, "Asked for older recordings to be tracked again", detail=study)
    return len(waiting)
