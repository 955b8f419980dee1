"""Who runs an installation that was set up before there were operators."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from earlylook_app.accounts.tables import Role, User


def make_founder_operator(db: Session) -> None:
    """The founder or, if they have left, the longest-serving administrator."""
    undecided = User.operator.is_(None)
    administrators = select(User.id).where(undecided, User.role == Role.administrator, User.active)
    # One who never chose a password could not act, nor be replaced.
    able_first = administrators.order_by(User.password_hash.is_(None), User.created_at)
    if founder := db.scalar(able_first.limit(1)):
        db.execute(update(User).where(undecided).values(operator=User.id == founder))
