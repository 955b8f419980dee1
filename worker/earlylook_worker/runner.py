"""Runs one job under a lease."""

import faulthandler
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from sqlalchemy.exc import OperationalError, SQLAlchemyError
from sqlalchemy.orm import Session

from earlylook.errors import EarlylookError
from earlylook_app.jobs import queue
from earlylook_app.jobs.catalogue import TASKS
from earlylook_app.jobs.tables import Job
from earlylook_app.jobs.task import Progress, Task
from earlylook_app.kit.errors import StorageFull, Unavailable
from earlylook_app.site import Site

MAX_ATTEMPTS = 4
WAIT_FOR_SPACE = timedelta(minutes=1)
WAIT_FOR_SERVICE = timedelta(seconds=3)

log = logging.getLogger(__name__)


def run_next(site: Site, lane: queue.Lane | None = None) -> bool:
    """Run the most urgent job. False if none is waiting."""
    lease = timedelta(seconds=site.settings.lease_seconds)
    with site.sessions.begin() as db:
        job = queue.claim(db, lease, lane)
    if job is None:
        return False
    task = TASKS[job.task]
    if job.strikes > MAX_ATTEMPTS:
        _fail(site, task, job, f"The analysis crashed or hung {MAX_ATTEMPTS} times on this input.")
        return True
    try:
        with _holding(site, task, job, lease) as progress:
            save = task.run(site, job, progress)
        with _ending(site, job) as db:
            if queue.end(db, job):
                save(db)
    except StorageFull:
        _excuse(site, job, WAIT_FOR_SPACE)
    except (Unavailable, OperationalError):
        log.warning("Job %s (%s) waits for the database or the store", job.id, job.task)
        _excuse(site, job, WAIT_FOR_SERVICE)
    except EarlylookError as refusal:
        _fail(site, task, job, str(refusal))
    except Exception as fault:
        log.exception("Job %s (%s) met a fault", job.id, job.task)
        if job.strikes < MAX_ATTEMPTS:
            with site.sessions.begin() as db:
                queue.retry_later(db, job, lease / 10 * job.strikes)
        else:
            _fail(site, task, job, f"The analysis met a fault ({type(fault).__name__}).")
    return True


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
        if job.priority >= queue.Priority.background:
            queue.keep_in_background(db)
        yield db


def _fail(site: Site, task: Task, job: Job, reason: str) -> None:
    with _ending(site, job) as db:
        if queue.end(db, job, reason) and task.failed:
            task.failed(db, job, reason)


@contextmanager
def _holding(site: Site, task: Task, job: Job, lease: timedelta) -> Iterator[Progress]:
    """Renew the lease while the job runs, and end the process if the job hangs."""
    finished = threading.Event()
    share = 0.0

    def report(done: float) -> None:
        nonlocal share
        share = done

    def watch_for_hang() -> None:
        # This timer runs outside the interpreter, so it fires even inside a stuck decoder.
        faulthandler.dump_traceback_later(task.silent_seconds, exit=True, file=2)

    def renew() -> None:
        seen = share
        while not finished.wait(min(1, lease.total_seconds() / 4)):
            if share != seen:
                seen = share
                watch_for_hang()
            try:
                with site.sessions.begin() as db:
                    queue.renew(db, job, lease, seen)
            except SQLAlchemyError:
                log.warning("Could not renew the lease on job %s", job.id)

    watch_for_hang()
    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield report
    finally:
        finished.set()
        renewer.join()
        faulthandler.cancel_dump_traceback_later()
