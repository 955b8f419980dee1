"""Real PostgreSQL, Redis and S3 servers on loopback, for sites on the network stack."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from uuid import uuid4

import httpx
import psycopg

from earlylook_app.kit.connection import connect
from earlylook_app.kit.schema import migrate
from earlylook_app.kit.settings import Settings
from tests.needs import unavailable
from tests.waiting import free_port, wait_until

STACKS = ("laptop", "network")
THOROUGH = bool(os.environ.get("EARLYLOOK_THOROUGH"))


def program(name, package):
    # Debian keeps PostgreSQL's programs off the PATH.
    folders = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    return shutil.which(name, path=os.pathsep.join(folders)) or unavailable(f"Install {package}.")


class Service:
    """A server that can be stopped, killed and started again on the same port."""

    stop_signal = signal.SIGTERM
    user = None

    def __init__(self, folder):
        self.folder, self.port, self.process = Path(folder), free_port(), None

    def start(self):
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=log, stderr=log
            )
        wait_until(self._up)

    def _up(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        return self.answers()

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self, how=None):
        if self.process:
            self.process.send_signal(how or self.stop_signal)
            self.process.wait()


class Postgres(Service):
    stop_signal = signal.SIGINT
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.

    def __init__(self, folder, durable):
        super().__init__(folder)
        self.durable = durable
        if self.user:
            shutil.chown(folder, self.user)
        # A language's collation, as most servers have: it sorts otherwise than SQLite does.
        options = "-D data -U earlylook -A trust -E UTF8 --no-sync --locale=C.UTF-8"
        options += " --locale-provider=icu --icu-locale=en"
        command = [program("initdb", "postgresql"), *options.split()]
        subprocess.run(command, cwd=folder, user=self.user, check=True, capture_output=True)

    def command(self):
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [program("postgres", "postgresql"), *options, *["-F"] * (not self.durable)]

    def url(self, database="postgres"):
        return f"postgresql://earlylook@127.0.0.1:{self.port}/{database}"

    def answers(self):
        try:
            return self.run("SELECT 1")
        except psycopg.OperationalError:
            return False

    def run(self, statement):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            return connection.execute(statement)


class Redis(Service):
    def command(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        return [program("redis-server", "redis-server"), *options]

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"


class S3(Service):
    """moto, which keeps its objects in memory."""

    bucket = "recordings"

    def command(self):
        return [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(self.port)]

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        super().start()
        httpx.put(f"{self.url}/{self.bucket}", headers={"Authorization": _FOR_S3}, timeout=60)


_FOR_S3 = "AWS4-HMAC-SHA256 Credential=test/20000101/us-east-1/s3/aws4_request"


class Network:
    def __init__(self, postgres, redis, s3):
        self.postgres, self.redis, self.s3 = postgres, redis, s3
        postgres.run("CREATE DATABASE migrated")
        migrate(connect(Settings(data=postgres.folder, database_url=postgres.url("migrated"))))

    def new_site(self, *, migrated=True):
        """Settings for an empty site, with a database and a part of the bucket to itself."""
        name = f"site_{uuid4().hex}"
        self.postgres.run(f"CREATE DATABASE {name}" + " TEMPLATE migrated" * migrated)
        return {
            "database_url": self.postgres.url(name),
            "redis_url": self.redis.url,
            "s3_endpoint": self.s3.url,
            "s3_bucket": self.s3.bucket,
            "s3_prefix": name,
            "s3_access_key": "test",
            "s3_secret_key": "test",
        }

    def drop(self, settings):
        self.postgres.run(f"DROP DATABASE {settings['s3_prefix']} WITH (FORCE)")


@contextmanager
def running_network(*, durable=False, s3=S3):
    """Without `durable`, PostgreSQL skips fsync, which only a power cut would show."""
    with ExitStack() as stack:
        folders = [stack.enter_context(tempfile.TemporaryDirectory()) for _ in range(3)]
        services = [Postgres(folders[0], durable), Redis(folders[1]), s3(folders[2])]
        for service in services:
            stack.callback(service.stop)
            service.start()
        yield Network(*services)
