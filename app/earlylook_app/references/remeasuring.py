"""Bringing results up to the reference in use, from stored tracks, a batch at a time.

A screening stays `done` throughout, and shows its old result until the new one replaces it.
"""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

from sqlalchemy import ColumnElement, Select, func, select, update
from sqlalchemy.orm import Session, selectinload

from earlylook_app.cohorts.members import tracked_takes
from earlylook_app.cohorts.visits import settled
from earlylook_app.jobs.queue import Priority
from earlylook_app.kit.database import changed
from earlylook_app.mchat.covariates import mchat_covariates
from earlylook_app.recordings.files import StoredTracks
from earlylook_app.references import service
from earlylook_app.references.tables import Activation, StoredReference
from earlylook_app.results.service import compute
from earlylook_app.results.tables import Result
from earlylook_app.screenings.service import remeasure
from earlylook_app.screenings.tables import Screening
from earlylook_app.site import Site

BATCH = 100
"""A second or two of work, which is the longest that a live screening waits."""

log = logging.getLogger(__name__)


def behind(db: Session, clinic_id: UUID, study: str) -> ColumnElement[bool]:
    """For a query over results. Another clinic's are behind if it has a reference of its own."""
    now = service.current(db, clinic_id, study)
    if now is None:
        return Result.reference_id.is_not(None)
    return Result.reference_id.is_distinct_from(now.stored_id) | (Result.created_at < now.at)


def _waiting(db: Session, clinic_id: UUID, study: str) -> Select[Screening]:
    own = select(Screening).filter_by(clinic_id=clinic_id, study=study, signed_at=None)
    return own.join(Result).where(
        Screening.erase_at.is_(None), settled(), behind(db, clinic_id, study)
    )


def count_waiting(db: Session, clinic_id: UUID, study: str) -> int:
    count = _waiting(db, clinic_id, study).with_only_columns(func.count(Screening.id))
    return db.scalar(count) or 0


def measure(
    site: Site, db: Session, screenings: Sequence[Screening], stored: StoredReference | None
) -> list[Result]:
    """New results, which are not stored."""
    if not screenings:
        return []
    ids = [screening.id for screening in screenings]
    recordings, mchats = tracked_takes(db, ids), mchat_covariates(db, ids)
    # The threads share no session, so all that they read is loaded here.
    _ = stored and stored.scoring_model, [screening.participant for screening in screenings]

    def one(screening: Screening) -> Result:
        tracks = StoredTracks(site, recordings[screening.id])
        return compute(screening, tracks, stored, mchats.get(screening.id))

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(one, screenings))


def next_batch(site: Site) -> Callable[[Session], None] | None:
    """Measures some outdated screenings and returns what stores them. None when none is left."""
    with site.sessions() as db:
        for clinic_id, study in db.execute(
            select(Activation.clinic_id, Activation.study).distinct()
        ).all():
            newest_first = _waiting(db, clinic_id, study).order_by(Screening.created_at.desc())
            some = newest_first.options(selectinload(Screening.participant)).limit(BATCH)
            if screenings := db.scalars(some).all():
                return _measured(site, db, screenings)
    return None


def _measured(
    site: Site, db: Session, screenings: Sequence[Screening]
) -> Callable[[Session], None]:
    clinic_id, study = screenings[0].clinic_id, screenings[0].study
    activation = db.scalars(service.activations(clinic_id, study).limit(1)).one()
    results, broken = [], []
    try:
        results = measure(site, db, screenings, activation.stored)
    except Exception:
        log.exception("A batch could not be remeasured")
        broken = [screening.id for screening in screenings]

    def save(db: Session) -> None:
        # Taken singly, the one at fault gets its own error and holds up no other.
        for screening in db.scalars(select(Screening).where(Screening.id.in_(broken))).all():
            remeasure(db, screening, Priority.background)
        if db.scalars(service.activations(clinic_id, study).limit(1)).one().id != activation.id:
            return
        for result in results:
            same = update(Screening).filter_by(
                id=result.screening_id, revision=result.revision, signed_at=None
            )
            result.revision += 1
            if changed(db, same.values(revision=result.revision)):
                db.merge(result)

    return save


def catch_up(site: Site) -> None:
    """All of it now, for a command or a notebook that has no worker beside it."""
    while save := next_batch(site):
        with site.sessions.begin() as db:
            save(db)
