from typing import Annotated
from uuid import UUID

from fastapi import Depends

from earlylook_app.screenings import service
from earlylook_app.screenings.tables import Screening
from earlylook_app.web.access import Me
from earlylook_app.web.context import Db


def _any_screening(db: Db, me: Me, screening_id: UUID) -> Screening:
    return service.get(db, me, screening_id)


AnyScreening = Annotated[Screening, Depends(_any_screening)]
"""Even a blocked or erased one: only for what stays in the chart."""


def unblocked(db: Db, me: Me, screening_id: UUID) -> Screening:
    screening = service.get(db, me, screening_id)
    service.require_unblocked(screening)
    return screening


ThisScreening = Annotated[Screening, Depends(unblocked)]
"""The screening in the path, if the caller may see it."""
