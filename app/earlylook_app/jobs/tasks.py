from datetime import timedelta

from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from earlylook_app.jobs.discarding import DISCARD
from earlylook_app.jobs.overview import OVERTAKEN, UNCLEARED
from earlylook_app.jobs.tables import Job, JobState
from earlylook_app.jobs.task import Progress, Save, Task, save_nothing
from earlylook_app.kit.clock import now
from earlylook_app.site import Site

KEEP_DONE = timedelta(days=7)


def _prune(site: Site, job: Job, progress: Progress) -> Save:
    def save(db: Session) -> None:
        # Before the jobs that overtook them go.
        db.execute(update(Job).where(*UNCLEARED, OVERTAKEN).values(cleared_at=now()))
        db.execute(delete(Job).where(Job.state == JobState.done, Job.ended_at < now() - KEEP_DONE))

    return save


def _discard(site: Site, job: Job, progress: Progress) -> Save:
    site.store.delete_under(job.arguments["folder"])
    return save_nothing


TASKS = (
    Task(DISCARD, _discard),
    Task("prune_jobs", _prune, every=timedelta(days=1)),
)
