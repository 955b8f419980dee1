"""How a worker waits for jobs: by polling the table, or for Celery to wake it."""

import logging
import os
import threading
import time

from sqlalchemy.exc import OperationalError

from earlylook_app.jobs.queue import Lane
from earlylook_app.site import Site
from earlylook_worker.reporting import looked_for_work
from earlylook_worker.runner import run_next

POLL_SECONDS = 0.1
SAFETY_POLL_SECONDS = 5
log = logging.getLogger(__name__)


def _empty_the_lane(site: Site, lane: Lane) -> bool:
    """Whether there was any work."""
    worked = False
    try:
        while run_next(site, lane):
            worked = True
        looked_for_work()
    except OperationalError:
        log.warning("The database does not answer.")
        time.sleep(1)
    return worked


def poll(site: Site, lane: Lane, idle_seconds: float) -> None:
    """Returns once there has been no work for `idle_seconds`."""
    busy_at = time.monotonic()
    while time.monotonic() - busy_at < idle_seconds:
        if _empty_the_lane(site, lane):
            busy_at = time.monotonic()
        time.sleep(POLL_SECONDS)


def listen(site: Site, lane: Lane) -> None:
    """A Celery worker. It also looks by itself now and then, so work goes on without Redis."""
    from celery.signals import setup_logging

    from earlylook_app.jobs.waking import WAKE, celery_for

    # With a receiver, Celery leaves the logs as they are.
    setup_logging.connect(lambda **_: None, weak=False)
    app, woken, idle = celery_for(site.settings, site.id), threading.Event(), threading.Event()

    @app.task(name=WAKE)
    def wake() -> None:
        idle.clear()
        woken.set()
        # Meanwhile this worker takes no more messages, which leaves them to idle ones.
        idle.wait()

    def work() -> None:
        try:
            while True:
                woken.clear()
                _empty_the_lane(site, lane)
                idle.set()
                woken.wait(SAFETY_POLL_SECONDS)
        except BaseException:
            log.exception("The worker met a fault")
            os._exit(1)  # Its supervisor starts another.

    threading.Thread(target=work, daemon=True).start()
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", "--pool=solo", "--concurrency=1", f"--queues={lane}", *alone])
