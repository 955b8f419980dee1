"""The site's processes: started as an administrator would, or forked, which is far quicker."""

import multiprocessing
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import httpx

from bench.faults import preloaded
from tests.waiting import wait_until


class Started:
    """`python -m MODULE WORDS`. With a `url`, it is a web server."""

    def __init__(self, module, words, environment, log, url=None):
        self._how, self.url = (module, words, environment, str(log)), url

    def start(self):
        module, words, environment, log = self._how
        paths = [str(Path(__file__).with_name("planted")), os.environ.get("PYTHONPATH")]
        environment = environment | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
        with Path(log).open("ab") as file:
            command = [sys.executable, "-m", module, *words]
            self._process = subprocess.Popen(command, env=environment, stdout=file, stderr=file)

    @property
    def pid(self):
        return self._process.pid

    def alive(self):
        return self._process.poll() is None

    def kill(self):
        self._process.kill()
        self._process.wait()

    def wait_until_ready(self):
        def ready():
            assert self.alive(), Path(self._how[-1]).read_text()[-3000:]
            with suppress(httpx.TransportError):
                return probe.get(f"{self.url}/healthz").is_success

        with httpx.Client() as probe:
            wait_until(lambda: not self.url or ready(), 300)


class Forked(Started):
    """The same code, from a process that has done the imports, which take 5 s of CPU."""

    def start(self):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload([preloaded.__name__])
        process = context.Process(target=preloaded.run, args=self._how)
        process.start()
        self._process = process

    def alive(self):
        return self._process.is_alive()

    def kill(self):
        self._process.kill()
        self._process.join()


class ForkedWorker(Forked):
    """Is started again whenever it ends, as its supervisor would."""

    def start(self):
        self._stopped = threading.Event()
        super().start()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def _watch(self):
        while not self._stopped.wait(0.2):
            if not self.alive():
                super().start()

    def kill(self):
        self._stopped.set()
        self._watcher.join()
        super().kill()
