"""Disks that can be filled, and S3 servers that can be restarted or made to refuse."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx

from tests.stack import S3, Network, Postgres, Redis, Service
from tests.waiting import free_port, wait_until


class CannotMount(Exception):
    pass


@contextmanager
def small_disk(folder):
    mount = ["mount", "-t", "tmpfs", "-o", "size=400m", "earlylook-faults", folder]
    if (done := subprocess.run(mount, capture_output=True, text=True)).returncode:
        raise CannotMount(f"A small disk needs the right to mount a tmpfs: {done.stderr}")
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk, leaving=0):
    """As another program would fill it."""
    assert os.path.ismount(disk), "Only a disk of the rig's own is filled."
    filler = disk / "filler"
    try:
        with filler.open("wb", buffering=0) as file:
            while shutil.disk_usage(disk).free > leaving:
                file.write(bytes(2**20))
    except OSError as error:
        assert error.errno == errno.ENOSPC
    try:
        yield
    finally:
        filler.unlink()


class FickleS3(S3):
    """moto, which would forget its objects in a restart. So it only answers as if it were down."""

    def command(self):
        return [sys.executable, Path(__file__).with_name("fickle_s3.py"), str(self.port)]

    @contextmanager
    def _being(self, state):
        (self.folder / state).touch()
        try:
            yield
        finally:
            (self.folder / state).unlink()

    def down(self):
        return self._being("down")

    def full(self):
        return self._being("full")


class Seaweed(S3):
    def __init__(self, folder):
        super().__init__(folder)
        keys = [{"accessKey": "test", "secretKey": "test"}]
        user = {"name": "test", "credentials": keys, "actions": ["Admin"]}
        anyone = {"name": "anonymous", "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [user, anyone]}))
        parts = ("master.port", "volume.port", "filer.port")
        ports = {name: free_port() for part in parts for name in (part, f"{part}.grpc")}
        ports |= {"s3.port": self.port, "s3.port.grpc": free_port(), "s3.port.iceberg": 0}
        self._options = [f"-{name}={port}" for name, port in ports.items()]

    def command(self):
        options = "-dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3.ip.bind=127.0.0.1 -s3"
        options += " -s3.config=s3.json -master.telemetry=false -master.volumeSizeLimitMB=200"
        options += " -volume.max=40 -volume.preStopSeconds=0"
        options += " -filer.localSocket=filer.sock -s3.localSocket=s3.sock"
        return ["weed", "server", *options.split(), *self._options]

    def start(self):
        Service.start(self)
        httpx.put(f"{self.url}/{self.bucket}", timeout=60)
        wait_until(self._writable)

    def _writable(self):
        with suppress(httpx.TransportError):
            return httpx.put(f"{self.url}/{self.bucket}/ready", content=b"1").is_success

    @contextmanager
    def down(self):
        self.stop(signal.SIGKILL)
        try:
            yield
        finally:
            self.start()


@contextmanager
def network_in(scratch, database_disk, real_store):
    with ExitStack() as running:
        for name in ("redis", "s3"):
            (scratch / name).mkdir()
        store = Seaweed if real_store and shutil.which("weed") else FickleS3
        services = [Postgres(database_disk, True), Redis(scratch / "redis"), store(scratch / "s3")]
        for service in services:
            running.callback(service.stop)
            service.start()
        yield Network(*services)
