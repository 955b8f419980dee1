"""Gathering a cohort's screenings from several clinics, and what is taken off another's."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import select
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.clinics.tables import Clinic
from earlylook_app.cohorts.filter import Filter
from earlylook_app.cohorts.visits import Visit, consenting
from earlylook_app.imports.privacy import exportable
from earlylook_app.kit.errors import Refusal
from earlylook_app.sharing import reach


def spans(caller: Caller, wanted: Filter) -> bool:
    return bool(set(wanted.clinics or ()) - {caller.clinic.id})


def require_whole_years(caller: Caller, wanted: Filter) -> None:
    """Moving a date would find each visit's day and so, with the age, a birthday."""
    first, last = wanted.first_day or date.min, wanted.last_day or date.max
    if spans(caller, wanted) and (first.month, first.day, last.month, last.day) != (1, 1, 12, 31):
        raise Refusal(
            "Other clinics share only the year of a screening. "
            "Let the first day be 1 January, and the last 31 December."
        )


def clinics_of(db: Session, caller: Caller, wanted: Filter) -> tuple[list[Clinic], list[str]]:
    """Those that are open to the caller today, and the names of the rest."""
    require_whole_years(caller, wanted)
    if not spans(caller, wanted):
        return [caller.clinic], []
    asked = set(wanted.clinics or ())
    open_now = [one for one in reach.clinics(db, caller) if one.id in asked]
    rest = select(Clinic.name).where(Clinic.id.in_(asked - {one.id for one in open_now}))
    return open_now, sorted(db.scalars(rest))


def visits_at(db: Session, caller: Caller, clinic: Clinic, study: str) -> list[Visit]:
    """Of another clinic's, only what a de-identified export would hold, and the year."""
    visits = consenting(db, clinic.id, study)
    if clinic.id == caller.clinic.id:
        return visits
    safe = set(exportable([visit.covariates for visit in visits]))
    return [
        visit._replace(
            clinic=clinic.name,
            day=date(visit.day.year, 1, 1),
            covariates={k: v for k, v in visit.covariates.items() if k in safe}
            | {"site": clinic.name},
            exclusion=visit.exclusion and "by its own clinic",
        )
        for visit in visits
    ]


def among_others(caller: Caller, visits: Sequence[Visit]) -> list[Visit]:
    """Gives the caller's own visits their clinic too, so that no two clinics share a site."""
    own = caller.clinic.name
    return [
        visit
        if visit.clinic
        else visit._replace(
            clinic=own,
            covariates=visit.covariates | {"site": f"{own}: {visit.site}" if visit.site else own},
        )
        for visit in visits
    ]
