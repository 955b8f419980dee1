"""python -m bench.faults [NAME...] [--stack laptop|network] [--seed N] [--forked]"""

import argparse
import random
import signal
import sys
import time
import traceback
from importlib import import_module

from bench.faults.rig import running_rig
from tests.stack import STACKS

FAULTS = ("limits", "playlists", "decoder", "chunks", "disk", "outages", "kills")


def _holds(name, stack, chosen):
    fault, title = import_module(f"bench.faults.{name}"), f"{name} on {stack}, seed {chosen.seed}"
    try:
        with running_rig(stack, forked=chosen.forked, **getattr(fault, "RIG", {})) as rig:
            began = time.monotonic()
            found = fault.run(rig, random.Random(chosen.seed), chosen.quick)
    except Exception:
        print(f"{title}: BROKEN\n{traceback.format_exc(limit=8, chain=False)}", flush=True)
        return False
    print(f"{title}: held ({time.monotonic() - began:.0f} s)")
    for what, figure in found.items():
        print(f"  {what}: {figure}", flush=True)
    return True


def main():
    parser = argparse.ArgumentParser(description="Ends with an error if a promise is broken.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"Of {FAULTS}. All, if left out.")
    parser.add_argument("--stack", choices=STACKS, help="Both, if left out.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true", help="As in the tests.")
    parser.add_argument("--forked", action="store_true", help="Skip each start's imports.")
    chosen = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # So that the servers are stopped.
    if unknown := set(chosen.names) - set(FAULTS):
        parser.error(f"No such fault: {', '.join(unknown)}")
    stacks = [chosen.stack] if chosen.stack else STACKS
    held = [_holds(name, stack, chosen) for name in chosen.names or FAULTS for stack in stacks]
    sys.exit(not all(held))


if __name__ == "__main__":
    main()
