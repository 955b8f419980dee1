"""An administrator's care of the clinic's users."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from earlylook_app.accounts import codes, revoke
from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.invitations import invite
from earlylook_app.accounts.tables import Role, User
from earlylook_app.audit import service as audit
from earlylook_app.clinics import directory
from earlylook_app.installation import operators
from earlylook_app.kit.errors import Conflict, Forbidden, NotFound
from earlylook_app.kit.text import Email, Entry, Name


class NewUser(Entry):
    name: Name
    email: Email
    role: Role


class UserChange(Entry):
    role: Role
    active: bool = False


def everyone(db: Session, caller: Caller) -> Sequence[User]:
    staff = select(User).where(User.clinic_id == caller.clinic.id)
    return db.scalars(staff.order_by(User.name)).all()


def get(db: Session, caller: Caller, user_id: UUID) -> User:
    user = db.get(User, user_id)
    if user is None or user.clinic_id != caller.clinic.id:
        raise NotFound("There is no such user.")
    return user


def with_email(db: Session, email: str) -> User:
    if user := db.scalar(select(User).where(User.email == email.strip().lower())):
        return user
    raise NotFound("Nobody has an account with that email.")


def _someone_else(db: Session, caller: Caller, user_id: UUID, refusal: str) -> User:
    if user_id == caller.user_id:
        raise Conflict(refusal)
    return get(db, caller, user_id)


def _reopenable(db: Session, caller: Caller, user_id: UUID, refusal: str) -> User:
    """Whoever can reopen an operator's account can act as an operator over other clinics."""
    user = _someone_else(db, caller, user_id, refusal)
    if user.operator and not caller.operator and directory.several(db):
        raise Forbidden(f"{user.name} is an operator, so only another operator can do that.")
    return user


def require_free_email(db: Session, email: str) -> None:
    """Across clinics, since the email alone tells who is signing in."""
    if db.scalar(select(User.id).where(User.email == email)):
        raise Conflict("Someone already has an account with that email.")


def add(db: Session, caller: Caller, entry: NewUser) -> tuple[User, str]:
    """Returns the user and the path of their one-time link."""
    require_free_email(db, entry.email)
    user = User(clinic_id=caller.clinic.id, **entry.model_dump())
    db.add(user)
    db.flush()
    audit.record(db, caller, "Added a user", detail=user.email)
    return user, invite(db, user.id)


def change(db: Session, caller: Caller, user_id: UUID, entry: UserChange) -> User:
    refusal = "Ask another administrator to change your own role or access."
    user = _someone_else(db, caller, user_id, refusal)
    if user.operator and not (entry.active and entry.role is Role.administrator):
        operators.remove(db, caller, user.id)
    # Ended for good, so that giving access back revives nothing that was left open.
    if not entry.active:
        revoke.end_everything(db, user)
    elif entry.role != user.role:
        revoke.end_sign_ins(db, user)
    user.role, user.active = entry.role, entry.active
    state = entry.role if entry.active else "no access"
    audit.record(db, caller, "Changed a user", detail=f"{user.email}: {state}")
    return user


def reset_password(db: Session, caller: Caller, user_id: UUID) -> tuple[User, str]:
    """The old password, sign-ins and tokens stop at once, in case someone else has them."""
    user = _reopenable(db, caller, user_id, "Change your own password on your account page.")
    if not user.active:
        raise Conflict("This user has no access. Give it back first.")
    user.password_hash = None
    revoke.end_everything(db, user)
    audit.record(db, caller, "Reset a password", detail=user.email)
    return user, invite(db, user.id)


def switch_codes_off(db: Session, caller: Caller, user_id: UUID) -> User:
    """For a lost phone, which may itself be signed in."""
    user = _reopenable(db, caller, user_id, "Switch your own codes off on your account page.")
    codes.switch_off(db, user)
    revoke.end_sign_ins(db, user)
    audit.record(db, caller, "Switched a user's one-time codes off", detail=user.email)
    return user
