"""Takes whose browser has gone. What arrived is used, and the browser may still bring the rest."""

from datetime import timedelta

from sqlalchemy import ColumnElement, bindparam, func, select, update
from sqlalchemy.orm import Session

from earlylook_app.imports.tables import ImportedScreening
from earlylook_app.kit.clock import now
from earlylook_app.kit.database import changed
from earlylook_app.recordings import takes
from earlylook_app.recordings.files import discard_chunks
from earlylook_app.recordings.tables import Chunk, Recording, RecordingState
from earlylook_app.screenings import service as screenings
from earlylook_app.screenings.tables import Screening

SILENCE = timedelta(minutes=30)


def close_silent(db: Session) -> None:
    _close(db, Recording.heard_at < now() - SILENCE)


def finish(db: Session, screening: Screening) -> None:
    """Finishing with what is recorded includes a take that was cut off."""
    screenings.finish(db, screening)
    _close(db, Recording.screening_id == screening.id)


def _close(db: Session, which: ColumnElement[bool]) -> None:
    unfinished = (Recording.state == RecordingState.uploading, which)
    found = select(Recording).join(Screening).where(*unfinished, Screening.erase_at.is_(None))
    # A batch's files wait for the batch to be sent again.
    found = found.where(Screening.id.not_in(select(ImportedScreening.screening_id)))
    for take in db.scalars(found).all():
        still = update(Recording).where(Recording.id == take.id, *unfinished)
        if changed(db, still.values(given_up=take.step is not None)):
            db.refresh(take)
            _use_what_arrived(db, take)


def _use_what_arrived(db: Session, take: Recording) -> None:
    held = select(func.count(), func.max(Chunk.number)).where(Chunk.recording_id == take.id)
    count, last = db.execute(held).one()
    # Without spans, nothing says which moment of the step a frame shows.
    if last == count - 1 and (take.spans or take.step is None):
        take.chunk_count = count
        takes.queue_tracking(db, take)
        if take.step:
            screenings.ask_for_review(take.screening)
            screenings.remeasure(db, take.screening)
    else:
        take.state, take.error = RecordingState.failed, "Too little of this recording arrived."
        if take.step is None:
            discard_chunks(db, take)


_HEARD = (
    update(Recording)
    .where(Recording.id == bindparam("take"))
    .values(heard_at=bindparam("at"))
    .returning(Recording.state, Recording.given_up, Recording.run)
)


def reopen(db: Session, take: Recording) -> None:
    """Takes the recording's lock first, so that it cannot be given up in between."""
    db.flush()
    locked = db.connection().execute(_HEARD, {"take": take.id, "at": now()}).one()
    # Completing, giving up and reopening each change one of these.
    if tuple(locked) != (take.state, take.given_up, take.run):
        db.refresh(take)
    if take.given_up:
        take.given_up, take.state, take.error = False, RecordingState.uploading, None
        take.chunk_count = take.playback_bytes = None
        take.run += 1
        screenings.remeasure(db, take.screening)
