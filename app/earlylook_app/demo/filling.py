"""Fills a demo: the first study before it opens, and all the rest in the background."""

from collections.abc import Callable

from sqlalchemy import select
from sqlalchemy.orm import Session

from earlylook.progress import silent
from earlylook.studies import STUDIES
from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.tables import Role
from earlylook_app.clinics.tables import Clinic
from earlylook_app.cohorts.filter import first_study
from earlylook_app.demo import cohort
from earlylook_app.demo.clinic_day import add_clinic_day
from earlylook_app.jobs import queue
from earlylook_app.references.tables import StoredReference
from earlylook_app.site import Site

FILL = "fill_demo"
STAGES = "stages"


def simulation(db: Session) -> Caller:
    first = db.scalars(select(Clinic).order_by(Clinic.created_at).limit(1)).one()
    return Caller(first, "Simulation", Role.administrator)


def queue_parts(db: Session, parts: list[str]) -> None:
    """Each part queues the next, so that a worker is always left for a visitor's screening."""
    if parts:
        queue.enqueue(db, FILL, queue.NO_SUBJECT, queue.Priority.background, parts=parts)


def fill(site: Site, on_start: Callable[[], None]) -> None:
    """All or nothing, and only once."""
    with site.sessions() as db:
        if db.scalar(select(StoredReference.id).limit(1)):
            return
        caller = simulation(db)
    on_start()
    study = STUDIES[first_study()]
    save = cohort.simulate(site, caller, study, study.simulate(cohort.SEED), silent)
    with site.sessions.begin() as db:
        add_clinic_day(db, caller.clinic, save(db))
        queue_parts(db, [STAGES, *list(STUDIES)[1:]])
