"""Who needs a clinician's attention: each list is one short query along an index."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import partial
from typing import Literal
from uuid import UUID

from dateutil.relativedelta import relativedelta
from pydantic import Field
from sqlalchemy import Select, or_, select, true
from sqlalchemy.orm import Session, contains_eager, joinedload

from earlylook.mchat import AGE_MONTHS
from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.kit.text import Entry, View
from earlylook_app.participants.ages import ADULT_MONTHS
from earlylook_app.participants.tables import Identity, Participant
from earlylook_app.results.status import Status, statuses
from earlylook_app.review.tables import Review
from earlylook_app.screenings.tables import Screening

Which = Literal["review", "overdue", "due_18", "due_24", "adults"]
AT_A_GLANCE, PAGE_SIZE = 8, 50


class Wanted(Entry):
    only: Which | None = None
    page: int = Field(default=1, ge=1, le=10_000)


class Row(View):
    participant_id: UUID
    name: str
    record_number: str | None
    birth_date: date | None
    simulated: bool
    since: date
    screening_id: UUID | None = None
    status: Status | None = None


class Listed(View):
    rows: list[Row]
    more: bool


def _row(child: Participant, since: date) -> Row:
    return Row(
        participant_id=child.id,
        name=child.name,
        record_number=child.identity.record_number,
        birth_date=child.identity.birth_date,
        simulated=child.simulated,
        since=since,
    )


def _screening_rows(db: Session, dated: Sequence[tuple[Screening, date]]) -> list[Row]:
    known = statuses(db, [screening for screening, _ in dated])
    return [
        _row(s.participant, since).model_copy(update={"screening_id": s.id, "status": known[s.id]})
        for s, since in dated
    ]


def _with_names() -> Select[Screening]:
    named = joinedload(Screening.participant).joinedload(Participant.identity)
    return select(Screening).options(named)


def _waiting(db: Session, caller: Caller, rows: slice, *, adults: bool) -> list[Row]:
    in_care = select(Participant.in_care).where(Participant.id == Screening.participant_id)
    waiting = _with_names().where(
        Screening.clinic_id == caller.clinic.id,
        Screening.signed_at.is_(None),
        Screening.review_asked_at.is_not(None),
        Screening.age_months >= ADULT_MONTHS if adults else Screening.age_months < ADULT_MONTHS,
        Screening.erase_at.is_(None),
        in_care.scalar_subquery().is_(True),
    )
    # In the index's own order, so that PostgreSQL stops at the first few.
    waiting = waiting.order_by(Screening.signed_at, Screening.review_asked_at)
    found = db.scalars(waiting.slice(rows.start, rows.stop))
    return _screening_rows(db, [(screening, screening.day) for screening in found])


def _overdue(db: Session, caller: Caller, rows: slice) -> list[Row]:
    overdue = (
        _with_names()
        .add_columns(Review.follow_up_on)
        .join(Review)
        .where(
            Review.clinic_id == caller.clinic.id,
            Review.followed_up_at.is_(None),
            Review.follow_up_on < caller.clinic.today,
            Review.signed.is_not(None),
        )
        .order_by(Review.follow_up_on, Review.screening_id)
    )
    found = db.execute(overdue.slice(rows.start, rows.stop))
    return _screening_rows(db, [(screening, day) for screening, day in found])


def _last_born(today: date, months: int) -> date:
    """The latest birth date of someone that old today. Months differ in length."""
    born = today - relativedelta(months=months)
    while born + timedelta(days=1) + relativedelta(months=months) <= today:
        born += timedelta(days=1)
    return born


def _due(
    db: Session, caller: Caller, rows: slice, *, at: int, until: int, counts_from: int
) -> list[Row]:
    """Aged from `at` months to under `until`, and not screened since the age of `counts_from`."""
    screened = select(Screening.id).where(
        Screening.participant_id == Identity.participant_id,
        Screening.age_months >= counts_from,
        or_(Screening.review_asked_at.is_not(None), Screening.finished_at.is_not(None)),
    )
    due = (
        select(Participant)
        .join(Identity)
        .options(contains_eager(Participant.identity))
        .where(
            Identity.clinic_id == caller.clinic.id,
            Identity.birth_date <= _last_born(caller.clinic.today, at),
            Identity.birth_date > _last_born(caller.clinic.today, until),
            Identity.screened_at_months < counts_from,
            Participant.clinic_id == caller.clinic.id,
            Participant.in_care == true(),
            Participant.label.is_distinct_from("autistic"),
            ~screened.exists(),
        )
        .order_by(Identity.birth_date, Identity.participant_id)
    )
    return [
        _row(child, born + relativedelta(months=at))
        for child in db.scalars(due.slice(rows.start, rows.stop))
        if (born := child.identity.birth_date)
    ]


_LISTS: dict[Which, Callable[[Session, Caller, slice], list[Row]]] = {
    "review": partial(_waiting, adults=False),
    "overdue": _overdue,
    "due_18": partial(_due, at=18, until=24, counts_from=AGE_MONTHS[0]),
    "due_24": partial(_due, at=24, until=AGE_MONTHS[1] + 1, counts_from=24),
    "adults": partial(_waiting, adults=True),
}


def lists(db: Session, caller: Caller, wanted: Wanted) -> dict[Which, Listed]:
    """The top of every list, or a page of one. Whoever has waited longest comes first."""
    size = PAGE_SIZE if wanted.only else AT_A_GLANCE
    start = (wanted.page - 1) * size
    names = [wanted.only] if wanted.only else list(_LISTS)
    found = {name: _LISTS[name](db, caller, slice(start, start + size + 1)) for name in names}
    audit.record_view(db, caller, "Viewed the worklist")
    return {name: Listed(rows=rows[:size], more=len(rows) > size) for name, rows in found.items()}
