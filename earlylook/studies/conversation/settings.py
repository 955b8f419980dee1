"""The study's names and fixed numbers."""

from collections.abc import Iterable

KEY = "conversation"
TITLE = "Face and voice in conversation"
VERSION = "2"
AQ, ADIR = "aq_total", "adir_social"
TITLES = {AQ: "Autism-Spectrum Quotient (AQ)", ADIR: "ADI-R reciprocal social interaction"}
AQ_CUT_OFF = 32
PREVALENCE = 0.01
SCORE, SEVERITY = "conversation_score", "adir_social_estimate"

LOUDNESS, SPECTRUM, SPEECH = "loudness", "spectrum", "speech"
"""A Track's extras: loudness by row, and the values of `VOICE` and of `PROSODY`."""

MFCCS = 40
FEWEST = 5
"""Of each group: one for every outer fold."""
MIN_TRACKED = 0.9
MIN_OF_PART = 0.5
"""Of a part's frames with a face, and of its time with sound."""

UNITS = {
    "01": "inner brow raise",
    "02": "outer brow raise",
    "04": "brow furrow",
    "05": "upper lid raise",
    "06": "cheek raise",
    "07": "lid tightening",
    "09": "nose wrinkle",
    "10": "upper lip raise",
    "12": "smile",
    "14": "dimple",
    "15": "lip corner drop",
    "17": "chin raise",
    "20": "lip stretch",
    "23": "lip tightening",
    "25": "mouth opening",
    "26": "jaw drop",
    "28": "lip suck",
    "45": "blink",
}
INTENSITIES = tuple(f"AU{unit}_intensity" for unit in UNITS if unit != "28")
OCCURRENCES = tuple(f"AU{unit}_occurrence" for unit in UNITS)
GAZE = ("gaze_x", "gaze_y")
CHANNELS = (*INTENSITIES, *OCCURRENCES, *GAZE)
SUMMARIES = {
    "mean": "Mean",
    "sd": "Standard deviation",
    "skew": "Skewness",
    "kurtosis": "Excess kurtosis",
    "max": "Maximum",
    "tmax": "Time of the first maximum",
}

_SETS = {
    "au_intensity": tuple(f"{one}.{summary}" for one in INTENSITIES for summary in SUMMARIES),
    "au_occurrence": tuple(f"{one}.mean" for one in OCCURRENCES),
    "gaze": tuple(f"{one}.{summary}" for one in GAZE for summary in SUMMARIES),
}
VIDEO = sum(_SETS.values(), ())
VOICE = ("rms.mean", *(f"mfcc_{number}.mean" for number in range(MFCCS)))
FEATURE_SETS = _SETS | {"video": VIDEO, "voice": VOICE, "all": VIDEO + VOICE}
"""Each part's features, without the part's prefix."""
SMILE = "AU12_intensity.mean"

PROSODY = {
    "pitch.mean": ("Mean pitch", "Hz"),
    "pitch.sd": ("Standard deviation of pitch", "Hz"),
    "jitter": ("Jitter: change in period from one vocal cycle to the next", "share of the mean"),
    "shimmer": ("Shimmer: change in strength from one cycle to the next", "share of the mean"),
    "hnr": ("Harmonics-to-noise ratio", "dB"),
    "time_speaking": ("Time speaking, with pauses of up to 0.3 s", "s"),
    "answer_delay": ("Delay before answering", "s"),
}
"""Of the parts in which the person answers. No model uses them."""


def answers(part: str) -> bool:
    return part.endswith("_speak")


def feature_names(parts: Iterable[str], features: Iterable[str]) -> list[str]:
    """Feature by feature, so that in `all` every video feature comes before any of the voice."""
    keys = list(parts)
    return [f"{part}.{feature}" for feature in features for part in keys]


def describe(name: str) -> tuple[str, str]:
    """A title and a unit for a measure that is named without its part."""
    if name in PROSODY:
        return PROSODY[name]
    if name == "valid_fraction":
        return "Share of the part's frames in which the face was tracked", "0 to 1"
    if name == "headphones":
        return "Whether the person said that they wore headphones", "0 or 1"
    signal, _, summary = name.partition(".")
    if signal in OCCURRENCES:
        return f"Share of frames with {UNITS[signal[2:4]]} ({signal[:4]})", "0 to 1"
    if signal in INTENSITIES:
        what, unit = f"{UNITS[signal[2:4]]} intensity ({signal[:4]})", "0 to 5"
    elif signal in GAZE:
        what, unit = f"{'sideways' if signal == GAZE[0] else 'up-and-down'} gaze", "degrees"
    elif signal == "rms":
        what, unit = "loudness (root mean square)", "share of full scale"
    else:
        what, unit = f"mel-frequency cepstral coefficient {signal.removeprefix('mfcc_')}", "dB"
    units = {"skew": "", "kurtosis": "", "tmax": "share of the part"}
    return f"{SUMMARIES[summary]} of {what}", units.get(summary, unit)
