"""The method's constants, and the names of its measures."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple, Self

from earlylook.protocol import Protocol, Step
from earlylook.studies.base import Option

KEY = "posed"
VERSION = "1"
BASELINE = "baseline"
EMOTIONS = {"neutral": "Neutral", "joy": "Joy", "anger": "Anger", "sadness": "Sadness"}
"""Titles by key, in the order of the forest's classes."""
JOY, ANGER = 1, 2

MAX_ANGLE = 30
MIN_VALID = 0.5
APEX_PERCENTILE = 90
MIN_CLIPS = 12
MIN_CLIPS_EACH = 2
WELL_RATED = 7
FOLDS = 10
TREES = 500
IQ = "iq"

OPTIONS: Mapping[str, Option] = MappingProxyType(
    {
        "trees": Option(title="Trees in each forest", value=TREES, limits=(5, 1000)),
        "trimmed": Option(
            title="Clips are already trimmed to end on the expression (1) or not (0)",
            value=0,
            limits=(0, 1),
        ),
        "from_rest": Option(
            title="Read each face as its change from the relaxed one (1), or as it is (0)",
            value=1,
            limits=(0, 1),
        ),
    }
)


class Reading(NamedTuple):
    """The options that decide what a forest is given."""

    trimmed: bool = False
    from_rest: bool = False

    @classmethod
    def of(cls, options: Mapping[str, float]) -> Self:
        return cls(*(bool(round(options.get(name, 0))) for name in cls._fields))


CHILD_MEASURES = {
    "recognition_rate": ("Recognition rate", "Share of faces read as the feeling asked for."),
    "target_probability": (
        "Probability of the feeling asked for",
        "The emotion model's mean probability for the feeling asked for.",
    ),
    "ambiguity": (
        "Ambiguity",
        "Entropy of the four probabilities: 0 is a clear face, and 1 a wholly ambiguous one.",
    ),
    "anger_as_joy": ("Anger read as joy", "Share of angry faces that the model read as joy."),
}
ACTION_UNITS = {
    "au01": "Inner brows up",
    "au02": "Outer brows up",
    "au04": "Brows furrowed",
    "au05": "Upper lids up",
    "au06": "Cheeks up",
    "au07": "Lids tight",
    "au09": "Nose wrinkled",
    "au10": "Upper lip up",
    "au12": "Smile",
    "au14": "Dimples",
    "au15": "Lip corners down",
    "au17": "Chin up",
    "au18": "Lips puckered",
    "au20": "Lips stretched",
    "au23": "Lips tight",
    "au24": "Lips pressed",
    "au25": "Mouth open",
    "au26": "Jaw dropped",
    "au28": "Lips sucked in",
}


def trials(protocol: Protocol) -> list[Step]:
    return [step for step in protocol.steps if step.key != BASELINE]


def describe(name: str) -> tuple[str, str]:
    if name in CHILD_MEASURES:
        return CHILD_MEASURES[name][1], "0 to 1"
    if name in ACTION_UNITS:
        return f"{ACTION_UNITS[name]} at the apex: a geometric estimate.", "0 to 1"
    return {
        "usable_clips": ("Posed faces that could be measured.", "clips"),
        "valid_fraction": (f"Frames with a face turned at most {MAX_ANGLE} degrees.", "0 to 1"),
        "apex_s": ("When the face was near its fullest expression: the apex.", "seconds"),
    }.get(name) or (f"The emotion model's probability of {name.split('.')[-1]}.", "0 to 1")
