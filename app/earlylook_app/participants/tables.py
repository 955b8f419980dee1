import secrets
from datetime import date
from enum import StrEnum, auto
from uuid import UUID

from sqlalchemy import ForeignKey, Index, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from earlylook.cohort import Label, Sex
from earlylook_app.kit.database import Base, Created, Id, Json


def new_pseudonym() -> str:
    return f"P{secrets.token_hex(6).upper()}"


class LabelSource(StrEnum):
    evaluation = auto()
    presumed = auto()
    """Taken to be typical after a negative screen."""


class Identity(Base):
    """What tells who a participant is, apart from everything measured."""

    __tablename__ = "identities"
    __table_args__ = (
        UniqueConstraint("clinic_id", "record_number"),
        Index(None, "clinic_id", "birth_date"),
        Index(None, "clinic_id", "screened_at_months"),
    )

    participant_id: Mapped[UUID] = mapped_column(ForeignKey("participants.id"), primary_key=True)
    clinic_id: Mapped[UUID] = mapped_column(ForeignKey("clinics.id"))
    given_name: Mapped[str]
    family_name: Mapped[str]
    birth_date: Mapped[date | None]
    """A research cohort may come with ages alone."""
    record_number: Mapped[str | None]
    search_text: Mapped[str]
    concern: Mapped[str] = mapped_column(default="")
    """What worries the parent, in free text."""
    screened_at_months: Mapped[float] = mapped_column(default=0, server_default="0")
    """They had a screening at this age or later, so the worklist need not look for one."""

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.family_name}".strip() or self.record_number or ""


class Participant(Base):
    __tablename__ = "participants"
    __table_args__ = (Index(None, "clinic_id", "active_at"), Index(None, "clinic_id", "in_care"))

    id: Mapped[Id]
    clinic_id: Mapped[UUID] = mapped_column(ForeignKey("clinics.id"))
    sex: Mapped[Sex] = mapped_column(String(32))
    label: Mapped[Label | None] = mapped_column(String(32))
    """None while the outcome is pending or unknown."""
    label_source: Mapped[LabelSource | None]
    covariates: Mapped[Json] = mapped_column(default=dict)
    """Name to number or category, such as `race` or `ados_total`."""
    pseudonym: Mapped[str] = mapped_column(unique=True, default=new_pseudonym)
    """What researchers see. Random, so that it leads to nothing else."""
    in_care: Mapped[bool | None]
    """The worklist follows patients. None after an import, until staff start a screening."""
    premature: Mapped[bool] = mapped_column(default=False)
    hearing_impaired: Mapped[bool] = mapped_column(default=False)
    vision_impaired: Mapped[bool] = mapped_column(default=False)
    simulated: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]
    active_at: Mapped[Created]

    identity: Mapped[Identity] = relationship(cascade="all, delete-orphan")

    @property
    def name(self) -> str:
        """Never empty, though an imported participant may have no name."""
        return self.identity.name or self.pseudonym

    @property
    def research_only(self) -> bool:
        return self.in_care is False

    @property
    def conditions(self) -> list[str]:
        noted = {
            "born prematurely": self.premature,
            "hearing impairment": self.hearing_impaired,
            "vision impairment": self.vision_impaired,
        }
        return [condition for condition, present in noted.items() if present]
