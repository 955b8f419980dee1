from datetime import datetime
from enum import StrEnum, auto
from uuid import UUID

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from earlylook_app.clinics.tables import Clinic
from earlylook_app.kit.database import Base, Created, Id


class Role(StrEnum):
    administrator = auto()
    clinician = auto()
    researcher = auto()
    judge = auto()


RESEARCH_ROLES = (Role.administrator, Role.researcher)


class User(Base):
    __tablename__ = "users"

    id: Mapped[Id]
    clinic_id: Mapped[UUID] = mapped_column(ForeignKey("clinics.id"))
    email: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    role: Mapped[Role]
    operator: Mapped[bool | None] = mapped_column(default=False)
    """An administrator who also runs the installation. None until an older folder is opened."""
    password_hash: Mapped[str | None]
    code_secret: Mapped[bytes | None]
    """For one-time codes, sealed with the site key."""
    code_step: Mapped[int] = mapped_column(default=0)
    """The time step of the latest code taken. None up to it is taken again."""
    codes_on: Mapped[bool] = mapped_column(default=False)
    active: Mapped[bool] = mapped_column(default=True)
    created_at: Mapped[Created]

    clinic: Mapped[Clinic] = relationship(lazy="joined", innerjoin=True)


class SignIn(Base):
    """One browser's stay."""

    __tablename__ = "sign_ins"

    digest: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"), index=True)
    created_at: Mapped[Created]
    used_at: Mapped[Created]
    locked_to: Mapped[UUID | None]
    """The one screening that the device may reach while a family holds it."""
    awaits_code: Mapped[bool] = mapped_column(default=False)
    """The password was right. Nothing opens until a one-time code is too."""

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class ApiToken(Base):
    __tablename__ = "api_tokens"

    id: Mapped[Id]
    digest: Mapped[str] = mapped_column(unique=True)
    user_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"), index=True)
    name: Mapped[str]
    created_at: Mapped[Created]
    expires_at: Mapped[datetime]

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class Invitation(Base):
    """A one-time link to choose a password or, without a user, to found the site."""

    __tablename__ = "invitations"

    digest: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[UUID | None] = mapped_column(ForeignKey("users.id"))
    expires_at: Mapped[datetime]

    user: Mapped[User | None] = relationship(lazy="joined")


class Attempt(Base):
    """A guess at a secret, counted to limit guessing."""

    __tablename__ = "attempts"
    __table_args__ = (Index(None, "target", "at"),)

    id: Mapped[Id]
    target: Mapped[str]
    at: Mapped[Created]
