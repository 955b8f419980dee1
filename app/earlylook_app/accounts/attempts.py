"""Limits how often a secret can be guessed."""

from datetime import timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from earlylook_app.accounts.tables import Attempt
from earlylook_app.kit.clock import now
from earlylook_app.kit.errors import TooManyTries
from earlylook_app.kit.secrets import digest


def count_attempt(db: Session, target: str, *, limit: int, minutes: int = 15) -> Attempt:
    """Record a guess before it is checked, so that parallel guesses count too. Commits."""
    db.execute(delete(Attempt).where(Attempt.at < now() - timedelta(days=31)))
    recent = select(func.count()).where(
        Attempt.target == digest(target), Attempt.at > now() - timedelta(minutes=minutes)
    )
    if db.execute(recent).scalar_one() < limit:
        attempt = Attempt(target=digest(target))
        db.add(attempt)
        db.commit()
        # Again, because other processes' guesses show only once they are committed.
        if db.execute(recent).scalar_one() <= limit:
            return attempt
        db.execute(delete(Attempt).where(Attempt.id == attempt.id))
        db.commit()
    raise TooManyTries(f"Too many tries. Please wait {minutes} minutes.")


def forget_attempts(db: Session, target: str) -> None:
    db.execute(delete(Attempt).where(Attempt.target == digest(target)))
