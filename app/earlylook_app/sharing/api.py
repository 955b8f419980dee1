from datetime import datetime
from uuid import UUID

from fastapi import APIRouter

from earlylook_app.kit.text import View
from earlylook_app.sharing import reach, service
from earlylook_app.web.access import Me, administrators, research_staff
from earlylook_app.web.context import Db

router = APIRouter(prefix="/research", tags=["Research across clinics"])


class NamedClinic(View):
    id: UUID
    name: str


class Shared(View):
    id: UUID
    clinic: NamedClinic
    """Whose screenings they are."""
    holder: str
    by: str
    created_at: datetime


class Sharing(View):
    given: list[Shared]
    received: list[Shared]
    other_clinics: list[NamedClinic]


@router.get("/clinics")
@research_staff
def clinics_in_reach(db: Db, me: Me) -> list[NamedClinic]:
    """What a cohort's `clinics` may hold: your own, and those that share with you."""
    return [NamedClinic.model_validate(one) for one in reach.clinics(db, me)]


@router.get("/shares")
@administrators
def list_shares(db: Db, me: Me) -> Sharing:
    found = {"given": service.given(db, me), "received": service.received(db, me)}
    return Sharing.model_validate(found | {"other_clinics": service.others(db, me)})


@router.post("/shares", status_code=201)
@administrators
def share(db: Db, me: Me, holder: service.Holder) -> Shared:
    """Let another clinic, or one researcher there, study those who consented, de-identified."""
    return Shared.model_validate(service.grant(db, me, holder))


@router.delete("/shares/{share_id}", status_code=204)
@administrators
def stop_sharing(db: Db, me: Me, share_id: UUID) -> None:
    """Their stored analyses of your screenings close at once. Earlier exports stay with them."""
    service.revoke(db, me, share_id)
