"""Runs tasks side by side, so that one which crashes its process takes no other with it."""

import atexit
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, suppress
from functools import partial

from earlylook_app.analyze.plan import Outcome, Task

SILENT_SECONDS = 180
"""A task that reports no progress for this long has hung."""
_HUNG = -1
_shares: MutableSequence[float]
"""In a child process: how far each task is, in memory shared with the parent."""


def run_all(
    tasks: Sequence[Task], jobs: int, progress: Callable[[float], None]
) -> Iterator[Outcome]:
    """Outcomes as they come."""
    if len(tasks) == 1:
        line = f"earlylook: {tasks[0].source}: {_why_hung()}"
        yield _watched(tasks[0], progress, lambda: print(line, file=sys.__stderr__, flush=True))
        return
    context = multiprocessing.get_context("spawn")
    shares = context.RawArray("d", len(tasks))
    # The largest go first, so that no job is left with a long one while the others stand idle.
    waiting = deque(sorted(enumerate(tasks), key=lambda one: -_bytes(one[1]) if jobs > 1 else 0))
    running: dict[Future[Outcome], tuple[int, ProcessPoolExecutor]] = {}
    # A pool of one for each job, because a crash fails everything in its pool.
    idle: list[ProcessPoolExecutor] = []
    new_pool = partial(ProcessPoolExecutor, 1, context, _start_child, (shares,))
    with ExitStack() as pools:
        while waiting or running:
            while waiting and len(running) < jobs:
                pool = idle.pop() if idle else pools.enter_context(new_pool())
                index, task = waiting.popleft()
                running[pool.submit(_run_in_child, index, task)] = index, pool
            for future in wait(running, timeout=0.1, return_when=FIRST_COMPLETED).done:
                index, pool = running.pop(future)
                hung, shares[index] = shares[index] == _HUNG, 1
                if isinstance(future.exception(), BrokenProcessPool):
                    crash = _why_hung() if hung else "Measuring it crashed or ran out of memory."
                    yield Outcome(errors=(f"{tasks[index].source}: {crash}",))
                else:
                    idle.append(pool)
                    yield future.result()
            progress(sum(shares) / len(tasks))


def _bytes(task: Task) -> int:
    """What cannot be read is reported when its turn comes."""
    with suppress(OSError):
        files = task.source.iterdir() if task.source.is_dir() else [task.source]
        return sum(file.stat().st_size for file in files)
    return 0


def _start_child(shares: MutableSequence[float]) -> None:
    global _shares
    _shares = shares
    # Ctrl-C ends a child at once and without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Everything is written by then, and the parent would wait for the libraries to be unloaded.
    atexit.register(os._exit, 0)


def _run_in_child(index: int, task: Task) -> Outcome:
    report = partial(_shares.__setitem__, index)
    return _watched(task, report, partial(report, _HUNG))


def _why_hung() -> str:
    return f"Reading it made no progress for {SILENT_SECONDS} s, so it was given up."


def _watched(task: Task, progress: Callable[[float], None], hung: Callable[[], None]) -> Outcome:
    """A decoder cannot be interrupted, so a hang calls `hung` and ends this process."""
    # No child starts before the parent has its imports, so the parent of a pool goes without this.
    from earlylook_app.analyze.run import run

    done, moved = threading.Event(), threading.Event()

    def watch() -> None:
        while not done.wait(SILENT_SECONDS):
            if not moved.is_set():
                hung()
                os._exit(1)
            moved.clear()

    def report(share: float) -> None:
        moved.set()
        progress(share)

    threading.Thread(target=watch, daemon=True).start()
    try:
        return run(task, report)
    finally:
        done.set()
