"""What a forked rig's processes start from: everything imported, and no thread running."""

import os
import runpy
import sys
from importlib import import_module
from multiprocessing import parent_process
from threading import Thread

from bench.faults.planted.sitecustomize import plant


def _end_with_the_rig():
    parent_process().join()
    os._exit(0)


def run(module, words, environment, log):
    """As `python -m MODULE WORDS` would."""
    os.environ.update(environment)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT), stream)
    sys.stdin = os.fdopen(parent_process().sentinel)  # A worker ends when this closes.
    Thread(target=_end_with_the_rig, daemon=True).start()
    sys.argv = [module, *words]
    if module == "earlylook_worker":
        plant()
    runpy.run_module(module, run_name="__main__")


if "multiprocessing.forkserver" in " ".join(sys.orig_argv):
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    for name in ("earlylook_worker.waiting", "earlylook_worker.warm_up", "earlylook.face.tracking"):
        import_module(name)
    for name in ("mediapipe", "celery.bin.worker", "psycopg", "earlylook_app.web.server"):
        import_module(name)
    import_module("earlylook_app.web.app").create_app(None)
    import_module("earlylook").multiscale_entropy(list(range(100)), r=1)
