"""The whole installation's metrics, in Prometheus's text format."""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import accumulate

from prometheus_client import generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from earlylook_app.jobs import overview
from earlylook_app.jobs.tables import Job
from earlylook_app.kit.store import store_folder
from earlylook_app.monitoring import heartbeats, readiness, totals
from earlylook_app.monitoring.tables import Total
from earlylook_app.site import Site

Values = dict[tuple[str, ...], float]


def _counter(kind: totals.Counter, values: Values) -> Metric:
    family = CounterMetricFamily(f"earlylook_{kind.name}", kind.meaning, labels=kind.labels)
    for labels, value in values.items():
        family.add_metric(labels, value)
    return family


def _histogram(kind: totals.Histogram, values: Values) -> Metric:
    family = HistogramMetricFamily(f"earlylook_{kind.name}", kind.meaning, labels=kind.labels)
    for labels in sorted({series[:-1] for series in values}):
        counts = accumulate(values.get((*labels, bound), 0) for bound in kind.bounds)
        buckets = list(zip(kind.bounds, counts, strict=True))
        family.add_metric(labels, buckets, values.get((*labels, totals.SUM), 0))
    return family


def _totals(db: Session) -> Iterator[Metric]:
    stored: dict[str, Values] = defaultdict(dict)
    for series, value in db.execute(select(Total.series, Total.value)):
        name, *labels = series.split(" ")
        stored[name][tuple(labels)] = value
    for counter in (totals.REQUESTS, totals.RECEIVED, totals.JOBS):
        yield _counter(counter, stored[counter.name])
    for histogram in (totals.REQUEST_SECONDS, totals.JOB_SECONDS):
        yield _histogram(histogram, stored[histogram.name])


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"earlylook_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def _queue(db: Session) -> Iterator[Metric]:
    lanes = overview.lanes(db)
    for name, meaning, field in (
        ("jobs_waiting", "Jobs that wait for a worker.", "waiting"),
        ("jobs_running", "Jobs under a worker's lease.", "running"),
        ("oldest_waiting_job_seconds", "The age of the oldest waiting job.", "oldest_seconds"),
    ):
        yield _gauge(name, meaning, "lane", {one.lane: getattr(one, field) for one in lanes})
    by_task = overview.failed(None, select(Job.task, func.count())).group_by(Job.task)
    failed = {row[0]: row[1] for row in db.execute(by_task)}
    yield _gauge("jobs_failed", "Failed jobs that need attention.", "task", failed)
    alive, roles = heartbeats.alive(db), (*(one.lane for one in lanes), heartbeats.SCHEDULER)
    yield _gauge("processes", "Live workers and schedulers.", "role", {r: alive[r] for r in roles})


def _machine(site: Site) -> Iterator[Metric]:
    folders = {"data": site.settings.data}
    if not site.settings.s3_bucket:
        folders["store"] = store_folder(site.settings)
    free = {name: shutil.disk_usage(path).free for name, path in folders.items() if path.exists()}
    yield _gauge("disk_free_bytes", "As the answering process sees it.", "folder", free)
    yield _gauge("check_passes", "The checks of /readyz.", "check", readiness.recent(site).checks)


class _Scrape(Collector):
    def __init__(self, site: Site, db: Session) -> None:
        self._site, self._db = site, db

    def collect(self) -> Iterator[Metric]:
        yield from _totals(self._db)
        yield from _queue(self._db)
        yield from _machine(self._site)


def exposition(site: Site, db: Session) -> bytes:
    totals.save(site)
    return generate_latest(_Scrape(site, db))
