"""Naming and removing operators. There is always at least one."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.tables import Role, User
from earlylook_app.audit import service as audit
from earlylook_app.clinics.tables import Installation
from earlylook_app.kit.errors import Conflict, NotFound
from earlylook_app.kit.text import Email, Entry


class NewOperator(Entry):
    email: Email


def everyone(db: Session) -> Sequence[User]:
    return db.scalars(select(User).filter_by(operator=True).order_by(User.name)).all()


def name(db: Session, caller: Caller, entry: NewOperator) -> User:
    able = select(User).filter_by(email=entry.email, role=Role.administrator, active=True)
    # Whoever holds an unused invitation would otherwise become an operator with it.
    if (user := db.scalar(able.where(User.password_hash.is_not(None)))) is None:
        raise NotFound("No administrator who has chosen a password has that email.")
    if not user.operator:
        user.operator = True
        audit.record_at_both(db, caller, user.clinic, "Named an operator", user.email)
    return user


def remove(db: Session, caller: Caller, user_id: UUID) -> None:
    # A write to the one row makes two operators who remove each other take turns.
    db.execute(update(Installation).values(demo=Installation.demo))
    operators = {user.id: user for user in everyone(db)}
    if (user := operators.get(user_id)) is None:
        raise NotFound("There is no such operator.")
    if len(operators) == 1:
        raise Conflict(
            f"{user.name} is the only operator. Name another first, on the Clinics page "
            "or with “earlylook clinic add-operator”."
        )
    user.operator = False
    audit.record_at_both(db, caller, user.clinic, "Removed an operator", user.email)
