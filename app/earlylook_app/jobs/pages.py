from fastapi import APIRouter, Response

from earlylook_app.jobs import service
from earlylook_app.jobs.queue import JobId
from earlylook_app.web.access import Me, administrators
from earlylook_app.web.page import Page

HERE = "/admin/queue"
router = APIRouter(prefix=HERE)


@router.get("")
@administrators
def queue_page(page: Page, me: Me, before: JobId | None = None) -> Response:
    queue = service.show(page.db, me, before)
    more = len(queue.failed) == service.SHOWN < queue.failed_count
    return page.render("jobs/queue.html", queue=queue, more=more, before=before)


@router.post("/retry")
@administrators
def retry_all(page: Page, me: Me) -> Response:
    count = service.retry_all(page.db, me)
    return page.redirect(HERE, f"Queued {count} {'job' if count == 1 else 'jobs'} again.")


@router.post("/{job_id}/retry")
@administrators
def retry(page: Page, me: Me, job_id: JobId) -> Response:
    with page.on_refusal(lambda: queue_page(page, me)):
        service.retry(page.db, me, job_id)
    return page.redirect(HERE, "Queued again.")


@router.post("/{job_id}/dismiss")
@administrators
def dismiss(page: Page, me: Me, job_id: JobId) -> Response:
    with page.on_refusal(lambda: queue_page(page, me)):
        service.dismiss(page.db, me, job_id)
    return page.redirect(HERE, "Dismissed.")
