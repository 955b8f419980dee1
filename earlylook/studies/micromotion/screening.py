"""The measures of one screening: each take's features, by region and as norms."""

import math
from collections.abc import Iterator, Mapping

from earlylook.face.track import Track
from earlylook.measures import Measures, StepQuality
from earlylook.protocol import Protocol
from earlylook.reference import Reference
from earlylook.studies.findings import Finding, measures_of
from earlylook.studies.micromotion import noise, settings, usability
from earlylook.studies.micromotion.points import MIN_SPIKES
from earlylook.studies.micromotion.settings import (
    FEATURES,
    REGION_TITLES,
    REGIONS,
    measure_name,
    tasks,
)
from earlylook.studies.micromotion.take import Take


def measure(
    tracks: Mapping[str, Track], protocol: Protocol, reference: Reference | None
) -> Measures:
    takes = {step.key: Take(tracks[step.key]) for step in tasks(protocol) if step.key in tracks}
    quality = {s.key: usability.step_quality(s, takes.get(s.key)) for s in tasks(protocol)}
    findings = [one for key in quality for one in _findings(key, takes.get(key), quality[key])]
    captures = [take.capture for take in takes.values()]
    curves = {
        f"{key}.{settings.PATH_BY_POINT}": take.spikes.path_length.tolist()
        for key, take in takes.items()
        if quality[key].usable
    }
    return measures_of(
        findings,
        quality,
        captures,
        protocol,
        reference,
        study=settings.KEY,
        version=settings.VERSION,
        curves=curves,
    )


def _findings(key: str, take: Take | None, quality: StepQuality) -> Iterator[Finding]:
    values = {region: dict.fromkeys([*FEATURES, "above_still"], math.nan) for region in REGIONS}
    reasons = dict.fromkeys(REGIONS, quality.reason or "")
    if take and not usability.faults(take):
        drowned = usability.drowned(take)
        for region in REGIONS:
            movement = take.movement(region)
            values[region] |= {} if region in drowned else take.region_values(region)
            values[region]["path_length"] = take.path_length(region)
            values[region]["above_still"] = noise.above_still(movement, region, take.capture)
            reasons[region] = drowned.get(region) or (
                f"Too many points of the {REGION_TITLES[region].lower()} have under {MIN_SPIKES} "
                "peaks of speed, or only equal ones."
            )
    yield f"{key}.valid_fraction", quality.valid_fraction if take else math.nan, reasons["V1"]
    for feature in FEATURES:
        missing = dict.fromkeys(reasons[r] for r in REGIONS if math.isnan(values[r][feature]))
        norm = math.hypot(*(values[region][feature] for region in REGIONS))
        yield measure_name(key, feature), norm, " ".join(missing)
        for region in REGIONS:
            yield measure_name(key, feature, region), values[region][feature], reasons[region]
    for region in REGIONS:
        ratio = values[region]["above_still"]
        yield measure_name(key, "above_still", region), ratio, quality.reason or usability.NO_FLOOR
