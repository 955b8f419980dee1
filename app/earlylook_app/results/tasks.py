from sqlalchemy import Update, update
from sqlalchemy.orm import Session

from earlylook_app.jobs.queue import priority_of
from earlylook_app.jobs.tables import Job
from earlylook_app.jobs.task import Progress, Save, Task, save_nothing
from earlylook_app.kit.database import changed
from earlylook_app.mchat.covariates import mchat_covariates
from earlylook_app.recordings import takes
from earlylook_app.recordings.files import StoredTracks
from earlylook_app.recordings.tables import RecordingState
from earlylook_app.references.service import active
from earlylook_app.results import service
from earlylook_app.screenings.service import MEASURE, remeasure, require_unsigned
from earlylook_app.screenings.tables import Screening, ScreeningState
from earlylook_app.site import Site


def _unless_outdated(job: Job) -> Update:
    """Each change to a screening queues its own job, and only the last one's result counts."""
    return update(Screening).where(
        Screening.id == job.subject_id, Screening.revision == job.arguments["revision"]
    )


def _measure(site: Site, job: Job, progress: Progress) -> Save:
    with site.sessions() as db:
        screening = db.get(Screening, job.subject_id)
        if screening is None or screening.revision != job.arguments["revision"]:
            return save_nothing
        recordings = takes.of_screening(db, screening)
        tracks = StoredTracks(site, takes.tracked(recordings))
        asked = mchat_covariates(db, [screening.id]).get(screening.id, {})
        stored = active(db, screening.clinic_id, screening.study)
        result = service.compute(screening, tracks, stored, asked)
    waiting = any(t.state is RecordingState.queued for t in takes.counting(recordings).values())
    state = ScreeningState.done if screening.finished_at and not waiting else Screening.state

    def save(db: Session) -> None:
        if changed(db, _unless_outdated(job).values(state=state)):
            db.merge(result)

    return save


def _measuring_failed(db: Session, job: Job, reason: str) -> None:
    finished = _unless_outdated(job).where(Screening.finished_at.is_not(None))
    db.execute(finished.values(state=ScreeningState.failed, error=reason))


def _check_retry(db: Session, job: Job) -> None:
    require_unsigned(db.get_one(Screening, job.subject_id))


def _retry(db: Session, job: Job) -> None:
    remeasure(db, db.get_one(Screening, job.subject_id), priority_of(job))


TASKS = (Task(MEASURE, _measure, _measuring_failed, check_retry=_check_retry, retry=_retry),)
