from enum import StrEnum, auto
from uuid import UUID

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from earlylook_app.kit.database import Base, Created, Id, Json
from earlylook_app.screenings.tables import Screening

STIMULUS = "stimulus"
"""In the settings of an imported export: the name under which it holds the step's times."""


class RecordingState(StrEnum):
    uploading = auto()
    queued = auto()
    tracked = auto()
    failed = auto()


class Recording(Base):
    """One take of one step. A redo is another row; nothing is overwritten."""

    __tablename__ = "recordings"

    id: Mapped[Id]
    screening_id: Mapped[UUID] = mapped_column(ForeignKey("screenings.id"), index=True)
    step: Mapped[str | None]
    """None for the short test during set-up, whose video is deleted once it has been checked."""
    wrapped_key: Mapped[bytes]
    mime_type: Mapped[str]
    settings: Mapped[Json]
    state: Mapped[RecordingState] = mapped_column(default=RecordingState.uploading, index=True)
    error: Mapped[str | None]
    created_at: Mapped[Created]

    heard_at: Mapped[Created]
    """When the last chunk arrived."""
    given_up: Mapped[bool] = mapped_column(default=False)
    """Closed by the server, since its browser fell silent."""
    chunk_count: Mapped[int | None]
    video_in: Mapped[UUID | None]
    """The screening's recording that holds the file, where one file shows several steps."""
    reached_end: Mapped[bool] = mapped_column(default=False)
    spans: Mapped[list[Json] | None]
    screens: Mapped[list[Json]] = mapped_column(default=list, deferred=True)
    """When each screen began and ended, on the recording's clock."""
    answers: Mapped[Json] = mapped_column(default=dict)
    events: Mapped[list[Json]] = mapped_column(default=list, deferred=True)

    tap: Mapped[Json | None]
    """Where the adult pointed at the child during set-up."""
    face_picked_in: Mapped[UUID | None]
    """The recording in which a clinician later picked whom to measure."""
    face_id: Mapped[int | None]
    """Whom to measure in another tracker's file."""
    run: Mapped[int] = mapped_column(default=0)
    """Counts the times that tracking was asked for. Each run keeps its files apart."""
    capture: Mapped[Json | None]
    face_found: Mapped[bool] = mapped_column(default=False)
    face_count: Mapped[int] = mapped_column(default=0)

    silent_bytes: Mapped[int | None] = mapped_column(BigInteger)
    """The size of the copy that replaced a file whose sound had no consent."""
    playback_bytes: Mapped[int | None] = mapped_column(BigInteger)
    playback_type: Mapped[str | None]

    screening: Mapped[Screening] = relationship()


class Chunk(Base):
    __tablename__ = "chunks"

    recording_id: Mapped[UUID] = mapped_column(ForeignKey("recordings.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    size: Mapped[int]
    sha256: Mapped[str]
