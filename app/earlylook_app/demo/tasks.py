from collections.abc import Callable

from sqlalchemy.orm import Session

from earlylook.studies import get_study
from earlylook_app.demo import cohort, filling, stages
from earlylook_app.jobs.tables import Job
from earlylook_app.jobs.task import Progress, Save, Task, never
from earlylook_app.site import Site


def _fill(site: Site, job: Job, progress: Progress) -> Save:
    key, *rest = job.arguments["parts"]
    with site.sessions() as db:
        caller = filling.simulation(db)
    if key == filling.STAGES:
        store: Callable[[Session], object] = stages.add_stages(site, caller, progress)
    else:
        study = get_study(key)
        store = cohort.simulate(site, caller, study, study.simulate(cohort.SEED), progress)

    def save(db: Session) -> None:
        store(db)
        filling.queue_parts(db, rest)

    return save


def _go_on(db: Session, job: Job, reason: str) -> None:
    filling.queue_parts(db, job.arguments["parts"][1:])


TASKS = (
    Task(
        filling.FILL,
        _fill,
        _go_on,
        silent_seconds=3600,
        check_retry=never("The demo went on without it."),
    ),
)
