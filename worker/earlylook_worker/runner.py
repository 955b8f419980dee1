"""Runs one job under a lease."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from sqlalchemy.exc import OperationalError, SQLAlchemyError
from sqlalchemy.orm import Session

from earlylook.errors import EarlylookError
from earlylook_app.jobs import queue
from earlylook_app.jobs.catalogue import TASKS, UNKNOWN_TASK
from earlylook_app.jobs.queue import MAX_ATTEMPTS
from earlylook_app.jobs.tables import Job
from earlylook_app.jobs.task import Progress, Task
from earlylook_app.kit.errors import StorageFull
from earlylook_app.kit.logs import kind_of
from earlylook_app.kit.outages import outage_behind
from earlylook_app.site import Site
from earlylook_worker import crashes
from earlylook_worker.reporting import reported

MAX_FAULTS = 3
WAIT_FOR_SERVICE = timedelta(seconds=3)

log = logging.getLogger(__name__)


def run_next(site: Site, lane: queue.Lane | None = None) -> bool:
    """Run the most urgent job. False if none is waiting."""
    lease = timedelta(seconds=site.settings.lease_seconds)
    crashes.hold_against_jobs(site)
    with site.sessions.begin() as db:
        job = queue.claim(db, lease, lane)
    if job is None:
        return False
    with reported(site, job):
        _attempt(site, job, lease)
    return True


def _attempt(site: Site, job: Job, lease: timedelta) -> None:
    if (task := TASKS.get(job.task)) is None:
        with _ending(site, job) as db:
            queue.end(db, job, UNKNOWN_TASK, "UnknownTask")
        return
    if reason := _why_hopeless(job):
        _fail(site, task, job, reason)
        return
    try:
        with _holding(site, task, job, lease) as progress:
            save = task.run(site, job, progress)
        with _ending(site, job) as db:
            if queue.end(db, job):
                save(db)
    except Exception as error:
        if outage := outage_behind(error):
            log.warning("Job %s (%s) waits: %s", job.id, job.task, outage)
            _excuse(site, job, lease if isinstance(outage, StorageFull) else WAIT_FOR_SERVICE)
        elif isinstance(error, EarlylookError):
            _fail(site, task, job, str(error))
        else:
            log.exception("Job %s (%s) met a fault", job.id, job.task)
            _blame(site, task, job, error, lease / 10 * (job.faults + 1))


def _why_hopeless(job: Job) -> str | None:
    if job.faults >= MAX_FAULTS:
        return f"The analysis crashed or hung {MAX_FAULTS} times on this input."
    if job.strikes > MAX_ATTEMPTS:
        return f"The analysis was cut off {MAX_ATTEMPTS} times. It may have run out of memory."
    return None


def _blame(site: Site, task: Task, job: Job, fault: Exception, delay: timedelta) -> None:
    if job.faults + 1 < MAX_FAULTS:
        with site.sessions.begin() as db:
            queue.retry_later(db, job, delay)
    elif isinstance(fault, FileNotFoundError):
        _fail(site, task, job, "A stored file is missing. Restore it from a backup.")
    else:
        _fail(site, task, job, f"The analysis met a fault ({type(fault).__name__}).")


def _excuse(site: Site, job: Job, delay: timedelta) -> None:
    """Outlasts an outage of the database, or the lapsed lease would count against the job."""
    while True:
        with suppress(OperationalError):
            with site.sessions.begin() as db:
                queue.retry_later(db, job, delay, blameless=True)
            return
        time.sleep(1)


@contextmanager
def _ending(site: Site, job: Job) -> Iterator[Session]:
    with site.sessions.begin() as db:
        if queue.lane_of(job.priority) is queue.Lane.background:
            queue.keep_in_background(db)
        yield db


def _fail(site: Site, task: Task, job: Job, reason: str) -> None:
    cause = kind_of(error) if (error := sys.exception()) else "Crashed"
    with _ending(site, job) as db:
        if queue.end(db, job, reason, cause) and task.failed:
            task.failed(db, job, reason)


@contextmanager
def _holding(site: Site, task: Task, job: Job, lease: timedelta) -> Iterator[Progress]:
    """Renew the lease while the job runs, and end the process if the job hangs."""
    finished = threading.Event()
    share = 0.0

    def report(done: float) -> None:
        nonlocal share
        share = done

    def renew(still_alive: Callable[[], None]) -> None:
        seen = share
        while not finished.wait(min(1, lease.total_seconds() / 4)):
            if share != seen:
                seen = share
                still_alive()
            try:
                with site.sessions.begin() as db:
                    queue.renew(db, job, lease, seen)
            except SQLAlchemyError:
                log.warning("Could not renew the lease on job %s", job.id)

    with crashes.witnessed(site, job, task.silent_seconds or site.settings.hang_seconds) as alive:
        renewer = threading.Thread(target=renew, args=(alive,), daemon=True)
        renewer.start()
        try:
            yield report
        finally:
            finished.set()
            renewer.join()
