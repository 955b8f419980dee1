"""python -m bench.faults [NAME] [--stack laptop|network] [--seed N] [--forked]"""

import argparse
import random
import signal
import sys
import time
from importlib import import_module

from bench.faults.rig import running_rig
from tests.stack import STACKS

FAULTS = ("limits", "playlists", "decoder", "chunks", "disk", "outages", "kills")


def main():
    parser = argparse.ArgumentParser(description="Ends with an error if a promise is broken.")
    parser.add_argument("name", nargs="?", choices=FAULTS, help="All, if left out.")
    parser.add_argument("--stack", choices=STACKS, help="Both, if left out.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true", help="As in the tests.")
    parser.add_argument("--forked", action="store_true", help="Skip each start's imports.")
    chosen = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # So that the servers are stopped.
    for name in [chosen.name] if chosen.name else FAULTS:
        fault = import_module(f"bench.faults.{name}")
        for stack in [chosen.stack] if chosen.stack else STACKS:
            with running_rig(stack, forked=chosen.forked, **getattr(fault, "RIG", {})) as rig:
                began = time.monotonic()
                found = fault.run(rig, random.Random(chosen.seed), chosen.quick)
            print(f"{name} on {stack}, seed {chosen.seed}: held ({time.monotonic() - began:.0f} s)")
            for what, figure in found.items():
                print(f"  {what}: {figure}", flush=True)


if __name__ == "__main__":
    main()
