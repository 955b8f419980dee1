"""The log of who saw and changed what."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Annotated
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.audit.tables import AuditEvent
from earlylook_app.clinics.tables import Clinic
from earlylook_app.kit.clock import now
from earlylook_app.kit.text import BlankIsNone, Entry

PAGE_SIZE = 100
SAME_LOOK = timedelta(minutes=5)
Day = Annotated[date, Field(ge=date(2000, 1, 1), lt=date(3000, 1, 1))]


class Filter(Entry):
    before: int | None = Field(default=None, ge=0, lt=2**31)
    participant_id: Annotated[UUID | None, BlankIsNone] = None
    user_id: Annotated[UUID | None, BlankIsNone] = None
    day: Annotated[Day | None, BlankIsNone] = None
    """In the clinic's time zone."""


def record(
    db: Session, caller: Caller, action: str, participant_id: UUID | None = None, detail: str = ""
) -> None:
    db.add(
        AuditEvent(
            clinic_id=caller.clinic.id,
            user_id=caller.user_id,
            actor=caller.name,
            action=action,
            participant_id=participant_id,
            detail=detail,
        )
    )


def as_seen_from(clinic: Clinic, caller: Caller) -> Caller:
    """For the log of a clinic that is not the caller's."""
    return Caller(clinic, f"{caller.name}, of {caller.clinic.name}", None)


def record_at_both(db: Session, caller: Caller, other: Clinic, action: str, detail: str) -> None:
    """In the caller's log, and in that of the clinic which it touches."""
    record(db, caller, action, detail=detail)
    if other.id != caller.clinic.id:
        record(db, as_seen_from(other, caller), action, detail=detail)


def record_view(
    db: Session, caller: Caller, action: str, participant_id: UUID | None = None, detail: str = ""
) -> None:
    """A page that refreshes itself, or a video read in ranges, is one look."""
    same = select(AuditEvent.id).where(
        AuditEvent.user_id == caller.user_id,
        AuditEvent.clinic_id == caller.clinic.id,
        AuditEvent.actor == caller.name,
        AuditEvent.at > now() - SAME_LOOK,
        AuditEvent.action == action,
        AuditEvent.participant_id == participant_id,
        AuditEvent.detail == detail,
    )
    if db.scalar(same.limit(1)) is None:
        record(db, caller, action, participant_id, detail)


def page(db: Session, caller: Caller, wanted: Filter) -> Sequence[AuditEvent]:
    """Newest first."""
    events = select(AuditEvent).where(AuditEvent.clinic_id == caller.clinic.id)
    if wanted.before is not None:
        events = events.where(AuditEvent.id < wanted.before)
    if wanted.participant_id:
        events = events.where(AuditEvent.participant_id == wanted.participant_id)
    if wanted.user_id:
        events = events.where(AuditEvent.user_id == wanted.user_id)
    if wanted.day:
        start = datetime.combine(wanted.day, time(), ZoneInfo(caller.clinic.time_zone))
        events = events.where(AuditEvent.at >= start, AuditEvent.at < start + timedelta(days=1))
    return db.scalars(events.order_by(AuditEvent.id.desc()).limit(PAGE_SIZE)).all()
