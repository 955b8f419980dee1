from fastapi import APIRouter

from earlylook_app.jobs import service
from earlylook_app.jobs.queue import JobId
from earlylook_app.web.access import Me, administrators
from earlylook_app.web.context import Db

router = APIRouter(prefix="/jobs", tags=["Queue"])


@router.get("")
@administrators
def get_queue(db: Db, me: Me, before: JobId | None = None) -> service.Queue:
    """The caller's clinic's jobs, or for an operator those of the whole installation."""
    return service.show(db, me, before)


@router.post("/retry", status_code=202)
@administrators
def retry_all_jobs(db: Db, me: Me) -> dict[str, int]:
    return {"retried": service.retry_all(db, me)}


@router.post("/{job_id}/retry", status_code=204)
@administrators
def retry_job(db: Db, me: Me, job_id: JobId) -> None:
    """Queues the work again, as a new job."""
    service.retry(db, me, job_id)


@router.post("/{job_id}/dismiss", status_code=204)
@administrators
def dismiss_job(db: Db, me: Me, job_id: JobId) -> None:
    service.dismiss(db, me, job_id)
