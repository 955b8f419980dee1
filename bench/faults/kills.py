"""`kill -9` of web and worker processes, during uploads and jobs."""

import sys
import time
from collections import Counter
from contextlib import suppress

import psutil
from sqlalchemy import func, select

from bench.faults.client import id_of, steady_traffic
from earlylook_app.jobs.tables import Job
from earlylook_app.results.tables import Result
from tests.site import wait_until

KILLS = 100


def _kill_one(rig, rng, victim):
    def attempts():
        with rig.site.sessions() as db:
            return db.scalar(select(func.sum(Job.attempts)))

    # Or most kills would meet a worker that is still starting.
    before = attempts()
    wait_until(lambda: attempts() > before, 600)
    time.sleep(rng.uniform(0, 0.5))
    if victim == "web":
        web = rng.choice(rig.webs)
        web.kill()
        web.start()
        web.wait_until_ready()
    else:
        with suppress(psutil.NoSuchProcess):
            wait_until(rig.workers)[0].kill()


def run(rig, rng, quick):
    victims = ["web", "worker"] * (1 if quick else KILLS // 2)
    rng.shuffle(victims)
    earlier = max((job.id for job in rig.jobs()), default=0)
    with steady_traffic(rig, families=1 if quick else 2) as sent:
        for number, victim in enumerate(victims, 1):
            print(f"kill {number}: {victim}", end="\r", file=sys.stderr)
            _kill_one(rig, rng, victim)
    jobs = rig.jobs(Job.id > earlier)
    assert [job.error for job in jobs if job.error] == []
    with rig.site.sessions() as db:
        theirs = Result.screening_id.in_([id_of(screening) for screening, _ in sent])
        assert db.scalar(select(func.count()).where(theirs)) == len(sent)
    return {
        "kills": dict(Counter(victims)),
        "screenings, each whole and equal": len(sent),
        "requests that had to be repeated": dict(rig.insistent.obstacles),
        "attempts cut off": sum(max(job.strikes - 1, 0) for job in jobs),
        "most for one job": max(job.strikes for job in jobs) - 1,
    }
