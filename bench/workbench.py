"""Times the researcher's tasks on a simulated site: python bench/workbench.py 436 4360.

Each runs in a new process through the site's own code, with its database and encrypted store.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path

from earlylook.progress import silent
from earlylook.studies import get_study
from earlylook_app.clinics.directory import at_command_line
from earlylook_app.cohorts.filter import Filter
from earlylook_app.commands.options import open_site
from earlylook_app.demo.cohort import simulate
from earlylook_app.workbench import Workbench

PAPER = 436
EVERYONE = Filter(study="complexity")
TASKS: dict[str, tuple[Callable[[Workbench, Path], object], tuple[int, int]]] = {
    "Analysis, with its files": (lambda site, out: site.analyse(EVERYONE, out=out), (15, 150)),
    "Reference, all remeasured": (lambda site, _: site.use(site.freeze(EVERYONE).id), (30, 300)),
    "Train and cross-validate": (lambda site, _: site.train(EVERYONE), (60, 600)),
    "Export without frames": (lambda site, out: site.export(EVERYONE, out), (2, 15)),
}


def fill(data: Path, participants: int, key: str = EVERYONE.study) -> None:
    site, study = open_site(data, create_as_demo=True), get_study(key)
    with site.sessions.begin() as db:
        caller = at_command_line(db)
    people = (m for seed in count(1) for m in study.simulate(seed))
    save = simulate(site, caller, study, islice(people, participants), silent)
    with site.sessions.begin() as db:
        save(db)


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def run(data: Path, participants: int, name: str) -> None:
    work, targets = TASKS[name]
    site = Workbench(data)
    with tempfile.TemporaryDirectory() as out:
        wall, cpu, idle = time.perf_counter(), time.process_time(), peak_mb()
        work(site, Path(out))
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(
        f"{participants:5}  {name:26} {wall:6.1f} s wall {cpu:6.1f} s CPU "
        f"(target {targets[participants > PAPER]} s), peak {peak_mb():.0f} MB from {idle:.0f}",
        flush=True,
    )


def apart(work: Callable[..., None], *arguments: object) -> None:
    process = multiprocessing.get_context("spawn").Process(target=work, args=arguments)
    process.start()
    process.join()
    if process.exitcode:
        sys.exit(1)


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or [str(PAPER)]):
        with tempfile.TemporaryDirectory() as folder:
            apart(fill, Path(folder) / "data", size)
            for task in reversed(TASKS):
                apart(run, Path(folder) / "data", size, task)
