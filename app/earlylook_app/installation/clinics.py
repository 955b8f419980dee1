"""Adding clinics. An operator sees that a clinic exists, and nothing that is in it."""

from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.invitations import invite
from earlylook_app.accounts.tables import Role, User
from earlylook_app.audit import service as audit
from earlylook_app.clinics import directory
from earlylook_app.clinics.tables import Clinic
from earlylook_app.clinics.time_zones import TimeZone
from earlylook_app.kit.errors import Conflict, NotFound
from earlylook_app.kit.text import Email, Entry, Name, View
from earlylook_app.staff import service as staff


class FirstAdministrator(Entry):
    name: Name
    email: Email


class NewClinic(FirstAdministrator):
    clinic: Name
    time_zone: TimeZone = "UTC"


class Listed(View):
    id: UUID
    name: str
    time_zone: str
    invited: FirstAdministrator | None
    """Null once they have chosen a password."""


class Invited(View):
    clinic: Listed
    password_path: str


def _first_user(db: Session, clinic: Clinic) -> User:
    return db.scalars(select(User).filter_by(clinic_id=clinic.id)).one()


def _listed(db: Session, clinic: Clinic) -> Listed:
    user = _first_user(db, clinic) if clinic.unclaimed else None
    invited = user and FirstAdministrator(name=user.name, email=user.email)
    return Listed(id=clinic.id, name=clinic.name, time_zone=clinic.time_zone, invited=invited)


def listed(db: Session) -> list[Listed]:
    return [_listed(db, clinic) for clinic in directory.every_clinic(db)]


def _invite(db: Session, caller: Caller, clinic: Clinic, user: User, action: str) -> Invited:
    db.flush()
    audit.record_at_both(db, caller, clinic, action, f"{clinic.name}: {user.email}")
    return Invited(clinic=_listed(db, clinic), password_path=invite(db, user.id))


def add(db: Session, caller: Caller, entry: NewClinic) -> Invited:
    directory.require_free_name(db, entry.clinic)
    staff.require_free_email(db, entry.email)
    clinic = Clinic(name=entry.clinic, time_zone=entry.time_zone, unclaimed=True)
    db.add(user := User(clinic=clinic, name=entry.name, email=entry.email, role=Role.administrator))
    return _invite(db, caller, clinic, user, "Added a clinic")


def invite_again(
    db: Session, caller: Caller, clinic_id: UUID, entry: FirstAdministrator
) -> Invited:
    """Only until the first link is used: a later one would let an operator into the clinic."""
    if (clinic := db.get(Clinic, clinic_id, with_for_update=True)) is None:
        raise NotFound("There is no such clinic.")
    if not clinic.unclaimed:
        raise Conflict("That clinic has its administrator, who adds its other users.")
    user = _first_user(db, clinic)
    if entry.email != user.email:
        staff.require_free_email(db, entry.email)
    user.name, user.email = entry.name, entry.email
    return _invite(db, caller, clinic, user, "Invited a clinic's first administrator again")
