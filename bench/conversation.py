"""The conversation study's speed and memory. CPU time; run each in a process of its own.

python -m bench.conversation record CLIP FILM   # loops a clip with speech into a 359 s recording
python -m bench.conversation screening FILM
python -m bench.conversation cohort [--shuffled | --full [PEOPLE]]
"""

import resource
import sys
import time
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av
import numpy as np

from earlylook.face.reel import Reel
from earlylook.face.sound import SOUND_RATE_HZ, read_sound
from earlylook.face.track import Span, Track
from earlylook.imports.trials import from_start
from earlylook.studies import get_study
from earlylook.studies.conversation.simulation import simulate

STUDY = get_study("conversation")


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def within(what, got, target, unit):
    print(f"{what:<50} {got:>8.1f} {unit}   target {target}{'  MISSED' * (got > target)}")
    return got <= target


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def record(clip, film):
    """Forwards and backwards, so that the face never jumps. 640 x 480 at 30 frames a second."""
    with av.open(clip) as source:
        frames = islice(source.decode(video=0), 300)
        pictures = [one.to_ndarray(width=640, height=480, format="yuv420p") for one in frames]
    pictures += pictures[-2:0:-1]
    sound = read_sound(clip, [Span(step_s=0, video_s=0, seconds=10)], 10)
    seconds = round(STUDY.protocol.seconds)
    sound = np.resize(sound[np.isfinite(sound)], (seconds, 1, SOUND_RATE_HZ))
    with av.open(film, "w") as out:
        video = out.add_stream("libx264", 30, options={"preset": "ultrafast"})
        video.width, video.height = 640, 480
        audio = out.add_stream("aac", SOUND_RATE_HZ, layout="mono")
        for number in range(30 * seconds):
            frame = av.VideoFrame.from_ndarray(pictures[number % len(pictures)], format="yuv420p")
            frame.pts, frame.time_base = number, Fraction(1, 30)
            out.mux(video.encode(frame))
            if number % 30 == 0:
                heard = av.AudioFrame.from_ndarray(sound[number // 30], "fltp", "mono")
                heard.sample_rate, heard.pts = SOUND_RATE_HZ, number // 30 * SOUND_RATE_HZ
                out.mux(audio.encode(heard))
        out.mux([*video.encode(), *audio.encode()])
    return []


def screening(film):
    """As a worker does it: each part is tracked with its landmarks, and only its signals stay."""
    stored = {}
    with Reel(Path(film)) as reel:
        for trial in from_start(STUDY.protocol, 0):
            step = trial.step
            start = time.process_time()
            track = STUDY.track(reel, step, spans=trial.spans, seconds=step.seconds)
            stored[step.key], last_s = track.signals_to_bytes(), time.process_time() - start
            print(f"  {step.key}: {step.seconds:g} s tracked in {last_s:.1f} s", flush=True)
    tracks = {key: Track.from_signal_bytes(data) for key, data in stored.items()}
    measures, measure_s = timed(lambda: STUDY.measure(tracks))
    known = sum(measures.measures[one.name] is not None for one in STUDY.predictors)
    print(f"  {known} of {len(STUDY.predictors)} features in {measure_s:.2f} s")
    return [
        within("The last part tracked, and everything measured", last_s + measure_s, 15, "s"),
        within("Peak memory", peak_mb(), 900, "MB"),
    ]


def cohort(form="", size="81"):
    autistic = max(round(int(size) * 37 / 81), 5)
    people = list(simulate(1, STUDY.protocol, autistic, int(size) - autistic))
    if form == "--shuffled":
        labels = np.random.default_rng(0).permutation([one.label for one in people]).tolist()
        people = [replace(one, label=label) for one, label in zip(people, labels, strict=True)]
    analysis, spent = timed(lambda: STUDY.with_options(full=form == "--full").analyse(people))
    for key in ("models", "sets"):
        print(analysis[key].to_frame()[["model", "auc", "auc_low", "auc_high"]].round(2))
    if form == "--full":
        print(f"The full form took {spent:.0f} s and {peak_mb():.0f} MB. It has no target.")
        return []
    return [
        within(f"Analysis of {len(people)} people, four models", spent, 300, "s"),
        within("Peak memory, with their tracks", peak_mb(), 2000, "MB"),
    ]


if __name__ == "__main__":
    work = {"record": record, "screening": screening, "cohort": cohort}[sys.argv[1]]
    sys.exit(not all(work(*sys.argv[2:])))
