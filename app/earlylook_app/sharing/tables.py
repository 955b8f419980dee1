from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from earlylook_app.accounts.tables import User
from earlylook_app.clinics.tables import Clinic
from earlylook_app.kit.database import Base, Created, Id


class Share(Base):
    """One clinic's grant of its consenting screenings, de-identified, for research at another."""

    __tablename__ = "research_shares"

    id: Mapped[Id]
    clinic_id: Mapped[UUID] = mapped_column(ForeignKey("clinics.id"), index=True)
    to_clinic_id: Mapped[UUID] = mapped_column(ForeignKey("clinics.id"), index=True)
    to_user_id: Mapped[UUID | None] = mapped_column(ForeignKey("users.id"))
    """None for all of that clinic's researchers and administrators."""
    by: Mapped[str]
    created_at: Mapped[Created]

    clinic: Mapped[Clinic] = relationship(foreign_keys="Share.clinic_id")
    to_clinic: Mapped[Clinic] = relationship(foreign_keys="Share.to_clinic_id")
    to_user: Mapped[User | None] = relationship()

    @property
    def holder(self) -> str:
        if self.to_user is None:
            return self.to_clinic.name
        return f"{self.to_user.name} ({self.to_user.email}), of {self.to_clinic.name}"


class EndedShare(Base):
    """The id of a grant that was revoked, which no restore may bring back."""

    __tablename__ = "ended_shares"

    id: Mapped[Id]
