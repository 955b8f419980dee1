from sqlalchemy.orm import Mapped, mapped_column

from earlylook_app.kit.database import Base


class RequestCount(Base):
    """What all web processes have reported of one busy sender in one minute."""

    __tablename__ = "request_counts"

    minute: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    sender: Mapped[str] = mapped_column(primary_key=True)
    """A digest, since it may stand for a network address."""
    requests: Mapped[int]
