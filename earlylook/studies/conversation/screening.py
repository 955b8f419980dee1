"""The measures of one conversation: 173 features a part, and how each answer sounded."""

import math
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from earlylook.face.track import Track
from earlylook.measures import Measures, StepQuality
from earlylook.protocol import HEADPHONES, Protocol, Step
from earlylook.reference import Reference
from earlylook.studies.conversation import settings, usability
from earlylook.studies.conversation.channels import channels, summaries
from earlylook.studies.conversation.settings import CHANNELS, OCCURRENCES, PROSODY, SUMMARIES, VOICE
from earlylook.studies.findings import Finding, measures_of
from earlylook.values import Floats

NO_SPEECH = "Too little speech was heard."


def measure(
    stored: Mapping[str, Track], protocol: Protocol, reference: Reference | None
) -> Measures:
    tracks = recorded(stored, protocol.steps)
    tables, faults = channels(tracks), usability.sound_faults(tracks)
    overall = usability.overall_fault(tracks)
    quality, findings = {}, []
    for step in protocol.steps:
        track, table, fault = tracks.get(step.key), tables.get(step.key), faults.get(step.key)
        quality[step.key] = own = usability.step_quality(step, track, table, overall, fault)
        found = [
            *_face(table, own),
            *_voice(step.key, track, fault if track else own.reason),
        ]
        findings += [(f"{step.key}.{name}", float(value), why) for name, value, why in found]
    captures = [track.capture for track in tracks.values()]
    return measures_of(
        findings,
        quality,
        captures,
        protocol,
        reference,
        study=settings.KEY,
        version=settings.VERSION,
    )


def recorded(stored: Mapping[str, Track], steps: Iterable[Step]) -> dict[str, Track]:
    """In the protocol's order, each read once."""
    return {step.key: stored[step.key] for step in steps if step.key in stored}


def _face(table: Floats | None, quality: StepQuality) -> Iterator[Finding]:
    why = quality.reason or "The recording has no values of this signal."
    yield "valid_fraction", quality.valid_fraction if quality.capture else math.nan, why
    found = np.full((len(CHANNELS), len(SUMMARIES)), np.nan)
    if table is not None and quality.usable:
        found = summaries(table)
    for signal, values in zip(CHANNELS, found, strict=True):
        for summary, value in zip(SUMMARIES, values, strict=True):
            if summary == "mean" or signal not in OCCURRENCES:
                yield f"{signal}.{summary}", value, why


def _voice(part: str, track: Track | None, fault: str | None) -> Iterator[Finding]:
    extras = track.extras if track and not fault else {}
    kept = {settings.SPECTRUM: VOICE, settings.SPEECH: PROSODY if settings.answers(part) else ()}
    for extra, names in kept.items():
        for name, value in zip(names, extras.get(extra, [math.nan] * len(names)), strict=False):
            yield name, value, fault or NO_SPEECH
    if track and HEADPHONES in track.answers:
        yield HEADPHONES, track.answers[HEADPHONES], ""
    else:
        yield HEADPHONES, math.nan, "The question about headphones was not asked."
