"""Times every feature at the usual size and at ten times that.

python -m bench.product [pages|API|commands|library]... [--cpu]

Requests go through the whole application in this process, without a socket.
"""

import argparse
import resource
import tempfile
import time
from collections import defaultdict
from itertools import chain
from pathlib import Path
from statistics import median

from bench.product import local_calls, site_calls, sites

SCREENINGS, SHEET_ROWS = 436, 500
REPEATS, ENOUGH_SECONDS = 5, 1
INTERFACES = ("pages", "API", "commands", "library")


def cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(call, clock):
    """The median of a few calls, or of fewer where they are slow."""
    times = []
    while len(times) < REPEATS and sum(times) < ENOUGH_SECONDS:
        start = clock()
        call()
        times.append(clock() - start)
    return median(times)


def calls(w, scale, out, wanted):
    rows = SHEET_ROWS * scale
    return chain(
        site_calls.reads(w) if {"pages", "API"} & wanted else (),
        site_calls.figures(w) if "pages" in wanted else (),
        local_calls.library(w, scale) if "library" in wanted else (),
        local_calls.commands(w, rows, out) if "commands" in wanted else (),
        site_calls.writes(w, rows, REPEATS) if "API" in wanted else (),
    )


def measure(wanted, clock):
    found = defaultdict(lambda: defaultdict(list))
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            w = sites.furnished(Path(folder, "site"))
            sites.grow(w.site, SCREENINGS * scale)
            sites.analyse(w)
            for interface, name, call in calls(w, scale, Path(folder), wanted):
                if interface in wanted:
                    found[interface][name].append(1000 * timed(call, clock))
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("interfaces", nargs="*", default=INTERFACES)
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    asked = parser.parse_args()
    clock = cpu_seconds if asked.cpu else time.perf_counter
    for interface, times in measure(set(asked.interfaces), clock).items():
        print(f"\n{SCREENINGS:8,} {10 * SCREENINGS:8,}  ratio  {interface}, in ms")
        for name, (usual, tenfold) in sorted(times.items(), key=lambda item: -item[1][1]):
            print(f"{usual:8,.0f} {tenfold:8,.0f} {tenfold / usual:6.1f}  {name}")
