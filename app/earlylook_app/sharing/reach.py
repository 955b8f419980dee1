"""Whose screenings a researcher may study today. Grants are looked up afresh at each use."""

from collections.abc import Iterable
from uuid import UUID

from sqlalchemy import ColumnElement, Select, SQLColumnExpression, exists, select
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.tables import RESEARCH_ROLES, User
from earlylook_app.audit import service as audit
from earlylook_app.clinics.tables import Clinic
from earlylook_app.kit.errors import Conflict
from earlylook_app.sharing.tables import Share

ClinicId = UUID | SQLColumnExpression[UUID]


def does_research() -> ColumnElement[bool]:
    """For a query over users."""
    return User.active & User.role.in_(RESEARCH_ROLES)


def _in_force() -> ColumnElement[bool]:
    """A grant to one person lapses when they leave, or take up another role."""
    able = exists().where(User.id == Share.to_user_id, does_research())
    return Share.to_user_id.is_(None) | able


def open_to(owner: SQLColumnExpression[UUID], holder: ClinicId) -> ColumnElement[bool]:
    """The holder is the owner, or someone there has a grant. Else it may keep nothing."""
    granted = exists().where(Share.clinic_id == owner, Share.to_clinic_id == holder, _in_force())
    return (owner == holder) | granted.correlate_except(Share)


def granting(caller: Caller) -> Select[UUID]:
    """The clinics that share with the caller."""
    theirs = Share.to_user_id.is_(None) | (Share.to_user_id == caller.user_id)
    return select(Share.clinic_id).where(
        Share.to_clinic_id == caller.clinic.id, theirs, _in_force()
    )


def clinics(db: Session, caller: Caller) -> list[Clinic]:
    """The caller's own comes first."""
    others = select(Clinic).where(Clinic.id.in_(granting(caller))).order_by(Clinic.name)
    return [caller.clinic, *db.scalars(others)]


def colleagues_only(db: Session, caller: Caller) -> list[UUID]:
    """The clinics that share with someone at the caller's clinic, but not with the caller."""
    shared = select(Share.clinic_id).where(Share.to_clinic_id == caller.clinic.id, _in_force())
    return list(db.scalars(shared.where(Share.clinic_id.not_in(granting(caller)))))


def receiving(db: Session, clinic_id: UUID) -> set[UUID]:
    """The clinics that may hold something of this one's, itself among them."""
    return {clinic_id, *db.scalars(select(Share.to_clinic_id).filter_by(clinic_id=clinic_id))}


def require_still(db: Session, caller: Caller, used: Iterable[Clinic]) -> None:
    """Long work must not store what it learnt under a grant that ended meanwhile."""
    still = {clinic.id for clinic in clinics(db, caller)}
    if ended := [clinic.name for clinic in used if clinic.id not in still]:
        raise Conflict(f"{' and '.join(ended)} stopped sharing meanwhile.")


def record_use(db: Session, caller: Caller, owner: Clinic, purpose: str, screenings: int) -> None:
    """In the log of the clinic whose data it is."""
    if screenings and owner.id != caller.clinic.id:
        detail = f"{purpose}: {screenings} screenings"
        audit.record(db, audit.as_seen_from(owner, caller), "Used shared screenings", detail=detail)
