"""A whole site in real processes, on either stack, for a fault to be done to."""

import itertools
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
from sqlalchemy import select

from bench.faults.client import Insistent
from bench.faults.services import network_in, small_disk
from earlylook_app.jobs.tables import Job
from tests.site import LiveServer, add_clinic, add_user, bearer, environment, make_site

STEPS = {"bubbles": 3, "puppy": 3}


class Command:
    """`earlylook worker` or `earlylook scheduler`."""

    def __init__(self, folder, command, **settings):
        self.log = folder.with_name(f"{folder.name}.log")
        self._command = [sys.executable, "-m", "earlylook_app", command, "--data", str(folder)]
        self._environment = environment(settings)

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command, env=self._environment, stdout=log, stderr=log
            )

    def kill(self):
        self.process.kill()
        self.process.wait()


class Rig:
    """The laptop stack is one `serve`. The network stack has two webs, a worker and a scheduler."""

    def __init__(self, folder, network, **settings):
        self.network, self.scratch = network, folder.parent
        settings |= network.new_site() if network else {}
        self.site = make_site(folder, STEPS, **settings)
        self.clinic = add_clinic(self.site)
        self.user = add_user(self.site, self.clinic, "administrator")
        self.headers = bearer(self.site, self.user)
        if network:
            self.webs = [LiveServer(folder, "web", **settings) for _ in range(2)]
            self.others = [Command(folder, name, **settings) for name in ("worker", "scheduler")]
        else:
            self.webs, self.others = [LiveServer(folder, **settings)], []
        self.commands = [*self.others, *self.webs]
        for command in self.commands:
            paths = [str(Path(__file__).with_name("planted")), os.environ.get("PYTHONPATH")]
            command._environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        self.api = self.client(headers=self.headers)
        self.insistent = self.client(Insistent, headers=self.headers)

    def client(self, kind=httpx.Client, **options):
        """Its requests go to each web process in turn, as through a proxy."""
        ports = itertools.cycle([httpx.URL(web.url).port for web in self.webs])

        def share_out(request):
            request.url = request.url.copy_with(port=next(ports))

        hooks = {"request": [share_out]}
        return kind(base_url=self.webs[0].url, timeout=90, event_hooks=hooks, **options)

    def workers(self, lane=None):
        """Only descendants of this rig's own commands."""
        found = []
        for command in self.commands:
            for child in psutil.Process(command.process.pid).children():
                with suppress(psutil.Error):
                    if (lane or "earlylook_worker") in child.cmdline():
                        found.append(child)
        return found

    def jobs(self, *which):
        with self.site.sessions() as db:
            return db.scalars(select(Job).where(*which)).all()


@contextmanager
def running_rig(stack, *, small_disks=False, real_store=False, **settings):
    settings = {"workers": 1, "lease_seconds": 3} | settings
    with ExitStack() as running:
        scratch = Path(running.enter_context(tempfile.TemporaryDirectory(prefix="faults-")))
        scratch.chmod(0o755)  # PostgreSQL may run as another user.
        (disk := scratch / "disk").mkdir()
        if small_disks:
            running.enter_context(small_disk(disk))
        if stack == "network":
            network = running.enter_context(network_in(scratch, disk, real_store))
            rig = Rig(scratch / "site", network, **settings)
        else:
            (scratch / "site").symlink_to(disk)
            rig = Rig(scratch / "site", None, **settings)
        rig.disk = disk
        running.callback(rig.site.sessions.kw["bind"].dispose)
        for command in rig.commands:
            command.start()
            running.callback(command.kill)
        try:
            yield rig
        except BaseException:
            print(rig.webs[0].log.read_text(errors="replace")[-6000:], file=sys.stderr)
            raise
