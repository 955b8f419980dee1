from datetime import datetime
from enum import StrEnum, auto
from uuid import UUID

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from earlylook_app.kit.database import Base, Created, Json


class JobState(StrEnum):
    queued = auto()
    running = auto()
    done = auto()
    failed = auto()


class Job(Base):
    """The only record of work to be done."""

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "state", "priority", "id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    task: Mapped[str]
    subject_id: Mapped[UUID] = mapped_column(index=True)
    arguments: Mapped[Json]
    priority: Mapped[int]
    state: Mapped[JobState] = mapped_column(default=JobState.queued)
    attempts: Mapped[int] = mapped_column(default=0)
    """Also names the lease: only the worker that made the latest attempt may write."""
    excused: Mapped[int] = mapped_column(default=0)
    """Attempts that ended through no fault of the job's, such as a full disk."""
    faults: Mapped[int] = mapped_column(default=0, server_default="0")
    """Attempts that were seen to raise, crash or hang, since it was last queued afresh."""
    not_before: Mapped[Created]
    """For a running job, when its lease lapses."""
    progress: Mapped[float] = mapped_column(default=0)
    error: Mapped[str | None]
    cause: Mapped[str | None]
    """The error's kind. Unlike its text, this cannot hold anything about a person."""
    created_at: Mapped[Created]
    started_at: Mapped[datetime | None]
    """Of the latest attempt."""
    ended_at: Mapped[datetime | None]
    cleared_at: Mapped[datetime | None]
    """When a failure stopped needing attention: it was retried, dismissed or overtaken."""

    @property
    def strikes(self) -> int:
        return self.attempts - self.excused
