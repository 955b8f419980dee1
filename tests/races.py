"""Two transactions that overlap in a set order, which PostgreSQL allows and SQLite does not."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import update

from earlylook_app.jobs import queue
from earlylook_app.jobs.catalogue import TASKS
from earlylook_app.jobs.tables import Job


def unsaved_job(site):
    """Runs the next job, and returns what would store its result."""
    with site.sessions.begin() as db:
        job = queue.claim(db, timedelta(minutes=5))
    return TASKS[job.task].run(site, job, lambda share: None)


@contextmanager
def another_worker(site, save):
    """Yields a function that starts `save`, and lets it get as far as the locks allow."""

    def end_the_job():
        with site.sessions.begin() as db:
            db.execute(update(Job).values(progress=1))  # Marking a job done takes SQLite's lock.
            save(db)

    started = []

    def start():
        started.append(pool.submit(end_the_job))
        wait(started, timeout=1)

    with ThreadPoolExecutor(1) as pool:
        yield start
        started[0].result()
