"""Queues housekeeping when it is due, and wakes workers for jobs that no message announced."""

import logging
import threading
import time

from sqlalchemy.exc import OperationalError

from earlylook_app.jobs import queue
from earlylook_app.monitoring.heartbeats import SCHEDULER, Heart
from earlylook_app.site import Site

SWEEP_SECONDS = 2
HOUSEKEEPING_SECONDS = 60
log = logging.getLogger(__name__)


def queue_housekeeping(site: Site) -> None:
    from earlylook_app.jobs.catalogue import TASKS

    with site.sessions.begin() as db:
        for task in TASKS.values():
            if task.every:
                queue.enqueue_if_due(db, task.name, task.every)


def sweep(site: Site) -> None:
    """Covers lost messages, lapsed leases and retries whose time has come."""
    with site.sessions.begin() as db:
        for lane in queue.Lane:
            waiting, running = queue.backlog(db, lane)
            # Messages would only pile up behind busy workers, which come back for more anyway.
            queue.announce(db, lane, min(waiting, 1) if running else waiting)


def keep_schedule(site: Site, stopping: threading.Event) -> None:
    due, heart = 0.0, Heart(site, SCHEDULER)
    while not stopping.is_set():
        try:
            if time.monotonic() >= due:
                queue_housekeeping(site)
                due = time.monotonic() + HOUSEKEEPING_SECONDS
            if site.settings.redis_url:
                sweep(site)
            heart.beat()
        except OperationalError:
            log.warning("The database does not answer.")
        stopping.wait(SWEEP_SECONDS)
