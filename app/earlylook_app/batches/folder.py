"""A batch from a folder on this machine, for the command line and Python."""

import base64
import hashlib
import time
from contextlib import suppress
from pathlib import Path
from uuid import UUID

from earlylook.progress import Progress, counted, silent
from earlylook.sheets.reader import USUAL, content_of
from earlylook_app.accounts.caller import Caller
from earlylook_app.batches import files, report, service
from earlylook_app.batches.plan import Offer
from earlylook_app.jobs.supervisor import supervised_workers
from earlylook_app.kit.errors import Conflict
from earlylook_app.recordings import upload
from earlylook_app.site import Site


def offer_of(folder: Path, manifest: Path | None = None, **options: object) -> Offer:
    """`options` are the other fields of `Offer`."""
    found = files.in_folder(folder).items()
    listed = [files.describe(name, path) for name, path in found if path != manifest]
    content = manifest and base64.b64encode(content_of(manifest, USUAL))
    return Offer.model_validate({"files": listed, "manifest": content} | options)


def send(
    site: Site, caller: Caller, folder: Path, offer: Offer, progress: Progress = silent
) -> UUID:
    """Copy the files into the site, encrypted, through the same calls as a browser's upload."""
    with site.sessions.begin() as db:
        started = service.start(site, db, caller, offer)
    paths = files.in_folder(folder)
    for each in counted(started.uploads, len(started.uploads), progress):
        # One file that vanishes or changes stays "not sent", and the others go on.
        with site.sessions() as db, suppress(OSError, KeyError, Conflict):
            take = service.recording_of(db, service.get(db, caller, started.id), each.recording_id)
            with paths[each.path].open("rb") as file:
                for number, chunk in enumerate(iter(lambda: file.read(service.CHUNK_BYTES), b"")):
                    upload.add_chunk(
                        site, db, take, number, hashlib.sha256(chunk).hexdigest(), chunk
                    )
                    db.commit()
            service.complete(db, caller, take)
            db.commit()
    return started.id


def finish(
    site: Site, caller: Caller, batch_id: UUID, progress: Progress = silent
) -> report.Report:
    """Wait for the batch, running it here as far as no server's workers do."""
    with supervised_workers(site, resident=()):
        while True:
            began = time.monotonic()
            with site.sessions() as db:
                standing = report.of_batch(db, service.get(db, caller, batch_id))
            progress(standing.progress)
            if "waiting" not in standing.counts:
                return standing
            # Looking at a large batch must not take the cores from it.
            time.sleep(0.3 + 20 * (time.monotonic() - began))
