"""Counters that are right over any number of processes and machines.

A process counts in memory, and every few seconds adds what it has to a table. So any web process
can answer a scrape for the whole site, workers need no port, and a restart resets nothing.
"""

import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy.exc import SQLAlchemyError

from earlylook_app.kit.database import upsert_into
from earlylook_app.monitoring.tables import Total
from earlylook_app.site import Site

SAVE_SECONDS = 5
SUM = "sum"
_lock = threading.Lock()
_unsaved: defaultdict[tuple[str, ...], float] = defaultdict(float)


def _add(series: tuple[str, ...], amount: float) -> None:
    with _lock:
        _unsaved[series] += amount


@dataclass(frozen=True)
class Counter:
    name: str
    meaning: str
    labels: tuple[str, ...]

    def add(self, *labels: str, amount: float = 1) -> None:
        """Labels come from a fixed set, never from a request, and hold no spaces."""
        _add((self.name, *labels), amount)


@dataclass(frozen=True)
class Histogram:
    name: str
    meaning: str
    labels: tuple[str, ...]
    bounds: tuple[str, ...]

    def observe(self, value: float, *labels: str) -> None:
        bound = self.bounds[bisect_left(self.bounds, value, key=float)]
        _add((self.name, *labels, bound), 1)
        _add((self.name, *labels, SUM), value)


REQUESTS = Counter("requests", "Requests answered.", ("method", "route", "status"))
RECEIVED = Counter("received_bytes", "Bytes of request bodies.", ("route",))
JOBS = Counter("job_attempts", "Attempts at jobs, by how they ended.", ("task", "outcome"))
REQUEST_SECONDS = Histogram(
    "request_seconds",
    "From a request's headers to the end of its answer.",
    ("method", "route"),
    ("0.01", "0.025", "0.05", "0.1", "0.2", "0.5", "1.0", "2.5", "10.0", "+Inf"),
)
JOB_SECONDS = Histogram(
    "job_seconds",
    "How long an attempt at a job ran.",
    ("task",),
    ("0.1", "0.5", "1.0", "2.5", "5.0", "10.0", "20.0", "60.0", "300.0", "1800.0", "+Inf"),
)


def save(site: Site) -> None:
    """What cannot be saved now is kept for the next time."""
    with _lock:
        # In one order, so that two processes cannot deadlock.
        taken = sorted(_unsaved.items())
        _unsaved.clear()
    if not taken:
        return
    try:
        with site.sessions.begin() as db:
            insert = upsert_into(db, Total)
            add = {"value": Total.value + insert.excluded.value}
            db.connection().execute(
                insert.on_conflict_do_update(index_elements=[Total.series], set_=add),
                [{"series": " ".join(series), "value": value} for series, value in taken],
            )
    except SQLAlchemyError:
        for series, value in taken:
            _add(series, value)


@contextmanager
def saved_regularly(site: Site) -> Iterator[None]:
    stopping = threading.Event()

    def keep_saving() -> None:
        while not stopping.wait(SAVE_SECONDS):
            save(site)

    threading.Thread(target=keep_saving, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        save(site)
