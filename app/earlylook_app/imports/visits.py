"""Keeping a participant's visits, and the screenings made from them, as the sheet says."""

from uuid import uuid4

from sqlalchemy import select
from sqlalchemy.orm import Session

from earlylook.protocol import Protocol
from earlylook_app.imports.people import Line
from earlylook_app.imports.tables import ImportedScreening, Visit
from earlylook_app.jobs.queue import Priority
from earlylook_app.participants.tables import Participant
from earlylook_app.screenings.ages import set_age
from earlylook_app.screenings.service import remeasure
from earlylook_app.screenings.tables import Screening

_FIELDS = {"visit": "name", "visit_date": "day", "age_months": "age_months", "age": "age"}


def age_for(visit: Visit, protocol: Protocol) -> float | None:
    """In months. A bare number counts only if just one unit brings it near the study's ages."""
    if visit.age_months is not None or visit.age is None:
        return visit.age_months
    low, high = protocol.age_months
    fitting = [age for age in (visit.age, 12 * visit.age) if low / 2 <= age <= min(2 * high, 1440)]
    return fitting[0] if len(fitting) == 1 else None


def _same(visit: Visit, line: Line) -> bool:
    """By the first of name, date and age that both have."""
    for fact, name in _FIELDS.items():
        if fact in line.facts and (value := getattr(visit, name)) is not None:
            return str(value).casefold() == str(line.facts[fact]).casefold()
    return False


def keep(db: Session, participant: Participant, known: list[Visit], line: Line) -> bool:
    """Add or update the line's visit. True if anything changed."""
    if line.occasion is None:
        return False
    fields = _FIELDS | {"setting": "setting"}
    values = {name: line.facts[fact] for fact, name in fields.items() if fact in line.facts}
    visit = next((visit for visit in known if _same(visit, line)), None)
    if visit is None:
        db.add(Visit(id=uuid4(), participant=participant, covariates=line.covariates, **values))
        return True
    values["covariates"] = visit.covariates | line.covariates
    if all(getattr(visit, name) == value for name, value in values.items()):
        return False
    for name, value in values.items():
        setattr(visit, name, value)
    made = select(Screening).join(ImportedScreening).where(ImportedScreening.visit_id == visit.id)
    for screening in db.scalars(made.where(Screening.erase_at.is_(None))).all():
        screening.day = visit.day or screening.day
        screening.setting = values.get("setting", screening.setting)
        if (age := age_for(visit, screening.protocol)) and age != screening.age_months:
            set_age(screening, age)
            remeasure(db, screening, Priority.background)
    return True
