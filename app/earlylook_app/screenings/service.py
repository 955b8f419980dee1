"""A screening's way from consent to a result."""

import secrets
from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import Select, func, select, update
from sqlalchemy.orm import Session

from earlylook.protocol import Step
from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.jobs.queue import Priority, enqueue
from earlylook_app.kit.clock import now
from earlylook_app.kit.database import changed
from earlylook_app.kit.errors import Conflict, Forbidden, NotFound, Refusal
from earlylook_app.kit.language import translatable
from earlylook_app.kit.text import Entry, Line
from earlylook_app.participants.ages import age_in_months
from earlylook_app.participants.tables import Participant
from earlylook_app.screenings.protocols import for_age, protocol_for
from earlylook_app.screenings.tables import Screening, ScreeningState
from earlylook_app.site import Site

MEASURE = "measure"


class ConsentNeeded(Conflict):
    def __init__(self) -> None:
        super().__init__(translatable("Nothing can be recorded until consent has been given."))


class ScreeningBlocked(Refusal):
    status = 410

    def __init__(self) -> None:
        super().__init__(translatable("This screening has been erased, or is about to be."))


class AlreadySigned(Conflict):
    def __init__(self) -> None:
        super().__init__(translatable("A clinician has signed this screening, so it is closed."))


class LinkExpired(Forbidden):
    def __init__(self) -> None:
        super().__init__(translatable("This link has expired. Ask your clinic for a new one."))


class NewScreening(Entry):
    study: Line = ""
    """By default, the first that suits the participant's age."""


def visible(caller: Caller) -> Select[Screening]:
    own = select(Screening).where(Screening.clinic_id == caller.clinic.id)
    return own if caller.role else own.where(Screening.id == caller.screening_id)


def get(db: Session, caller: Caller, screening_id: UUID) -> Screening:
    screening = db.scalar(visible(caller).where(Screening.id == screening_id))
    if screening is None:
        raise NotFound("There is no such screening.")
    return screening


def of_participants(db: Session, participants: Sequence[Participant]) -> Sequence[Screening]:
    """Newest first."""
    theirs = select(Screening).where(Screening.participant_id.in_(p.id for p in participants))
    return db.scalars(theirs.order_by(Screening.created_at.desc())).all()


def start(
    site: Site, db: Session, caller: Caller, participant: Participant, entry: NewScreening
) -> Screening:
    today, birth_date = caller.clinic.today, participant.identity.birth_date
    if birth_date is None:
        raise Conflict("Add the date of birth first: results depend on age.")
    age_months = age_in_months(birth_date, today)
    study = entry.study or next(iter(for_age(age_months)))
    earlier = select(func.count()).where(
        Screening.clinic_id == participant.clinic_id,
        Screening.study == study,
        ~Screening.simulated,
    )
    protocol = protocol_for(site, db, participant.clinic_id, study)
    screening = Screening(
        clinic_id=participant.clinic_id,
        participant=participant,
        study=study,
        played=protocol.arranged(secrets.randbits(64), db.scalar(earlier) or 0).model_dump(
            mode="json"
        ),
        day=today,
        age_months=age_months,
    )
    participant.active_at, participant.in_care = now(), not participant.research_only
    db.add(screening)
    db.flush()
    audit.record(db, caller, "Started a screening", participant.id)
    return screening


def unused_today(
    db: Session, caller: Caller, participant: Participant, entry: NewScreening
) -> Screening | None:
    """So that a false start leaves no empty screening behind."""
    for screening in of_participants(db, [participant]):
        used = screening.review_asked_at or screening.revision or screening.erase_at
        study = entry.study or next(iter(for_age(screening.age_months)))
        if screening.day == caller.clinic.today and screening.study == study and not used:
            return screening
    return None


def step_of(screening: Screening, key: str) -> Step:
    if step := screening.protocol.step(key):
        return step
    keys = ", ".join(step.key for step in screening.protocol.steps)
    raise NotFound(f"This screening has no such step. Its steps are: {keys}.")


def require_unblocked(screening: Screening) -> None:
    if screening.erase_at:
        raise ScreeningBlocked


def require_unsigned(screening: Screening) -> None:
    require_unblocked(screening)
    if screening.signed_at:
        raise AlreadySigned


def lock(db: Session, screening: Screening) -> None:
    """Until the transaction ends. On SQLite, any earlier write in it has done as much."""
    db.flush()
    db.refresh(screening, with_for_update={"key_share": True})


def hold_unsigned(db: Session, screening: Screening) -> None:
    """Locks the row, so that no one else signs before this transaction ends."""
    require_unsigned(screening)
    unsigned = update(Screening).where(Screening.id == screening.id, Screening.signed_at.is_(None))
    if not changed(db, unsigned.values(signed_at=None)):
        raise AlreadySigned


def ask_for_review(screening: Screening) -> None:
    screening.review_asked_at = screening.review_asked_at or now()
    identity = screening.participant.identity
    identity.screened_at_months = max(identity.screened_at_months, screening.age_months)


def require_changeable(screening: Screening) -> None:
    require_unsigned(screening)
    if screening.simulated:
        raise Conflict("This screening is simulated. Start a new one to record a real person.")


def require_open(screening: Screening) -> None:
    """Refuse new recordings and other changes where they do not belong."""
    require_changeable(screening)
    if not screening.consented:
        raise ConsentNeeded


def require_may_record(caller: Caller) -> None:
    if not caller.may_record:
        raise LinkExpired


def skip(screening: Screening, key: str) -> None:
    require_open(screening)
    screening.skipped = sorted({*screening.skipped, step_of(screening, key).key})


def finish(db: Session, screening: Screening) -> None:
    """No more steps are expected. One may still be redone."""
    # What was recorded before consent was withdrawn can still be closed.
    (require_changeable if screening.revision else require_open)(screening)
    if screening.finished_at is None:
        screening.finished_at = now()
        ask_for_review(screening)
        remeasure(db, screening)


def remeasure(db: Session, screening: Screening, priority: Priority = Priority.watched) -> None:
    """Outdate the result, and have it made again from the tracks."""
    screening.revision = Screening.revision + 1
    db.flush()
    db.refresh(screening)
    if screening.finished_at:
        screening.state, screening.error = ScreeningState.analysing, None
    enqueue(db, MEASURE, screening.id, priority, revision=screening.revision)
