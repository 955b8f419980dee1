from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from earlylook.measures import Measures
from earlylook.models.estimate import Estimate
from earlylook_app.kit.database import Base, Created, Json
from earlylook_app.references.tables import StoredReference


class Result(Base):
    """A screening's one current result. It can always be made again from the tracks."""

    __tablename__ = "results"

    screening_id: Mapped[UUID] = mapped_column(ForeignKey("screenings.id"), primary_key=True)
    revision: Mapped[int]
    """Of the screening, when this was measured."""
    reference_id: Mapped[UUID | None] = mapped_column(ForeignKey("stored_references.id"))
    """The site's reference at the time, whether or not it could serve."""
    usable_steps: Mapped[int]
    outcome: Mapped[str | None]
    tracker: Mapped[str | None]
    """As in `measured`, which is too large to read for a whole cohort. None in older rows."""
    measured: Mapped[Json] = mapped_column(deferred=True)
    estimated: Mapped[Json | None] = mapped_column(deferred=True)
    created_at: Mapped[Created]

    reference: Mapped[StoredReference | None] = relationship()

    @property
    def measures(self) -> Measures:
        return Measures.model_validate(self.measured)

    @property
    def estimate(self) -> Estimate | None:
        return Estimate.model_validate(self.estimated) if self.estimated else None
