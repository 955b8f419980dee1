"""Times imports, and a live screening beside a batch: python bench/imports.py"""

import runpy
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import psutil

from earlylook_app.batches import folder as local
from earlylook_app.clinics.directory import at_command_line
from earlylook_app.imports.options import Options
from earlylook_app.imports.service import import_participants
from earlylook_app.jobs.queue import Lane, backlog
from earlylook_app.jobs.supervisor import supervised_workers

# By its path, since an installed package may be called `tests` too.
sites = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "tests" / "site.py")))


def import_rows(site, count):
    rows = (f"{n:05},2023-01-{n % 28 + 1:02},F,TD,2024-11-01,{n % 20}" for n in range(count))
    sheet = "\n".join(["id,dob,sex,diagnosis,visit date,ados", *rows]).encode()
    began = time.process_time()
    with site.sessions.begin() as db:
        caller = at_command_line(db)
        import_participants(db, caller, sheet, Options(consented=True))
    return caller, time.process_time() - began


def live_seconds(client):
    """From the end of an upload until it is tracked."""
    take = sites.upload(client, sites.start_screening(client), "bubbles")
    began = time.monotonic()
    sites.wait_until(lambda: sites.ok(client.get(take))["state"] == "tracked")
    return time.monotonic() - began


def running(site):
    with site.sessions() as db:
        return backlog(db, Lane.background)[1]


def main(scratch):
    for count in (500, 5_000):
        site = sites.make_site(scratch / str(count), {"bubbles": 8}, workers=2)
        (caller, first), (_, again) = import_rows(site, count), import_rows(site, count)
        print(f"{count} rows: {first:.1f} s of CPU, {again:.1f} s when repeated", flush=True)

    (videos := scratch / "videos").mkdir()
    for n in range(60):
        (videos / f"{n:05}_bubbles.mp4").write_bytes(sites.SAMPLE.read_bytes() + bytes(8 * n))
    client = sites.client_for(site, sites.add_user(site, caller.clinic))
    with supervised_workers(site):
        live_seconds(client)
        for case in ("idle", "beside a batch"):
            if case != "idle":
                local.send(site, caller, videos, local.offer_of(videos))
                sites.wait_until(lambda: running(site) == 2)
            median = sorted(live_seconds(client) for _ in range(3))[1]
            workers = psutil.Process().children()
            memory = sum(worker.memory_full_info().pss for worker in workers) / 2**20
            print(f"Live, {case}: {median:.1f} s; {len(workers)} workers, {memory:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
