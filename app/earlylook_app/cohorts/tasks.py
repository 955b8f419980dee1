from sqlalchemy.orm import Session

from earlylook_app.cohorts import retracking
from earlylook_app.jobs.queue import Priority
from earlylook_app.jobs.tables import Job
from earlylook_app.jobs.task import Progress, Save, Task
from earlylook_app.recordings.takes import queue_tracking
from earlylook_app.screenings.tables import Screening
from earlylook_app.site import Site


def _track_again(site: Site, job: Job, progress: Progress) -> Save:
    def save(db: Session) -> None:
        for take in retracking.older_takes(db, Screening.id == job.subject_id):
            queue_tracking(db, take, Priority.background)

    return save


TASKS = (Task(retracking.TRACK_AGAIN, _track_again),)
