"""Redis flushed or down, and PostgreSQL or the store restarted, while families send."""

import signal
import sqlite3
import time
from contextlib import closing, contextmanager

import redis

from bench.faults import client
from earlylook_app.jobs.tables import Job, JobState
from earlylook_app.kit.connection import sqlite_file
from tests.site import wait_until

RIG = {"real_store": True}


@contextmanager
def _stopped(service, how=None):
    service.stop(how)
    try:
        yield
    finally:
        service.start()


@contextmanager
def _locked(site):
    """The laptop stack has no servers to restart, but another program may hold its file."""
    with closing(sqlite3.connect(sqlite_file(site.settings), timeout=60)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


def _without_redis(rig):
    with redis.Redis.from_url(rig.network.redis.url) as own:
        for _ in range(20):
            own.flushall()
            time.sleep(0.05)
    with _stopped(rig.network.redis, signal.SIGKILL):
        began = time.monotonic()
        client.require_whole(rig, *client.send_screening(rig.insistent))
        return f"{time.monotonic() - began:.0f} s"


def _outages(rig):
    if not (network := rig.network):
        return {"SQLite locked": lambda: _locked(rig.site)}
    return {
        "PostgreSQL stopped": lambda: _stopped(network.postgres),
        # Its immediate shutdown, after which it recovers as from a crash.
        "PostgreSQL crashed": lambda: _stopped(network.postgres, signal.SIGQUIT),
        f"{type(network.s3).__name__} down": network.s3.down,
    }


def run(rig, rng, quick):
    found, outages = {}, _outages(rig)
    earlier = max((job.id for job in rig.jobs()), default=0)
    # The longest outlasts leases, every retry of a fault, and SQLite's wait for a lock.
    lengths = [1] if quick else [1, 5, 40]

    def jobs_done():
        return len(rig.jobs(Job.state == JobState.done))

    with client.steady_traffic(rig, families=1 if quick else 3) as sent:
        if rig.network:
            found["a whole screening with Redis flushed, then down"] = _without_redis(rig)
        for name, outage in outages.items():
            waits = []
            for seconds in lengths:
                wait_until(lambda: rig.jobs(Job.state == JobState.running))
                time.sleep(rng.uniform(0, 0.2))
                with outage():
                    time.sleep(seconds)
                back, before = time.monotonic(), jobs_done()
                wait_until(lambda before=before: jobs_done() > before)
                waits.append(time.monotonic() - back)
            found[f"{name} for {lengths} s"] = f"jobs went on within {max(waits):.1f} s"
    assert [job.error for job in rig.jobs(Job.id > earlier) if job.error] == []
    assert all(command.alive() for command in rig.commands)
    return found | {
        "screenings, each whole and equal": len(sent),
        "requests that had to be repeated": dict(rig.insistent.obstacles),
    }
