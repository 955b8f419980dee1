from datetime import date, datetime
from enum import StrEnum, auto
from typing import Literal
from uuid import UUID

from sqlalchemy import ForeignKey, Index, String
from sqlalchemy.orm import Mapped, mapped_column, relationship

from earlylook.protocol import Protocol
from earlylook_app.clinics.tables import Clinic
from earlylook_app.kit.database import Base, Created, Id, Json
from earlylook_app.kit.language import Language
from earlylook_app.participants.ages import ADULT_MONTHS
from earlylook_app.participants.tables import Participant


class ScreeningState(StrEnum):
    awaiting_consent = auto()
    recording = auto()
    analysing = auto()
    done = auto()
    failed = auto()


class Screening(Base):
    __tablename__ = "screenings"
    __table_args__ = (
        Index(None, "participant_id", "created_at"),
        Index(None, "clinic_id", "state"),
        Index(None, "clinic_id", "study", "simulated"),
        Index(None, "clinic_id", "signed_at", "review_asked_at", "age_months"),
    )

    id: Mapped[Id]
    clinic_id: Mapped[UUID] = mapped_column(ForeignKey("clinics.id"))
    participant_id: Mapped[UUID] = mapped_column(ForeignKey("participants.id"))
    study: Mapped[str]
    played: Mapped[Json]
    """The protocol as it stood, since a site may change its own."""
    language: Mapped[Language | None] = mapped_column(String(8))
    """Chosen by the family, with consent."""
    setting: Mapped[Literal["clinic", "home"]] = mapped_column(String(32), default="clinic")
    consented: Mapped[bool] = mapped_column(default=False)
    sound_consented: Mapped[bool] = mapped_column(default=False)
    day: Mapped[date]
    age_months: Mapped[float]
    state: Mapped[ScreeningState] = mapped_column(default=ScreeningState.awaiting_consent)
    error: Mapped[str | None]
    skipped: Mapped[list[str]] = mapped_column(default=list)
    simulated: Mapped[bool] = mapped_column(default=False)
    revision: Mapped[int] = mapped_column(default=0)
    """Grows with each change that outdates the result."""
    created_at: Mapped[Created]
    finished_at: Mapped[datetime | None]
    review_asked_at: Mapped[datetime | None]
    """When a recording or a questionnaire first came in."""
    signed_at: Mapped[datetime | None]
    erase_at: Mapped[datetime | None] = mapped_column(index=True)
    """Once set, nothing but a signed report can be reached."""
    erased: Mapped[bool] = mapped_column(default=False)

    clinic: Mapped[Clinic] = relationship(viewonly=True)
    participant: Mapped[Participant] = relationship()

    @property
    def protocol(self) -> Protocol:
        return Protocol.model_validate(self.played)

    @property
    def audience(self) -> Literal["toddler", "child", "adult"]:
        """Whom the pages speak of. A toddler sits on a carer's lap."""
        if self.age_months >= ADULT_MONTHS:
            return "adult"
        return "toddler" if self.played.get("on_lap") else "child"
