"""Checking a cohort's recordings blind to diagnosis, and excluding them."""

import sys
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice
from uuid import UUID

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.cohorts import grants, selection
from earlylook_app.cohorts.filter import Filter
from earlylook_app.cohorts.tables import Exclusion
from earlylook_app.cohorts.visits import Visit, may_be_studied, one_by_one
from earlylook_app.kit.errors import Forbidden, NotFound
from earlylook_app.kit.text import Entry, Name, View
from earlylook_app.participants.tables import Identity, Participant
from earlylook_app.screenings.tables import Screening
from earlylook_app.site import Site

PAGE_SIZE = 100


class Reason(Entry):
    reason: Name


class Person(View):
    """Without the label. Without a grant, the last three are null."""

    id: UUID
    """Of the screening."""
    pseudonym: str
    age_months: int
    usable_steps: int | None
    exclusion: str | None
    name: str | None = None
    record_number: str | None = None
    birth_date: date | None = None


def _to_check(
    site: Site, db: Session, caller: Caller, wanted: Filter, first: UUID | None = None
) -> Iterator[Visit]:
    """Whatever their label, which a cohort of one label would give away, and the excluded too.

    Each clinic checks its own, since video never crosses and an exclusion holds for everyone.
    """
    if wanted.clinics and caller.clinic.id not in wanted.clinics:
        return iter(())
    blind = wanted.model_copy(update={"label": None})
    return selection.matching(site, blind, one_by_one(db, caller.clinic.id, wanted.study, first))


def page(
    site: Site, db: Session, caller: Caller, wanted: Filter, skip: int
) -> tuple[list[Person], bool]:
    """And whether there are more."""
    skip = min(skip, sys.maxsize // 2)  # All that `islice` takes.
    visits = list(islice(_to_check(site, db, caller, wanted), skip, skip + PAGE_SIZE + 1))
    return _people(db, caller, visits[:PAGE_SIZE]), len(visits) > PAGE_SIZE


def following(
    site: Site, db: Session, caller: Caller, wanted: Filter, screening: Screening
) -> Visit | None:
    two = list(islice(_to_check(site, db, caller, wanted, screening.id), 2))
    return two[1] if len(two) == 2 and two[0].id == screening.id else None


def _people(db: Session, caller: Caller, visits: Sequence[Visit]) -> list[Person]:
    found = [Person.model_validate(v._asdict() | {"age_months": int(v.age_months)}) for v in visits]
    if grants.of(db, caller).identities:
        theirs = Participant.pseudonym.in_([visit.pseudonym for visit in visits])
        known = select(Participant.pseudonym, Identity).join(Identity).where(theirs)
        identities = dict(db.execute(known).all())
        for person in found:
            who = identities[person.pseudonym]
            person.name, person.birth_date = who.name, who.birth_date
            person.record_number = who.record_number
        audit.record_view(db, caller, "Viewed a cohort's names")
    return found


def screening_of(db: Session, caller: Caller, screening_id: UUID) -> Screening:
    own = select(Screening).filter_by(id=screening_id, clinic_id=caller.clinic.id)
    screening = db.scalar(own.join(Participant).where(may_be_studied()))
    if screening is None:
        raise NotFound("There is no such screening in research.")
    return screening


def require_video(db: Session, caller: Caller) -> None:
    if not grants.of(db, caller).video:
        raise Forbidden("Watching recordings needs a grant from an administrator.")


def exclusion(db: Session, screening: Screening) -> Exclusion | None:
    return db.get(Exclusion, screening.id)


def exclude(db: Session, caller: Caller, screening: Screening, entry: Reason) -> None:
    db.merge(Exclusion(screening_id=screening.id, reason=entry.reason, by=caller.name))
    audit.record(db, caller, "Excluded a screening from research", screening.participant_id)


def include(db: Session, caller: Caller, screening: Screening) -> None:
    forget(db, screening)
    audit.record(db, caller, "Took back an exclusion", screening.participant_id)


def forget(db: Session, screening: Screening) -> None:
    db.execute(delete(Exclusion).filter_by(screening_id=screening.id))
