"""Tells a job that crashed or hung from one whose worker was killed or lost its power.

Only the former leaves last words: `faulthandler` writes them to a note as the process dies, and
the next worker on this machine holds them against the job.
"""

import faulthandler
import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from earlylook_app.jobs import queue
from earlylook_app.jobs.tables import Job
from earlylook_app.site import Site

KEEP_BLANK_SECONDS = 24 * 3600
log = logging.getLogger(__name__)


def _folder(site: Site) -> Path:
    return site.settings.data / "crashes"


@contextmanager
def witnessed(site: Site, job: Job, silent_seconds: float) -> Iterator[Callable[[], None]]:
    """Ends the process unless what this yields is called at least every `silent_seconds`."""
    with ExitStack() as stack:
        note: TextIO | int = 2
        # Without a note, a crash counts as a lost worker.
        with suppress(OSError):
            _folder(site).mkdir(exist_ok=True)
            path = _folder(site) / f"{job.id}-{job.attempts}"
            stack.callback(path.unlink, missing_ok=True)
            note = stack.enter_context(path.open("w"))

        def still_alive() -> None:
            # This timer runs outside the interpreter, so it fires even inside a stuck decoder.
            faulthandler.dump_traceback_later(silent_seconds, exit=True, file=note)

        faulthandler.enable(note)
        stack.callback(faulthandler.enable, sys.__stderr__ or 2)
        stack.callback(faulthandler.cancel_dump_traceback_later)
        still_alive()
        yield still_alive


def hold_against_jobs(site: Site) -> None:
    for path in _folder(site).glob("[0-9]*-[0-9]*"):
        # Other workers are reading and removing the same notes.
        with suppress(FileNotFoundError):
            if last_words := path.read_text(errors="replace"):
                job_id, attempt = map(int, path.name.split("-"))
                with site.sessions.begin() as db:
                    queue.note_crash(db, job_id, attempt)
                    path.unlink()  # Only the worker that succeeds here commits.
                log.error("Job %s ended its worker:\n%s", job_id, last_words)
            elif path.stat().st_mtime < time.time() - KEEP_BLANK_SECONDS:
                path.unlink()
