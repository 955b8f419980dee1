from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from earlylook_app.web.access import monitors
from earlylook_app.web.context import Db, ThisSite

router = APIRouter(tags=["Health"])


@router.get("/metrics", response_class=PlainTextResponse)
@monitors
def get_metrics(site: ThisSite, db: Db) -> PlainTextResponse:
    """For Prometheus, with an operator's token or EARLYLOOK_METRICS_TOKEN."""
    from earlylook_app.monitoring.metrics import exposition

    return PlainTextResponse(exposition(site, db), media_type="text/plain; version=0.0.4")
