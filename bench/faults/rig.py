"""A whole site in real processes, on either stack, for a fault to be done to."""

import itertools
import ssl
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
from sqlalchemy import select

from bench.faults.client import Insistent
from bench.faults.processes import Forked, ForkedWorker, Started
from bench.faults.services import network_in, small_disk
from earlylook_app.jobs.queue import Lane
from earlylook_app.jobs.tables import Job
from tests.site import add_clinic, add_user, bearer, environment, make_site
from tests.waiting import free_port

STEPS = {"bubbles": 3, "puppy": 3}
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Spares each client loading certificates.


class Rig:
    """The laptop stack is one `serve`. The network stack has two webs, a worker and a scheduler.

    A forked rig has the webs, the scheduler and a worker for each lane, and no supervisor.
    """

    def __init__(self, folder, network, forked, **settings):
        self.network, self.forked, self.scratch = network, forked, folder.parent
        self.log = self.scratch / "site.log"
        settings |= network.new_site() if network else {}
        self.site = make_site(folder, STEPS, **settings)
        self.clinic = add_clinic(self.site)
        self.user = add_user(self.site, self.clinic, "administrator")
        self.headers = bearer(self.site, self.user)
        where = (environment(settings | {"data": folder}), self.log)

        def command(name, port=None):
            words = [name, "--data", str(folder), *["--port", str(port)] * bool(port)]
            url = port and f"http://127.0.0.1:{port}"
            return (Forked if forked else Started)("earlylook_app", words, *where, url)

        web = "web" if network or forked else "serve"
        self.webs = [command(web, free_port()) for _ in range(2 if network else 1)]
        self.commands = [*self.webs, *[command("scheduler")] * (web == "web")]
        if forked:
            lanes = ([lane.value, "--stay"] for lane in Lane)
            self.commands += [ForkedWorker("earlylook_worker", words, *where) for words in lanes]
        elif network:
            self.commands.append(command("worker"))
        self.api = self.client(headers=self.headers)
        self.insistent = self.client(Insistent, headers=self.headers)

    def client(self, kind=httpx.Client, **options):
        """Its requests go to each web process in turn, as through a proxy."""
        ports = itertools.cycle([httpx.URL(web.url).port for web in self.webs])

        def share_out(request):
            request.url = request.url.copy_with(port=next(ports))

        # A kept connection may be closed just as it is used, which only a browser hides.
        options |= {"limits": httpx.Limits(max_keepalive_connections=0), "verify": _NO_TLS}
        hooks = {"request": [share_out]}
        return kind(base_url=self.webs[0].url, timeout=600, event_hooks=hooks, **options)

    def workers(self):
        """Those that are alive now, the urgent one first."""
        found = []
        for command in self.commands:
            with suppress(psutil.Error):
                process = psutil.Process(command.pid)
                if isinstance(command, ForkedWorker):
                    found.append(process)
                children = sorted(process.children(), key=lambda c: "urgent" not in c.cmdline())
                found += [child for child in children if "earlylook_worker" in child.cmdline()]
        return found

    def jobs(self, *which):
        with self.site.sessions() as db:
            return db.scalars(select(Job).where(*which)).all()


@contextmanager
def running_rig(stack, *, forked=False, small_disks=False, real_store=False, **settings):
    settings = {"workers": 1, "lease_seconds": 3} | settings
    with ExitStack() as running:
        scratch = Path(running.enter_context(tempfile.TemporaryDirectory(prefix="faults-")))
        scratch.chmod(0o755)  # PostgreSQL may run as another user.
        (disk := scratch / "disk").mkdir()
        if small_disks:
            running.enter_context(small_disk(disk))
        if stack == "network":
            network = running.enter_context(network_in(scratch, disk, real_store))
            rig = Rig(scratch / "site", network, forked, **settings)
        else:
            (scratch / "site").symlink_to(disk)
            rig = Rig(scratch / "site", None, forked, **settings)
        rig.disk = disk
        running.callback(rig.site.sessions.kw["bind"].dispose)
        for command in rig.commands:
            command.start()
            running.callback(command.kill)
        try:
            for web in rig.webs:
                web.wait_until_ready()
            yield rig
        except BaseException:
            lines = rig.log.read_text(errors="replace").splitlines()
            print(
                *[line for line in lines if '"info"' not in line][-30:], sep="\n", file=sys.stderr
            )
            raise
