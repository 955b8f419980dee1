"""A clinic's settings."""

from datetime import datetime, timedelta
from typing import Annotated

from pydantic import Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.clinics import directory
from earlylook_app.clinics.tables import Clinic
from earlylook_app.clinics.time_zones import TimeZone
from earlylook_app.erasure.service import TIME_TO_UNDO
from earlylook_app.kit.clock import now
from earlylook_app.kit.text import BlankIsNone, Entry, Line, Name, View
from earlylook_app.screenings.tables import Screening


class ClinicSettings(Entry):
    name: Name
    time_zone: TimeZone
    contact: Line
    retention_days: Annotated[Annotated[int, Field(ge=1, le=36500)] | None, BlankIsNone]
    """None keeps recordings until someone asks for deletion."""


class ComingErasure(View):
    at: datetime
    screenings: int


def change(db: Session, caller: Caller, entry: ClinicSettings) -> Clinic:
    clinic = db.get_one(Clinic, caller.clinic.id)
    directory.require_free_name(db, entry.name, but=clinic.id)
    if entry.retention_days != clinic.retention_days:
        clinic.retention_set_at = now()
    for name, value in entry.model_dump().items():
        if value != getattr(clinic, name):
            setattr(clinic, name, value)
            detail = f"{name.replace('_', ' ')}: {value or 'none'}"
            audit.record(db, caller, "Changed a site setting", detail=detail)
    return clinic


def coming_erasure(db: Session, clinic: Clinic) -> ComingErasure | None:
    """What a new retention period will erase once the wait for second thoughts is over."""
    at = clinic.retention_set_at + TIME_TO_UNDO
    if clinic.retention_days is None or at <= now():
        return None
    old = select(func.count()).where(
        Screening.clinic_id == clinic.id,
        Screening.day <= clinic.day_of(at) - timedelta(days=clinic.retention_days),
        Screening.erase_at.is_(None),
    )
    return ComingErasure(at=at, screenings=db.execute(old).scalar_one())
