from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from earlylook_app.kit.database import Base, Id


class Heartbeat(Base):
    """When a worker process or a scheduler was last able to do its work."""

    __tablename__ = "heartbeats"

    id: Mapped[Id]
    role: Mapped[str]
    """A worker's lane, or `scheduler`."""
    at: Mapped[datetime]


class Total(Base):
    """One counter, summed over every process that the site has ever had."""

    __tablename__ = "totals"

    series: Mapped[str] = mapped_column(primary_key=True)
    """Its name and labels, joined by spaces."""
    value: Mapped[float]
