"""`kill -9` of web and worker processes, during uploads and jobs."""

import time
from collections import Counter
from contextlib import suppress

import psutil
from sqlalchemy import func, select

from bench.faults.client import id_of, steady_traffic
from earlylook_app.jobs.tables import Job, JobState
from earlylook_app.kit.clock import now
from earlylook_app.results.tables import Result
from tests.site import wait_until

KILLS = 100


def _kill_one(rig, rng, victim):
    if victim != "web":
        wait_until(lambda: rig.jobs(Job.state == JobState.running, Job.not_before > now()), 600)
    time.sleep(rng.uniform(0, 0.8))
    if victim == "worker":
        with suppress(psutil.NoSuchProcess):
            rng.choice(wait_until(lambda: rig.workers("urgent"))).kill()
    else:
        command = rng.choice(rig.webs if victim == "web" else rig.others)
        command.kill()
        command.start()


def _wait_for_a_new_attempt(rig):
    """Or most kills would meet a worker that is still starting."""

    def attempts():
        with rig.site.sessions() as db:
            return db.scalar(select(func.sum(Job.attempts)))

    before = attempts()
    wait_until(lambda: attempts() > before or time.sleep(0.05), 600)


def run(rig, rng, quick):
    kinds = ["web", "worker"] * 4 + ["supervisor or scheduler"] * bool(rig.others)
    victims = ["web", "worker"] if quick else rng.choices(kinds, k=KILLS)
    earlier = max((job.id for job in rig.jobs()), default=0)
    with steady_traffic(rig, families=1 if quick else 3) as sent:
        for victim in victims:
            _wait_for_a_new_attempt(rig)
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
