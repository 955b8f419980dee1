from fastapi import APIRouter, Response

from earlylook_app.kit.errors import Unavailable
from earlylook_app.monitoring import readiness
from earlylook_app.web.access import public
from earlylook_app.web.context import ThisSite

router = APIRouter(tags=["Health"])


@router.get("/healthz")
@public
def alive() -> dict[str, str]:
    return {"status": "alive"}


@router.get("/readyz", responses={Unavailable.status: {"model": readiness.Readiness}})
@public
def ready(site: ThisSite, response: Response) -> readiness.Readiness:
    """The database, its schema and the store are in order. Redis is only reported."""
    found = readiness.recent(site)
    if found.status != "ready":
        response.status_code = Unavailable.status
    return found
