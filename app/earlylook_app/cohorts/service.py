"""Saving and finding cohorts."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.cohorts import across
from earlylook_app.cohorts.filter import Filter
from earlylook_app.cohorts.tables import Cohort
from earlylook_app.kit.errors import Conflict, Forbidden, NotFound
from earlylook_app.kit.text import Name
from earlylook_app.sharing import reach


class NewCohort(Filter):
    name: Name


def saved(db: Session, caller: Caller) -> Sequence[Cohort]:
    own = select(Cohort).filter_by(clinic_id=caller.clinic.id)
    return db.scalars(own.order_by(Cohort.name)).all()


def get(db: Session, caller: Caller, cohort_id: UUID) -> Cohort:
    cohort = db.get(Cohort, cohort_id)
    if cohort is None or cohort.clinic_id != caller.clinic.id:
        raise NotFound("There is no such cohort.")
    return cohort


def named(db: Session, caller: Caller, name: str) -> Cohort:
    cohorts = {cohort.name: cohort for cohort in saved(db, caller)}
    if name not in cohorts:
        raise NotFound(
            f"There is no cohort called {name!r}. Saved: {', '.join(cohorts) or 'none'}."
        )
    return cohorts[name]


def save(db: Session, caller: Caller, entry: NewCohort) -> Cohort:
    """Saving the same filter under the same name again changes nothing."""
    across.require_whole_years(caller, entry)
    if set(entry.clinics or ()) - {clinic.id for clinic in reach.clinics(db, caller)}:
        raise Forbidden("A clinic can join a cohort once its administrator shares with you.")
    clinics = sorted(set(entry.clinics or ())) if across.spans(caller, entry) else None
    entry = entry.model_copy(update={"clinics": clinics})
    conditions = entry.model_dump(mode="json", exclude={"name"}, exclude_none=True)
    for other in saved(db, caller):
        if other.name == entry.name:
            if other.conditions != conditions:
                raise Conflict(f"Another cohort is already called “{entry.name}”.")
            return other
    db.add(cohort := Cohort(clinic_id=caller.clinic.id, name=entry.name, conditions=conditions))
    audit.record(db, caller, "Saved a cohort", detail=entry.name)
    db.flush()
    return cohort


def remove(db: Session, caller: Caller, cohort: Cohort) -> None:
    db.delete(cohort)
    audit.record(db, caller, "Removed a cohort", detail=cohort.name)
