"""`earlylook analyze` with one job and with two, on an idle machine: python -m bench.jobs"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from bench.tracker.material import cached, pictures
from tests.outside_data import SHARED
from tests.tracker.filming import film


def timed(videos, jobs):
    """Seconds on the clock, and of CPU."""
    with tempfile.TemporaryDirectory() as out:
        command = [Path(sys.executable).with_name("earlylook"), "analyze", *videos, "--out", out]
        started, used = time.perf_counter(), os.times()
        subprocess.run([*command, "--jobs", str(jobs)], check=True, capture_output=True)
        return time.perf_counter() - started, sum(os.times()[2:4]) - sum(used[2:4])


def lengthened(clip, seconds, path):
    """Forwards and backwards, so that the face never jumps."""
    frames = list(pictures(clip))
    film(path, islice(cycle(frames + frames[-2:0:-1]), 30 * seconds))


def compare(what, videos):
    (one, one_cpu), (two, two_cpu) = timed(videos, 1), timed(videos, 2)
    print(f"{len(videos)} {what}, one job: {one:.1f} s ({one_cpu:.1f} s of CPU)")
    print(f"  two jobs: {two:.1f} s ({two_cpu:.1f} s of CPU), {one / two:.2f} times as fast")


if __name__ == "__main__":
    short = [path for path in sorted(SHARED.glob("data/known-motion/*")) if path.suffix != ".csv"]
    steps = [
        cached(f"step of {seconds} s, {clip.stem}.mp4", partial(lengthened, clip, seconds))
        for clip, seconds in zip(short, cycle([30, 45, 60]))
    ]
    timed(short[:1], 1)  # Fills the caches of compiled code.
    compare("clips of 8 s", short)
    compare("steps of 30 to 60 s", steps)
