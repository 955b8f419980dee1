"""The participant's age at a screening, which norms and the worklist go by."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.imports.tables import ImportedScreening, Visit
from earlylook_app.kit.errors import Refusal
from earlylook_app.participants.ages import age_in_months
from earlylook_app.participants.tables import Participant
from earlylook_app.screenings.service import of_participants, remeasure
from earlylook_app.screenings.tables import Screening


def set_age(screening: Screening, months: float) -> None:
    if months < screening.age_months:
        screening.participant.identity.screened_at_months = 0  # They may be due again.
    screening.age_months = months


def date_from_today(caller: Caller, screening: Screening) -> None:
    """A screening may be set up weeks before it is used."""
    if born := screening.participant.identity.birth_date:
        screening.day = caller.clinic.today
        set_age(screening, age_in_months(born, screening.day))


def correct_ages(db: Session, participant: Participant) -> None:
    """Follow a corrected date of birth."""
    if (birth_date := participant.identity.birth_date) is None:
        return
    # These came with an age alone: their `day` is that of the import.
    undated = select(ImportedScreening.screening_id).join(Visit).where(Visit.day.is_(None))
    fixed = set(db.scalars(undated.where(Visit.participant_id == participant.id)))
    for screening in of_participants(db, [participant]):
        age = age_in_months(birth_date, screening.day)
        if age < 0:
            raise Refusal(f"The date of birth is after a screening, on {screening.day}.")
        if age != screening.age_months and screening.id not in fixed:
            set_age(screening, age)
            if screening.revision and not screening.erased:
                remeasure(db, screening)
