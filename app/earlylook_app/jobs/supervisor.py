"""Keeps worker processes running: some always, for urgent jobs, and more while there is a backlog.

By the operating system's priorities, uploads and pages get the cores first, then urgent jobs.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy.exc import SQLAlchemyError

from earlylook_app.jobs.queue import Lane, backlog
from earlylook_app.kit.settings import Settings
from earlylook_app.site import Site

# No lower: a starved worker might be holding SQLite's write lock.
NICENESS = {Lane.urgent: 5, Lane.background: 10}
Worker = subprocess.Popen[bytes]


def _start(settings: Settings, lane: Lane, *, stay: bool) -> Worker:
    # Idle BLAS threads spin, and would slow the other workers.
    one_thread = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    worker = subprocess.Popen(
        [sys.executable, "-P", "-m", "earlylook_worker", lane, *["--stay"] * stay],
        env=os.environ | one_thread | settings.as_environment(),
        # The worker ends when this pipe closes, as it does however this process ends.
        stdin=subprocess.PIPE,
        # Out of reach of Ctrl+C. In a new session, Linux would ignore its niceness.
        process_group=0,
    )
    if hasattr(os, "setpriority"):
        own = os.getpriority(os.PRIO_PROCESS, 0)
        os.setpriority(os.PRIO_PROCESS, worker.pid, own + NICENESS[lane])
    return worker


@contextmanager
def supervised_workers(site: Site, resident: Collection[Lane] = (Lane.urgent,)) -> Iterator[None]:
    """Keep `settings.workers` in each resident lane.

    Background workers that are not resident start while there is a backlog, until that many
    background jobs run, here or elsewhere.
    """
    settings, stopping = site.settings, threading.Event()
    workers: dict[Lane, list[Worker]] = {lane: [] for lane in Lane}

    def top_up(lane: Lane, wanted: int) -> None:
        alive = workers[lane] = [worker for worker in workers[lane] if worker.poll() is None]
        missing = range(wanted - len(alive))
        alive.extend(_start(settings, lane, stay=lane in resident) for _ in missing)

    def look() -> None:
        for lane in resident:
            top_up(lane, settings.workers)
        if Lane.background not in resident:
            with suppress(SQLAlchemyError), site.sessions() as db:
                waiting, running = backlog(db, Lane.background)
                room = waiting and running < settings.workers
                top_up(Lane.background, min(waiting + running, settings.workers) if room else 0)

    def watch() -> None:
        while not stopping.wait(0.5):
            look()

    look()
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for worker in (*workers[Lane.urgent], *workers[Lane.background]):
            worker.kill()  # Its job is claimed again when the lease lapses.
            worker.wait()
