"""The parts of `serve`, each as a command of its own, to run on as many machines as needed."""

import signal
import threading
from pathlib import Path
from typing import Annotated

import typer

from earlylook_app.commands.options import Data, open_site
from earlylook_app.commands.serve import Port, greeting

FOLDER = Path("earlylook-data")


def _stop_signal() -> threading.Event:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    return stopping


def migrate(data: Data = FOLDER) -> None:
    """Make or upgrade the site's tables, and end."""
    site = open_site(data)
    print(greeting(site, str(site.settings.public_url or "http://127.0.0.1:8000").rstrip("/")))


def web(
    data: Data = FOLDER,
    port: Port = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    processes: Annotated[int, typer.Option(min=1, help="At most one for each core.")] = 1,
) -> None:
    """Serve the pages and the API, and run no jobs."""
    from earlylook_app.web.server import Server

    Server(host, port).run_web_alone(open_site(data), processes)


def worker(data: Data = FOLDER) -> None:
    """Run jobs, in EARLYLOOK_WORKERS processes for live screenings and as many for the rest."""
    from earlylook_app.jobs.queue import Lane
    from earlylook_app.jobs.supervisor import supervised_workers

    with supervised_workers(open_site(data), resident=tuple(Lane)):
        _stop_signal().wait()


def scheduler(data: Data = FOLDER) -> None:
    """Queue erasure and other housekeeping, and wake workers for jobs that were overlooked."""
    from earlylook_app.jobs.scheduler import keep_schedule

    keep_schedule(open_site(data), _stop_signal())
