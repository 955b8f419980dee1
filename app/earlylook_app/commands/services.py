"""The parts of `serve`, each as a command of its own, to run on as many machines as needed."""

import logging
import signal
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earlylook_app.commands.options import DATA, Data, open_existing_site, open_site, read_settings
from earlylook_app.commands.serve import Port, greeting

if TYPE_CHECKING:
    from earlylook_app.site import Site

log = logging.getLogger(__name__)


def _stop_signal() -> threading.Event:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    return stopping


def _start(data: Path, service: str) -> "Site":
    from earlylook_app.kit.logs import start_logging

    start_logging(read_settings(data), service)
    site = open_site(data)
    log.info("site opened")
    return site


def migrate(data: Data = DATA) -> None:
    """Make or upgrade the site's tables, and end."""
    from earlylook_app.accounts.invitations import is_founded

    with _start(data, "migrate").sessions() as db:
        # The link itself would stay in the log, for all who read it.
        if not is_founded(db):
            log.warning(
                "Nobody can sign in yet. For the first administrator's link, run "
                "`earlylook welcome`, or with Docker `docker compose exec web earlylook welcome`."
            )


def welcome(data: Data = DATA) -> None:
    """Print the site's address and, until there is an administrator, a link that makes one."""
    site = open_existing_site(data)
    print(greeting(site, str(site.settings.public_url or "http://127.0.0.1:8000").rstrip("/")))


def web(
    data: Data = DATA,
    port: Port = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    processes: Annotated[int, typer.Option(min=1, help="At most one for each core.")] = 1,
) -> None:
    """Serve the pages and the API, and run no jobs."""
    from earlylook_app.web.server import Server

    Server(host, port).run_web_alone(_start(data, "web"), processes)


def worker(data: Data = DATA) -> None:
    """Run jobs, in EARLYLOOK_WORKERS processes for live screenings and as many for the rest."""
    from earlylook_app.jobs.queue import Lane
    from earlylook_app.jobs.supervisor import supervised_workers

    with supervised_workers(_start(data, "worker"), resident=tuple(Lane)):
        _stop_signal().wait()


def scheduler(data: Data = DATA) -> None:
    """Queue erasure and other housekeeping, and wake workers for jobs that were overlooked."""
    from earlylook_app.jobs.scheduler import keep_schedule

    keep_schedule(_start(data, "scheduler"), _stop_signal())
