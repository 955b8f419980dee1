"""One-time links: founding the site, and choosing a password. There is no default password."""

from datetime import timedelta
from uuid import UUID

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from earlylook_app.accounts import revoke
from earlylook_app.accounts.attempts import forget_attempts
from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.passwords import NewPassword, hash_password
from earlylook_app.accounts.tables import Invitation, Role, User
from earlylook_app.audit import service as audit
from earlylook_app.clinics.tables import Clinic
from earlylook_app.clinics.time_zones import TimeZone
from earlylook_app.kit.clock import now
from earlylook_app.kit.database import changed
from earlylook_app.kit.errors import NotFound
from earlylook_app.kit.secrets import digest, new_secret
from earlylook_app.kit.text import Email, Entry, Name

LIFETIME = timedelta(days=3)


class LinkUsedUp(NotFound):
    def __init__(self) -> None:
        super().__init__("This link has been used or has expired. Ask for a new one.")


class ChosenPassword(Entry):
    password: NewPassword


class Founding(ChosenPassword):
    clinic: Name
    name: Name
    email: Email
    time_zone: TimeZone = "UTC"


def invite(db: Session, user_id: UUID | None) -> str:
    """Returns the link's path. Earlier links for the same user stop working."""
    db.execute(delete(Invitation).where(Invitation.user_id == user_id))
    secret = new_secret()
    db.add(Invitation(digest=digest(secret), user_id=user_id, expires_at=now() + LIFETIME))
    return f"/welcome/{secret}" if user_id else f"/set-up/{secret}"


def is_founded(db: Session) -> bool:
    return db.scalar(select(User.id).limit(1)) is not None


def invite_founder(db: Session) -> str | None:
    return None if is_founded(db) else invite(db, None)


def find(db: Session, secret: str, *, founding: bool) -> Invitation:
    invitation = db.get(Invitation, digest(secret))
    if not invitation or invitation.expires_at < now() or founding != (invitation.user is None):
        raise LinkUsedUp
    return invitation


def _use_up(db: Session, invitation: Invitation) -> None:
    if not changed(db, delete(Invitation).where(Invitation.digest == invitation.digest)):
        raise LinkUsedUp


def found_site(db: Session, secret: str, entry: Founding) -> User:
    invitation = find(db, secret, founding=True)
    # An import may have made the clinic already.
    clinic = db.scalar(select(Clinic).limit(1)) or Clinic()
    clinic.name, clinic.time_zone = entry.clinic, entry.time_zone
    user = User(
        clinic=clinic,
        name=entry.name,
        email=entry.email,
        role=Role.administrator,
        operator=True,
        password_hash=hash_password(entry.password),
    )
    _use_up(db, invitation)
    db.add(user)
    db.flush()
    return user


def choose_password(db: Session, secret: str, entry: ChosenPassword) -> User:
    invitation = find(db, secret, founding=False)
    user = db.get_one(User, invitation.user_id)
    user.password_hash = hash_password(entry.password)
    user.clinic.unclaimed = False
    _use_up(db, invitation)
    revoke.end_everything(db, user)
    audit.record(db, Caller.of(user), "Chose a password")
    forget_attempts(db, f"account {user.email}")
    return user
