"""Deleting a job's input, which has to outlast every attempt that may still be repeated."""

from uuid import UUID

from sqlalchemy.orm import Session

from earlylook_app.jobs.queue import Priority, enqueue

DISCARD = "discard"


def discard_after_commit(db: Session, subject_id: UUID, folder: str) -> None:
    """`folder` is in the store."""
    enqueue(db, DISCARD, subject_id, Priority.watched, folder=folder)
