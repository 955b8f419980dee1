"""How workers scale with their number, and what many jobs do to their memory."""

import time

import httpx
import psutil
from sqlalchemy import func, select, update

from bench.load.footage import filmed
from earlylook_app.jobs.queue import UNFINISHED
from earlylook_app.jobs.supervisor import supervised_workers
from earlylook_app.jobs.tables import Job, JobState
from earlylook_app.recordings import takes
from earlylook_app.recordings.tables import Recording
from tests import site as sites

WARM_UP_SECONDS = 15


def count(site, *which):
    with site.sessions() as db:
        return db.scalar(select(func.count()).select_from(Job).where(*which))


def track_all(site):
    """Seconds until every recording is tracked again and its screening measured."""
    start = time.perf_counter()
    with site.sessions.begin() as db:
        for recording in db.scalars(select(Recording)):
            takes.queue_tracking(db, recording)
    while count(site, Job.state.in_(UNFINISHED)):
        time.sleep(0.25)
    assert not count(site, Job.state == JobState.failed)
    return time.perf_counter() - start


def measure_scaling(folder, settings, recordings=12, seconds=30):
    video = filmed(folder, seconds)
    site = sites.make_site(folder, {"bubbles": seconds}, **settings)
    client = sites.client_for(site, sites.add_user(site, sites.add_clinic(site)))
    for _ in range(recordings):
        sites.upload(client, sites.start_screening(client), "bubbles", video)
    with site.sessions.begin() as db:
        db.execute(update(Job).values(state=JobState.done))
    took, quiet = {}, settings | {"log_level": "warning"}
    for workers in (1, 2):
        with supervised_workers(sites.make_site(folder, None, workers=workers, **quiet)):
            time.sleep(WARM_UP_SECONDS)
            took[workers] = track_all(site)
        speed = recordings * seconds / took[workers]
        print(f"{workers} at work: {took[workers]:.1f} s, or {speed:.1f} s of video a second")
    print(f"Two workers are {took[1] / took[2]:.2f} times as fast as one.")


def measure_memory(folder, settings, jobs=500):
    video = filmed(folder, 3)
    site = sites.make_site(folder, {"bubbles": 3}, **settings)
    headers = sites.bearer(site, sites.add_user(site, sites.add_clinic(site)))
    with (
        sites.serving(folder, lease_seconds=20, **settings) as server,
        httpx.Client(base_url=server.url, headers=headers, timeout=120) as client,
    ):
        web = psutil.Process(server.process.pid)
        worker = next(child for child in web.children() if "urgent" in child.cmdline())
        for mark in range(jobs // 5, jobs + 1, jobs // 5):
            while (done := count(site, Job.state == JobState.done)) < mark:
                screening = sites.start_screening(client)
                sites.upload(client, screening, "bubbles", video)
                sites.wait_until(lambda: not count(site, Job.state.in_(UNFINISHED)))
                client.get(screening).raise_for_status()
            # Less the pages of libraries, which the kernel may drop, and so hide a leak.
            used = [process.memory_info() for process in (worker, web)]
            held = [(memory.rss - memory.shared) / 1e6 for memory in used]
            print(f"After {done} jobs: worker {held[0]:.0f} MB, web {held[1]:.0f} MB", flush=True)
