"""The study's constants, and what each measure means."""

from typing import NamedTuple

from earlylook.face.track import RATE_HZ

KEY = "expressiveness"
VERSION = "2"

WINDOW_S = 5
"""Fixed, because a longer look gives a higher maximum."""
WINDOW_ROWS = WINDOW_S * RATE_HZ
MAX_ANGLE = 30
MIN_VALID_FRACTION = 0.5
MIN_TRIALS = 8
"""Usable ones, of each valence."""

CHANNELS = ("expressiveness", "valence")


class Kind(NamedTuple):
    """Of picture."""

    suffix: str
    sign: int
    word: str


KINDS = {"negative": Kind("neg", -1, "unpleasant"), "positive": Kind("pos", 1, "pleasant")}
"""By a step's condition."""
RATINGS = ("empathy", "arousal")
RECOGNITION = "recognition"
"""These are keys of the protocol's screens."""


class Meaning(NamedTuple):
    title: str
    sentence: str
    unit: str


_UNITS = {"expressiveness": "0 to 100", "valence": "−100 to 100"}
_ASKED = {
    "empathy": ("Feeling alike", "how closely their feelings matched the pictured person's"),
    "arousal": ("Feeling stirred up", "how stirred up they felt"),
}
SHARE = "0 to 1"

FEATURES = {
    f"{channel}_{kind.suffix}": Meaning(
        f"{channel.capitalize()}, {kind.word} pictures",
        f"Mean peak {channel} over the usable {kind.word} pictures.",
        _UNITS[channel],
    )
    for channel in CHANNELS
    for kind in KINDS.values()
}
"""What people are clustered on."""
OF_THE_FACE = FEATURES | {
    "mean_expressiveness": Meaning(
        "Mean expressiveness", "Mean of the two expressiveness features.", _UNITS["expressiveness"]
    ),
    "congruence": Meaning(
        "Congruence", "Share of usable pictures whose peak valence has the picture's sign.", SHARE
    ),
    "flat_share": Meaning(
        "Neither smile nor frown", "Share of usable pictures whose peak valence is 0.", SHARE
    ),
}
OF_THE_ANSWERS = {
    "emotion_recognition": Meaning(
        "Emotion recognition", "Share of answers that named the pictured feeling.", SHARE
    )
} | {
    f"{rating}_rating_{kind.suffix}": Meaning(
        f"{title}, {kind.word} pictures",
        f"Mean rating, for {kind.word} pictures, of {asked}.",
        "1 to 9",
    )
    for rating, (title, asked) in _ASKED.items()
    for kind in KINDS.values()
}
OF_A_PERSON = OF_THE_FACE | OF_THE_ANSWERS
OF_A_TRIAL = {
    "fixation_s": ("How long a cross was shown before the picture.", "seconds"),
    "valid_fraction": (f"Share of the first {WINDOW_S} s in which the face was measured.", SHARE),
    "peak_expressiveness": (
        f"Highest expressiveness in the picture's first {WINDOW_S} s.",
        _UNITS["expressiveness"],
    ),
    "peak_valence": (
        f"The valence farthest from 0 in the picture's first {WINDOW_S} s, with its sign.",
        _UNITS["valence"],
    ),
    **{
        f"{key}_rating": (f"The rating of {asked}.", "1 to 9") for key, (_, asked) in _ASKED.items()
    },
    "recognised": ("Whether the answer named the pictured feeling.", "0 or 1"),
}

SRS_SUBSCALES = {
    "srs_awareness": "SRS-2 social awareness",
    "srs_cognition": "SRS-2 social cognition",
    "srs_communication": "SRS-2 social communication",
    "srs_motivation": "SRS-2 social motivation",
    "srs_repetitive": "SRS-2 restricted and repetitive behaviour",
}
COVARIATES = {
    "srs_total": ("SRS-2 total", (0, 195)),
    **{name: (title, (0, 120)) for name, title in SRS_SUBSCALES.items()},
    "ados_total": ("ADOS total", (0, 40)),
    "ados_severity": ("ADOS calibrated severity", (1, 10)),
}
"""The SRS-2's limits let in raw scores and T-scores: a cohort must keep to one of the two."""

SUBTYPES = ("more expressive", "less expressive")
