"""From a study's findings to its Measures, where no value depends on a reference."""

import math
from collections.abc import Collection, Mapping, Sequence

from earlylook.face.track import Capture
from earlylook.measures import Measures, StepQuality
from earlylook.protocol import Protocol
from earlylook.reference import Reference

Finding = tuple[str, float, str]
"""A measure's name, its value, and the reason to give if the value is NaN."""


def measures_of(
    findings: Sequence[Finding],
    quality: dict[str, StepQuality],
    captures: Collection[Capture],
    protocol: Protocol,
    reference: Reference | None,
    *,
    study: str,
    version: str,
    curves: Mapping[str, list[float | None]] | None = None,
) -> Measures:
    """A reference that fits is only recorded, so that its norms may be shown."""
    measures = Measures(
        study=study,
        measures={name: None if math.isnan(value) else value for name, value, _ in findings},
        withheld={name: why for name, value, why in findings if math.isnan(value)},
        curves=dict(curves or {}),
        quality=quality,
        settings={},
        provisional=False,
        versions={
            "tracker": " and ".join(sorted({capture.tracker for capture in captures})),
            "stimuli": protocol.stimuli,
            "study": version,
            "reference": "provisional",
        },
        simulated=any(capture.simulated for capture in captures),
    )
    if reference is None or reference.mismatch(measures):
        return measures
    return measures.model_copy(update={"versions": measures.versions | {"reference": reference.id}})
