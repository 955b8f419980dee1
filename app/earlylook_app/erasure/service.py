"""Deletion at a family's request, and at the end of the site's retention period."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.analyses.service import forget_leavers
from earlylook_app.audit import service as audit
from earlylook_app.batches.report import forget_left_out
from earlylook_app.clinics.tables import Clinic
from earlylook_app.cohorts import checking
from earlylook_app.jobs.tables import Job, JobState
from earlylook_app.kit.clock import now
from earlylook_app.kit.database import changed
from earlylook_app.kit.errors import Conflict
from earlylook_app.kit.language import translatable
from earlylook_app.mchat.tables import Mchat
from earlylook_app.participants.tables import Participant
from earlylook_app.recordings.tables import Chunk, Recording
from earlylook_app.references import forgetting
from earlylook_app.results.tables import Result
from earlylook_app.review.tables import Review
from earlylook_app.screenings import service as screenings
from earlylook_app.screenings.tables import Screening
from earlylook_app.site import Site

TIME_TO_UNDO = timedelta(days=7)
LEDGER = "erased"
"""A folder of the store with an entry for each erased screening, for a restore to replay."""
UNDID = "Undid a request for deletion"
"""In the audit log, where a restore looks for it."""


def request(db: Session, caller: Caller, participant: Participant) -> None:
    """Blocks all of a participant's screenings at once."""
    theirs = update(Screening).where(Screening.participant_id == participant.id)
    db.execute(theirs.where(Screening.erase_at.is_(None)).values(erase_at=now() + TIME_TO_UNDO))
    forget_left_out(db, participant.clinic_id)
    audit.record(db, caller, "Asked for deletion", participant.id)


def undo(db: Session, caller: Caller, participant: Participant) -> None:
    theirs = update(Screening).where(Screening.participant_id == participant.id)
    if not changed(db, theirs.where(Screening.erase_at > now()).values(erase_at=None)):
        raise Conflict(translatable("There is no deletion that can still be undone."))
    audit.record(db, caller, UNDID, participant.id)


def expire_old(db: Session) -> None:
    """A new retention period waits seven days, so that a slip of the finger can be undone."""
    settled = Clinic.retention_set_at <= now() - TIME_TO_UNDO
    for clinic in db.scalars(select(Clinic).where(Clinic.retention_days > 0, settled)).all():
        last_day = clinic.today - timedelta(days=clinic.retention_days or 0)
        old = update(Screening).where(
            Screening.clinic_id == clinic.id,
            Screening.day <= last_day,
            Screening.erase_at.is_(None),
        )
        db.execute(old.values(erase_at=now()))


def due(db: Session) -> Sequence[UUID]:
    return db.scalars(
        select(Screening.id).where(Screening.erase_at <= now(), ~Screening.erased)
    ).all()


def erase(site: Site, screening_id: UUID) -> None:
    """For good. Files go before rows, so a crash leaves the work to be found again."""
    site.store.put(f"{LEDGER}/{screening_id}", b"", despite_low_space=True)
    own = select(Recording.id).where(Recording.screening_id == screening_id)
    with site.sessions.begin() as db:
        for recording_id in db.scalars(own).all():
            site.store.delete_under(f"recordings/{recording_id}")
        # A failure's reason may describe the recording.
        theirs = Job.subject_id.in_(own) | (Job.subject_id == screening_id)
        db.execute(delete(Job).where(theirs, Job.state == JobState.failed))
        # A result that is being saved now is either seen below, or finds itself outdated.
        screenings.lock(db, screening := db.get_one(Screening, screening_id))
        db.execute(delete(Chunk).where(Chunk.recording_id.in_(own)))
        # With the rows go the wrapped keys, so any copy of the files is unreadable too.
        db.execute(delete(Recording).where(Recording.screening_id == screening_id))
        db.execute(delete(Result).where(Result.screening_id == screening_id))
        db.execute(delete(Mchat).where(Mchat.screening_id == screening_id))
        if screening.signed_at is None:
            db.execute(delete(Review).where(Review.screening_id == screening_id))
        whose = {screening.participant.pseudonym}
        forgetting.forget(db, screening.clinic_id, whose, screening.study)
        forget_left_out(db, screening.clinic_id)
        forget_leavers(db)
        checking.forget(db, screening)
        screening.erased, screening.revision = True, screening.revision + 1
        system = Caller.automatic(db.get_one(Clinic, screening.clinic_id))
        audit.record(db, system, "Erased a screening", screening.participant_id)
