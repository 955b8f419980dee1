"""Adding, finding and labelling participants."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Annotated
from uuid import UUID

from pydantic import Field
from sqlalchemy import Select, false, select
from sqlalchemy.orm import Session, joinedload, selectinload

from earlylook.cohort import Label, Sex
from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.kit.errors import Conflict, NotFound, Refusal
from earlylook_app.kit.text import BlankIsNone, Entry, Line, Name, fold
from earlylook_app.participants.tables import Identity, LabelSource, Participant
from earlylook_app.review.follow_ups import close_referrals
from earlylook_app.screenings.ages import correct_ages

PAGE_SIZE = 25


class Details(Entry):
    given_name: Name
    family_name: Line = ""
    birth_date: date = Field(ge=date(1900, 1, 1))
    sex: Sex = "unknown"
    record_number: Line = ""
    premature: bool = False
    hearing_impaired: bool = False
    vision_impaired: bool = False
    concern: Line = ""
    research_only: bool = False


class Labelling(Entry):
    label: Annotated[Label | None, BlankIsNone] = None
    source: LabelSource = LabelSource.evaluation


class Search(Entry):
    q: Line = ""
    page: int = Field(default=1, ge=1, le=100_000)


def visible(caller: Caller) -> Select[Participant]:
    own = select(Participant).where(Participant.clinic_id == caller.clinic.id)
    return own if caller.role else own.where(false())


def get(db: Session, caller: Caller, participant_id: UUID) -> Participant:
    participant = db.scalar(visible(caller).where(Participant.id == participant_id))
    if participant is None:
        raise NotFound("There is no such participant in this clinic.")
    return participant


def view(db: Session, caller: Caller, participant_id: UUID) -> Participant:
    participant = get(db, caller, participant_id)
    audit.record_view(db, caller, "Viewed a participant", participant.id)
    return participant


def names(db: Session, caller: Caller, ids: Collection[UUID | None]) -> dict[UUID, str]:
    found = visible(caller).where(Participant.id.in_(ids)).options(joinedload(Participant.identity))
    return {participant.id: participant.name for participant in db.scalars(found)}


def search(db: Session, caller: Caller, entry: Search) -> tuple[Sequence[Participant], bool]:
    """One page of those who match every word, latest first, and whether there are more."""
    found, words = visible(caller), fold(entry.q).replace(",", " ").split()
    if words:
        matches = (Identity.search_text.contains(word, autoescape=True) for word in words)
        found = found.join(Identity).where(*matches)
    found = found.order_by(Participant.active_at.desc()).offset((entry.page - 1) * PAGE_SIZE)
    # Names are fetched for this page alone, and not for each row that is skipped.
    rows = db.scalars(found.limit(PAGE_SIZE + 1).options(selectinload(Participant.identity))).all()
    audit.record_view(db, caller, "Viewed the list of participants")
    return rows[:PAGE_SIZE], len(rows) > PAGE_SIZE


def build(clinic_id: UUID, details: Details) -> Participant:
    participant = Participant(clinic_id=clinic_id, identity=Identity(clinic_id=clinic_id))
    _fill(participant, details)
    return participant


def add(db: Session, caller: Caller, details: Details) -> Participant:
    check(db, caller, details, None)
    participant = build(caller.clinic.id, details)
    participant.in_care = not details.research_only
    db.add(participant)
    db.flush()
    audit.record(db, caller, "Added a participant", participant.id)
    return participant


def change(db: Session, caller: Caller, participant: Participant, details: Details) -> None:
    check(db, caller, details, participant.id)
    if details.research_only != participant.research_only:
        participant.in_care = not details.research_only
    _fill(participant, details)
    correct_ages(db, participant)
    audit.record(db, caller, "Changed a participant's details", participant.id)


def set_label(db: Session, caller: Caller, participant: Participant, entry: Labelling) -> None:
    if entry.label == "autistic" and entry.source is not LabelSource.evaluation:
        raise Refusal("Only a full evaluation can be the source of an autism diagnosis.")
    participant.label = entry.label
    participant.label_source = entry.source if entry.label else None
    if participant.label_source is LabelSource.evaluation:
        close_referrals(db, participant.id)
    audit.record(db, caller, "Recorded the outcome", participant.id)


def check(db: Session, caller: Caller, details: Details, own_id: UUID | None) -> None:
    if details.birth_date > caller.clinic.today:
        raise Refusal("The date of birth is in the future.")
    taken = select(Identity.participant_id).where(
        Identity.clinic_id == caller.clinic.id, Identity.record_number == details.record_number
    )
    if db.scalar(taken) not in (None, own_id):
        raise Conflict(f"Another participant already has record number {details.record_number}.")


def _fill(participant: Participant, details: Details) -> None:
    identity = participant.identity
    participant.sex, participant.premature = details.sex, details.premature
    participant.hearing_impaired = details.hearing_impaired
    participant.vision_impaired = details.vision_impaired
    identity.concern = details.concern
    identity.given_name, identity.family_name = details.given_name, details.family_name
    identity.birth_date, identity.record_number = details.birth_date, details.record_number or None
    identity.search_text = fold(f"{identity.name} {details.record_number} {details.birth_date}")
