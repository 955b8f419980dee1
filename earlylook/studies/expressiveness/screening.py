"""The measures of one screening: each picture's peaks and answers, and the person's profile."""

import math
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from earlylook.face.track import RATE_HZ, Track
from earlylook.measures import Measures, StepQuality
from earlylook.protocol import Protocol, Step
from earlylook.reference import Reference
from earlylook.studies.expressiveness import settings
from earlylook.studies.expressiveness.settings import CHANNELS, KINDS, MIN_TRIALS, RATINGS
from earlylook.studies.expressiveness.trials import Trial, onset_row, pictures, trials_of
from earlylook.studies.expressiveness.usability import NOT_RECORDED, step_quality
from earlylook.studies.findings import Finding, measures_of


def measure(
    stored: Mapping[str, Track], protocol: Protocol, reference: Reference | None
) -> Measures:
    steps = pictures(protocol)
    tracks = {step.key: stored[step.key] for step in steps if step.key in stored}
    onsets = {step.key: onset_row(protocol, step) for step in steps}
    trials = trials_of(tracks, onsets)
    quality = {s.key: step_quality(s, tracks.get(s.key), trials.get(s.key)) for s in steps}
    captures = [track.capture for track in tracks.values()]
    trackers = {capture.tracker for capture in captures}

    by_trial = [
        finding
        for step in steps
        for finding in (
            *_of_trial(step, onsets[step.key], trials.get(step.key), quality[step.key]),
            *_answers(protocol, step, tracks.get(step.key)),
        )
    ]
    values = {name: value for name, value, _ in by_trial}
    findings = [*_of_face(steps, values, len(trackers)), *_of_answers(steps, values), *by_trial]
    return measures_of(
        findings,
        quality,
        captures,
        protocol,
        reference,
        study=settings.KEY,
        version=settings.VERSION,
    )


def _of_trial(
    step: Step, onset: int, trial: Trial | None, quality: StepQuality
) -> Iterator[Finding]:
    why = quality.reason or ""
    yield f"{step.key}.fixation_s", onset / RATE_HZ, why
    yield f"{step.key}.valid_fraction", trial.valid_fraction if trial else math.nan, why
    for channel in CHANNELS:
        yield f"{step.key}.peak_{channel}", trial.peak(channel) if trial else math.nan, why


def _answers(protocol: Protocol, step: Step, track: Track | None) -> Iterator[Finding]:
    """Of the questions that the step asks. They count even where the face could not be measured."""
    asked = {screen.key for screen in protocol.screens(step) if screen.question}
    given, why = (track.answers, "No answer was given.") if track else ({}, NOT_RECORDED)
    asked |= given.keys()
    for rating in RATINGS:
        if rating in asked:
            yield f"{step.key}.{rating}_rating", given.get(rating, math.nan), why
    if settings.RECOGNITION in asked and step.correct is not None:
        chosen = given.get(settings.RECOGNITION)
        yield (
            f"{step.key}.recognised",
            math.nan if chosen is None else int(chosen == step.correct),
            why,
        )


def _known(steps: Sequence[Step], values: Mapping[str, float], name: str) -> list[float]:
    found = (values.get(f"{step.key}.{name}", math.nan) for step in steps)
    return [value for value in found if not math.isnan(value)]


def _of_kind(steps: Sequence[Step], condition: str) -> list[Step]:
    return [step for step in steps if step.condition == condition]


def _of_face(steps: Sequence[Step], values: Mapping[str, float], trackers: int) -> list[Finding]:
    peaks = {
        (channel, kind): _known(_of_kind(steps, condition), values, f"peak_{channel}")
        for channel in CHANNELS
        for condition, kind in KINDS.items()
    }
    counts = {kind.word: len(peaks["valence", kind]) for kind in KINDS.values()}
    why = ""
    if not any(step.condition in KINDS for step in steps):
        why = "A profile needs to know when pleasant and unpleasant pictures were shown."
    elif min(counts.values()) < MIN_TRIALS:
        had = " and ".join(f"{count} {word}" for word, count in counts.items())
        why = f"A profile needs {MIN_TRIALS} usable pictures of each kind, and there are {had}."
    elif trackers > 1:
        why = "The pictures were not all measured by the same tracker."
    if why:
        return [(name, math.nan, why) for name in settings.OF_THE_FACE]
    found = {f"{channel}_{kind.suffix}": fmean(some) for (channel, kind), some in peaks.items()}
    fitting = [peak * kind.sign for kind in KINDS.values() for peak in peaks["valence", kind]]
    found["mean_expressiveness"] = (found["expressiveness_neg"] + found["expressiveness_pos"]) / 2
    found["congruence"] = fmean(peak > 0 for peak in fitting)
    found["flat_share"] = fmean(peak == 0 for peak in fitting)
    return [(name, value, "") for name, value in found.items()]


def _of_answers(steps: Sequence[Step], values: Mapping[str, float]) -> Iterator[Finding]:
    def mean(some: Sequence[Step], name: str) -> tuple[float, str]:
        asked = sum(f"{step.key}.{name}" in values for step in some)
        if not (given := _known(some, values, name)):
            return math.nan, "No answers were recorded."
        why = f"Only {len(given)} of {asked} questions were answered, and half are needed."
        return fmean(given) if 2 * len(given) >= asked else math.nan, why

    yield "emotion_recognition", *mean(steps, "recognised")
    for rating in RATINGS:
        for condition, kind in KINDS.items():
            name = f"{rating}_rating"
            yield f"{name}_{kind.suffix}", *mean(_of_kind(steps, condition), name)
