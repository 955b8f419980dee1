from datetime import date, datetime
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Mapped, mapped_column

from earlylook_app.kit.clock import now
from earlylook_app.kit.database import Base, Created, Id


class Installation(Base):
    """The one row of facts that hold for the whole data folder, for good."""

    __tablename__ = "installation"

    id: Mapped[Id]
    key_fingerprint: Mapped[str]
    demo: Mapped[bool]


class Clinic(Base):
    __tablename__ = "clinics"

    id: Mapped[Id]
    name: Mapped[str]
    time_zone: Mapped[str] = mapped_column(default="UTC")
    contact: Mapped[str] = mapped_column(default="")
    """How a family reaches the clinic, in one line."""
    retention_days: Mapped[int | None]
    """None keeps recordings until someone asks for deletion."""
    retention_set_at: Mapped[Created]
    unclaimed: Mapped[bool | None] = mapped_column(default=False)
    """An operator added it, and its first administrator has yet to choose a password."""
    created_at: Mapped[Created]

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(ZoneInfo(self.time_zone)).date()

    @property
    def today(self) -> date:
        return self.day_of(now())
