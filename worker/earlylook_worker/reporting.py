"""What a worker tells of itself: a log line and counts for each job, and a heartbeat."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError
from structlog.contextvars import bound_contextvars

from earlylook_app.jobs.queue import Lane
from earlylook_app.jobs.tables import Job, JobState
from earlylook_app.monitoring import totals
from earlylook_app.monitoring.heartbeats import Heart
from earlylook_app.site import Site

_OUTCOMES = {JobState.done: "done", JobState.failed: "failed", JobState.queued: "postponed"}
log = logging.getLogger(__name__)
_in_job, _came_round = threading.Event(), threading.Event()


@contextmanager
def reported(site: Site, job: Job) -> Iterator[None]:
    began = time.monotonic()
    _in_job.set()
    with bound_contextvars(job=job.id, task=job.task, attempt=job.attempts):
        log.debug("job begun")
        try:
            yield
        finally:
            _in_job.clear()
            _came_round.set()
            seconds, (outcome, cause) = time.monotonic() - began, _ending(site, job)
            totals.JOBS.add(job.task, outcome)
            totals.JOB_SECONDS.observe(seconds, job.task)
            fields = {"outcome": outcome, "cause": cause, "seconds": round(seconds, 3)}
            level = logging.INFO if outcome == "done" else logging.WARNING
            log.log(level, "job", extra={"fields": fields})


def _ending(site: Site, job: Job) -> tuple[str, str | None]:
    """As it was committed. `lost` if the lease passed on, or the database is away."""
    with suppress(SQLAlchemyError), site.sessions() as db:
        own = select(Job.state, Job.cause).filter_by(id=job.id, attempts=job.attempts)
        if row := db.execute(own).first():
            return _OUTCOMES.get(row.state, "lost"), row.cause
    return "lost", None


def looked_for_work() -> None:
    _came_round.set()


def keep_beating(site: Site, lane: Lane) -> None:
    """Beats while the worker runs a job, whose hanging would end the process, or looks for one."""

    def beat() -> None:
        heart = Heart(site, lane)
        while True:
            if _in_job.is_set() or _came_round.wait(1):
                _came_round.clear()
                heart.beat()
                time.sleep(1)

    threading.Thread(target=beat, daemon=True).start()
