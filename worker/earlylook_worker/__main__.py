"""A worker process, as its supervisor starts it: `python -m earlylook_worker LANE [--stay]`."""

import math
import os
import sys
import threading

from earlylook_app.jobs.queue import Lane
from earlylook_app.kit.logs import start_logging
from earlylook_app.kit.settings import Settings
from earlylook_app.monitoring import totals
from earlylook_app.site import Site
from earlylook_worker import waiting
from earlylook_worker.reporting import keep_beating

IDLE_SECONDS = 30
"""After this a worker that need not stay ends, which hands its memory back."""


def _end_with_the_supervisor() -> None:
    sys.stdin.buffer.raw.read()  # type: ignore[union-attr]
    os._exit(0)


def main() -> None:
    start_logging(settings := Settings(), "worker")
    threading.Thread(target=_end_with_the_supervisor, daemon=True).start()
    lane, stay = Lane(sys.argv[1]), "--stay" in sys.argv
    site = Site.open(settings)
    if lane is Lane.urgent:
        from earlylook_worker.warm_up import warm_up

        warm_up()
    keep_beating(site, lane)
    with totals.saved_regularly(site):
        if stay and site.settings.redis_url:
            waiting.listen(site, lane)
        else:
            waiting.poll(site, lane, math.inf if stay else IDLE_SECONDS)


if __name__ == "__main__":
    main()
