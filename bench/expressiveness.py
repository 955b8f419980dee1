"""The expressiveness study's speed, through a site's own code, database and encrypted store.

python -m bench.expressiveness [PEOPLE]
"""

import sys
import tempfile
import time
from pathlib import Path

from bench.workbench import apart, fill, peak_mb
from earlylook_app.cohorts.filter import Filter
from earlylook_app.workbench import Workbench

KEY = "expressiveness"


def analyse(data):
    site = Workbench(data)
    with tempfile.TemporaryDirectory() as out:
        wall, cpu = time.perf_counter(), time.process_time()
        site.analyse(Filter(study=KEY), out=Path(out))
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"Analysis, with its files: {cpu:.1f} s CPU, {wall:.1f} s wall, {peak_mb():.0f} MB")


def cohort(people="84"):
    """The targets are 15 s for 84 people, and 150 s and 1 GB for 840."""
    with tempfile.TemporaryDirectory() as folder:
        apart(fill, Path(folder, "data"), int(people), KEY)
        apart(analyse, Path(folder, "data"))


if __name__ == "__main__":
    cohort(*sys.argv[1:])
