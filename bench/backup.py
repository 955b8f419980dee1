"""Times backup, restore, doctor, key rotation and the move, at a usual size and at ten times that.

python -m bench.backup [--network] [--scales 1 10]

Each is the real command in a process of its own. Chunks are random bytes, as ciphertext is.
`--network` moves each site to PostgreSQL and moto's S3, and times them there.
"""

import argparse
import hashlib
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

from sqlalchemy import insert, update

from earlylook_app.audit.tables import AuditEvent
from earlylook_app.clinics.tables import Clinic
from earlylook_app.kit.settings import Settings
from earlylook_app.participants.tables import Participant
from earlylook_app.recordings.files import RecordingFiles
from earlylook_app.recordings.tables import Chunk, Recording
from earlylook_app.screenings.tables import Screening
from earlylook_app.site import Site
from tests.site import add_clinic
from tests.stack import running_network

SCREENINGS, TAKES, CHUNKS, CHUNK_BYTES = 10, 6, 10, 150_000
CHILDREN, EVENTS = 1_000, 20_000
# The kernel's own figure for a child would include this process, from before the exec.
MEASURED = """
import atexit, pathlib, re, sys
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]))
from earlylook_app.cli import main
main()
"""


def make(folder: Path, scale: int) -> Site:
    site = Site.open(Settings(data=folder))
    clinic = add_clinic(site)
    with site.sessions.begin() as db:
        children = [
            Participant(clinic_id=clinic.id, sex="unknown", simulated=True)
            for _ in range(CHILDREN * scale)
        ]
        db.add_all(children)
        db.flush()
        event = {"clinic_id": clinic.id, "actor": "Simulation", "action": "Saw", "detail": ""}
        events = (event | {"participant_id": child.id} for child in children)
        db.execute(insert(AuditEvent), [*events] * (EVENTS // CHILDREN))
        for child in children[: SCREENINGS * scale]:
            screening = Screening(clinic_id=clinic.id, participant_id=child.id, study="complexity")
            screening.played, screening.day, screening.age_months = {}, clinic.today, 20
            for _ in range(TAKES):
                take = Recording(id=uuid4(), screening=screening, step="bubbles", mime_type="")
                take.settings, take.wrapped_key = {}, site.key.new_wrapped_key()
                db.add(take)
                db.flush()
                for number in range(CHUNKS):
                    sha256 = hashlib.sha256(content := os.urandom(CHUNK_BYTES)).hexdigest()
                    RecordingFiles(site, take).put_chunk(number, sha256, content)
                    db.add(
                        Chunk(recording_id=take.id, number=number, size=CHUNK_BYTES, sha256=sha256)
                    )
    return site


def timed(title: str, command: list[object], settings: Settings | None = None) -> None:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    line = [sys.executable, "-c", MEASURED, *command] if settings else command
    environment = os.environ | (settings.as_environment() if settings else {})
    began, before = time.perf_counter(), cpu()
    done = subprocess.run(list(map(str, line)), env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    memory = f"{int(done.stdout.split()[-1]) / 1024:5.0f} MB" if settings else ""
    print(f"  {title:22}{time.perf_counter() - began:6.1f} s {cpu() - before:6.1f} s CPU {memory}")


def backup_amid_writes(site: Site, place: Path) -> None:
    waits, stop = [], threading.Event()

    def write() -> None:
        while not stop.wait(0.02):
            began = time.perf_counter()
            with site.sessions.begin() as db:
                db.execute(update(Clinic).values(contact=str(began)))
            waits.append(time.perf_counter() - began)

    (writer := threading.Thread(target=write)).start()
    try:
        timed("backup again", ["backup", place], site.settings)
    finally:
        stop.set()
        writer.join()
    print(f"  slowest of {len(waits)} writes meanwhile: {1000 * max(waits):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--network", action="store_true")
    parser.add_argument("--scales", type=int, nargs="+", default=(1, 10))
    arguments = parser.parse_args()
    for scale in arguments.scales:
        with ExitStack() as stack:
            top = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            site, target = make(top / "site", scale), Settings(data=top / "restored")
            files = SCREENINGS * TAKES * CHUNKS * scale
            print(
                f"{files:,} files, {files * CHUNK_BYTES / 1e6:.0f} MB, {CHILDREN * scale:,} people"
            )
            if arguments.network:
                network = stack.enter_context(running_network(durable=True))
                timed("move", ["move"], moved := Settings(data=top / "site", **network.new_site()))
                shutil.rmtree(top / "site" / "before-move")
                site, target = Site.open(moved), Settings(data=target.data, **network.new_site())
            else:
                copy = 'cp -r "$0/site" "$0/copy" && find "$0/copy" -exec sync {} +'
                timed("cp -r and sync", ["sh", "-c", copy, top])
                shutil.rmtree(top / "copy")
            timed("backup", ["backup", top / "backup"], site.settings)
            backup_amid_writes(site, top / "backup")
            timed("doctor", ["doctor"], site.settings)
            timed("restore", ["restore", top / "backup", "--key", top / "site/site.key"], target)
            timed("rotate-key", ["rotate-key"], target)


if __name__ == "__main__":
    main()
