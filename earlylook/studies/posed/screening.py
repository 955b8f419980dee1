"""The measures of one child: each clip's apex, and what the emotion forest makes of them."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from earlylook.face.track import RATE_HZ, Track
from earlylook.face.validity import Exclusion
from earlylook.measures import Measures, StepQuality
from earlylook.protocol import Protocol, Step
from earlylook.quality import capture_problems
from earlylook.reference import Reference
from earlylook.studies.posed import clips, settings
from earlylook.studies.posed.settings import CHILD_MEASURES, EMOTIONS, Reading
from earlylook.values import Floats

NO_MODEL = "It needs a reference of typical children, and none is in use."
NO_BASELINE = (
    "There is no usable relaxed face (none was seen, or it smiled), so the neutral face is the "
    "median of all that was recorded. An expression that was held throughout then seems weaker "
    "than it was."
)
NO_REST = (
    "The emotion model reads a face's change from rest. That needs the relaxed face, or else "
    f"{settings.MIN_CLIPS} usable clips."
)
_ADVICE = {
    Exclusion.NO_FACE: "Keep the whole face in the picture, in good light, with hands away.",
    Exclusion.TURNED_AWAY: "Look at the screen while holding the face.",
    Exclusion.UP_OR_DOWN: "Put the screen at eye level, and keep the head up.",
    Exclusion.NOT_RECORDED: "Close other apps, so that the camera keeps up.",
}


def child_values(prompted: NDArray[Any], probabilities: Floats) -> Floats:
    """`CHILD_MEASURES`, averaged within each emotion and then over the four. NaN if too few."""
    counts = np.bincount(prompted, minlength=len(EMOTIONS))
    if len(prompted) < settings.MIN_CLIPS or counts.min() < settings.MIN_CLIPS_EACH:
        return np.full(len(CHILD_MEASURES), np.nan)
    read = probabilities.argmax(axis=1)
    by_clip = [
        read == prompted,
        probabilities[np.arange(len(read)), prompted],
        entr(probabilities).sum(axis=1) / np.log(len(EMOTIONS)),
    ]
    means = np.average(by_clip, axis=1, weights=1 / counts[prompted])
    return np.append(means, (read[prompted == settings.ANGER] == settings.JOY).mean())


def measure(
    tracks: Mapping[str, Track],
    protocol: Protocol,
    reference: Reference | None,
    participant: str | None,
    reading: Reading,
) -> Measures:
    tracks = {step.key: tracks[step.key] for step in protocol.steps if step.key in tracks}
    captures = [track.capture for track in tracks.values()]
    measures = Measures(
        study=settings.KEY,
        measures={},
        withheld={},
        curves={},
        quality={step.key: _quality(step, tracks.get(step.key)) for step in protocol.steps},
        settings={},
        provisional=False,
        versions={
            "tracker": " and ".join(sorted({capture.tracker for capture in captures})),
            "stimuli": protocol.stimuli,
            "study": settings.VERSION,
            "reference": "provisional",
        },
        simulated=any(capture.simulated for capture in captures),
    )
    no_model = reference.mismatch(measures) if reference else NO_MODEL
    forest = reference.forest_for(participant) if reference and not no_model else None
    if reference and forest:
        reading = Reading.of(reference.options)
        measures.versions["reference"] = reference.id
        measures.settings.update(reference.settings)
    apexes = clips.apexes(tracks, reading)
    _note_neutral_face(measures.quality, set(apexes), clips.has_baseline(tracks))
    scored = {}
    x = [one.features for one in apexes.values() if one.features is not None]
    if forest and x and all(len(one) == forest.features for one in x):
        scored = dict(zip(apexes, forest.predict(np.array(x)), strict=True))
    elif forest and apexes and not x:
        no_model = NO_REST

    def give(name: str, value: float, why_not: str | None) -> None:
        measures.measures[name] = None if math.isnan(value) else float(value)
        if math.isnan(value):
            measures.withheld[name] = why_not or "The file does not hold what this needs."

    asked = {
        s.key: s.condition for s in protocol.steps if s.key in scored and s.condition in EMOTIONS
    }
    prompted = np.array([list(EMOTIONS).index(emotion) for emotion in asked.values()], int)
    values = child_values(prompted, np.array([scored[key] for key in asked]))
    for name, value in zip(CHILD_MEASURES, values, strict=True):
        give(name, value, no_model or _too_few(Counter(asked.values())))
    give("usable_clips", len(apexes), None)
    for step in settings.trials(protocol):
        key, quality, apex = step.key, measures.quality[step.key], apexes.get(step.key)
        valid = quality.valid_fraction if key in tracks else math.nan
        give(f"{key}.valid_fraction", valid, quality.reason)
        give(f"{key}.apex_s", apex.row / RATE_HZ if apex else math.nan, quality.reason)
        for emotion, value in zip(EMOTIONS, scored.get(key, [math.nan] * 4), strict=True):
            give(f"{key}.probability.{emotion}", value, quality.reason or no_model)
        for unit in settings.ACTION_UNITS:
            value = round(apex.action_units[unit], 3) if apex else math.nan
            give(f"{key}.{unit}", value, quality.reason)
    return measures


def _too_few(counts: Counter[str]) -> str:
    found = ", ".join(f"{emotion} {counts[emotion]}" for emotion in EMOTIONS)
    return (
        f"It needs {settings.MIN_CLIPS} usable faces, with {settings.MIN_CLIPS_EACH} of each "
        f"feeling, and there are {counts.total()} ({found})."
    )


def _note_neutral_face(quality: dict[str, StepQuality], found: set[str], baseline: bool) -> None:
    for key, step in quality.items():
        change: dict[str, Any] = {}
        if step.usable and not baseline and key in found:
            change = {"notes": (*step.notes, NO_BASELINE)}
        elif step.usable and not baseline:
            reason = (
                "The face looked at the camera for under a second, too short for a neutral face."
            )
            change = {
                "usable": False,
                "reason": reason,
                "advice": (_ADVICE[Exclusion.TURNED_AWAY],),
            }
        quality[key] = step.model_copy(update=change)


def _quality(step: Step, track: Track | None) -> StepQuality:
    unrecorded = StepQuality.unrecorded(step)
    if track is None:
        return unrecorded
    shares = np.bincount(clips.exclusions(track)) / len(track)
    lost = {cause: float(shares[cause]) for cause in _ADVICE if shares[cause : cause + 1].any()}
    # One frame is measured, so neither the frame rate nor noise in movement matters.
    problems = [p for p in capture_problems(track.capture) if p.code in ("small_face", "dark")]
    reason, advice = None, [problem.advice for problem in problems]
    if shares[Exclusion.NONE] < settings.MIN_VALID:
        cause = max(lost, key=lost.__getitem__)
        reason = (
            f"{math.floor(100 * shares[Exclusion.NONE])}% of the frames could be measured, and "
            f"{settings.MIN_VALID:.0%} are needed. The main cause: {cause.label}."
        )
        advice.insert(0, _ADVICE[cause])
    return unrecorded.model_copy(
        update={
            "usable": not reason,
            "valid_fraction": float(shares[Exclusion.NONE]),
            "reason": reason,
            "advice": tuple(advice),
            "notes": tuple(problem.reason for problem in problems),
            "excluded": {cause.label: share for cause, share in lost.items()},
            "capture": track.capture,
        }
    )
