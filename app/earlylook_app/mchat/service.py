"""Entering a screening's M-CHAT-R/F."""

from pydantic import Field, StrictBool
from sqlalchemy.orm import Session

from earlylook.mchat import AGE_MONTHS, MchatScore, score_mchat
from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.kit.clock import now
from earlylook_app.kit.errors import Conflict
from earlylook_app.kit.language import Language, translatable
from earlylook_app.kit.text import Entry
from earlylook_app.mchat import wording
from earlylook_app.mchat.tables import Mchat
from earlylook_app.participants.tables import Participant
from earlylook_app.references.service import active
from earlylook_app.screenings import service as screenings
from earlylook_app.screenings.ages import date_from_today
from earlylook_app.screenings.protocols import for_age
from earlylook_app.screenings.tables import Screening
from earlylook_app.site import Site


class Answers(Entry):
    answers: list[StrictBool | None] = Field(description="Items 1 to 20, true for yes.")
    follow_up: dict[int, StrictBool | None] | None = Field(
        default=None, description="For each scoring item's number, whether it still scores."
    )


def of(db: Session, screening: Screening) -> Mchat | None:
    return db.get(Mchat, screening.id)


def belongs_with(screening: Screening) -> bool:
    """Whether the protocol is one for toddlers."""
    youngest, oldest = screening.played["age_months"]
    return bool(youngest <= AGE_MONTHS[1] and oldest >= AGE_MONTHS[0])


def made_for(age_months: float) -> bool:
    return AGE_MONTHS[0] <= int(age_months) <= AGE_MONTHS[1]


def todays_screening(db: Session, caller: Caller, child: Participant) -> Screening | None:
    """So that one visit's questionnaire and video end up side by side."""
    for screening in screenings.of_participants(db, [child]):
        closed = screening.signed_at or screening.erase_at
        if screening.day == caller.clinic.today and belongs_with(screening) and not closed:
            return screening
    return None


def begin(site: Site, db: Session, caller: Caller, child: Participant) -> Screening:
    study = next(iter(for_age(AGE_MONTHS[1])))
    return todays_screening(db, caller, child) or screenings.start(
        site, db, caller, child, screenings.NewScreening(study=study)
    )


def require_enterable(screening: Screening) -> None:
    screenings.require_unsigned(screening)
    if not belongs_with(screening):
        raise Conflict("The M-CHAT-R/F goes with a screening for toddlers, and this is not one.")


def enter(db: Session, caller: Caller, screening: Screening, entry: Answers) -> MchatScore:
    """Replaces earlier answers. A follow-up is kept only while the answers stay the same."""
    require_enterable(screening)
    score_mchat(entry.answers, entry.follow_up)
    mchat = of(db, screening) or Mchat(screening_id=screening.id)
    if mchat.answers != entry.answers:
        mchat.answers, mchat.follow_up = list(map(bool, entry.answers)), None
        mchat.entered_by, mchat.entered_at = caller.name, now()
    if entry.follow_up is not None:
        mchat.follow_up = {str(item): still for item, still in entry.follow_up.items()}
    screenings.hold_unsigned(db, screening)
    db.add(mchat)
    screenings.ask_for_review(screening)
    stored = active(db, screening.clinic_id, screening.study) if screening.finished_at else None
    if stored and stored.model and any(one.covariate for one in stored.model.predictors):
        screenings.remeasure(db, screening)
    audit.record(db, caller, "Entered an M-CHAT-R/F", screening.participant_id)
    return mchat.score


def follow_up(
    db: Session, caller: Caller, screening: Screening, still_scoring: dict[int, bool | None]
) -> MchatScore:
    if (mchat := of(db, screening)) is None:
        raise Conflict("Enter the 20 answers before the follow-up.")
    entry = Answers(answers=[*mchat.answers], follow_up=still_scoring)
    return enter(db, caller, screening, entry)


def questions_for_family(
    db: Session, caller: Caller, screening: Screening, language: Language
) -> list[str]:
    """Empty unless the family has something to answer. They never see or replace answers."""
    closed = screening.signed_at or screening.erase_at or not caller.may_record
    if closed or not belongs_with(screening) or not made_for(screening.age_months):
        return []
    return [] if of(db, screening) else wording.questions(db, screening.clinic_id, language)


def enter_as_family(
    db: Session, caller: Caller, screening: Screening, language: Language, entry: Answers
) -> None:
    if not questions_for_family(db, caller, screening, language):
        raise Conflict(translatable("There are no questions to answer now."))
    if None in entry.answers:
        raise Conflict(translatable("Please answer every question."))
    enter(db, caller, screening, entry)
    if screening.revision == 0:  # A recording sets the day by itself.
        date_from_today(caller, screening)
