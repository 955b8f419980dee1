"""Action units, affect and gaze, as geometric estimates against the person's own neutral face.

Lengths are in percent of the eye distance, on frontal points. A row without a face is NaN.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from earlylook.values import Floats

POINTS = [
    *(107, 336, 70, 63, 293, 300),  # brows
    *(33, 133, 362, 263, 159, 386, 145, 374, 468, 473),  # eye corners, lids, irises
    *(50, 280, 129, 358, 2),  # cheeks, nose
    *(61, 291, 37, 267, 0, 13, 14, 17, 18, 199, 152),  # lips, chin
]
"""The mesh points that this module reads, in the order in which it takes them."""

MIN_NEUTRAL_ROWS = 30
OCCURS = 0.2
"""An action unit is present from this activation."""
_EYE_RADIUS = 13
_IRIS_GAIN = np.array([0.6, 1])
"""The mesh drags the eye's corners along with the iris, and so sees this much of a sideways look.
Measured by bench/gaze.py. A look up or down has no known answer."""
_PLAIN_SMILE, _FEWEST_UNSMILING = 38, 5
"""The corners' height over the lips' middle plus half their distance. The widest of 24 neutral
portraits has 35."""
_FLOOR, _HIGHEST_FLOOR = 0.1, 0.6
# fmt: off
_FLOOR_PER_DEGREE = {
    "au01": 0.009, "au02": 0.016, "au04": 0.013, "au05": 0.037, "au06": 0.012, "au07": 0.046,
    "au09": 0.004, "au10": 0.014, "au12": 0.003, "au14": 0.011, "au15": 0.030, "au17": 0.037,
    "au18": 0.015, "au20": 0.011, "au23": 0.009, "au24": 0.009, "au25": 0.006, "au26": 0.019,
}
"""What the mesh invents on a rigid face as it turns: fitted to 15 filmed portraits."""
# fmt: on
_TURN_LINGERS = 15
"""Rows on either side of a turn that carry its error."""


class Face:
    """Frontal `POINTS` (rows x points x 2 or more) beside the neutral face's."""

    def __init__(self, points: Floats, neutral: Floats) -> None:
        self._points, self._neutral = points[..., :2], neutral[..., :2]

    def shift(self, *indices: int) -> Floats:
        at = [POINTS.index(index) for index in indices]
        return np.asarray((self._points[:, at] - self._neutral[at]).mean(axis=1))

    def up(self, *indices: int) -> Floats:
        return -self.shift(*indices)[:, 1]

    def longer(self, *pairs: tuple[int, int]) -> Floats:
        return _length(self._points, pairs) - _length(self._neutral, pairs)

    def relative_length(self, *pairs: tuple[int, int]) -> Floats:
        return _length(self._points, pairs) / _length(self._neutral, pairs)


def _length(points: Floats, pairs: tuple[tuple[int, int], ...]) -> Floats:
    starts, ends = ([POINTS.index(index) for index in side] for side in zip(*pairs, strict=True))
    return np.asarray(
        np.linalg.norm(points[..., starts, :] - points[..., ends, :], axis=-1).mean(-1)
    )


def neutral_face(baseline: Floats) -> Floats:
    """The median of each point over the baseline's rows; NaN with fewer than 30 of them.

    Rows that plainly smile are left out wherever there are others, so that a smile which fills
    most of a recording is still a smile.
    """
    if len(baseline) < MIN_NEUTRAL_ROWS:
        return np.full(baseline.shape[1:], np.nan)
    shape = Face(baseline, np.zeros(baseline.shape[1:]))
    smiling = shape.up(61, 291) - shape.up(13, 14) + shape.longer((61, 291)) / 2 > _PLAIN_SMILE
    others = baseline[~smiling]
    return np.asarray(np.median(others if len(others) >= _FEWEST_UNSMILING else baseline, axis=0))


def usual_angles(angles: Floats) -> Floats:
    """The median of these rows x (yaw, pitch), or straight ahead if there are none."""
    known = angles[np.isfinite(angles).all(axis=1)]
    return np.asarray(np.median(known, axis=0)) if len(known) else np.zeros(2)


def head_turn(angles: Floats, usual: Floats) -> Floats:
    """For each row, the most degrees that the head is from `usual` within half a second."""
    away = np.pad(np.nan_to_num(np.hypot(*(angles - usual).T)), _TURN_LINGERS)
    return np.asarray(sliding_window_view(away, 2 * _TURN_LINGERS + 1).max(axis=1))


def action_units(face: Face, turn: Floats | float = 0) -> dict[str, Floats]:
    """Activations from 0 to 1, after a 5-row median (not for blinks).

    Under 0.1 counts as 0, and so does what a `head_turn` of this size could have caused by itself.
    Anything larger keeps its full value.
    """
    wider, corners_up = face.longer((61, 291)), face.up(61, 291)
    thinner = 1 - face.relative_length((0, 13), (14, 17))
    raw = {
        "au01": face.up(107, 336) / 8,
        "au02": face.up(70, 63, 293, 300) / 6,
        "au04": (-face.up(107, 336) - face.longer((107, 336))) / 8,
        "au05": face.up(159, 386) / 2.5,
        "au06": face.up(50, 280) / 4,
        "au07": face.up(145, 374) / 2,
        "au09": -face.longer((133, 129), (362, 358)) / 4,
        # A smile lifts the upper lip too, by up to about half as much as the corners.
        "au10": (face.up(37, 267) - np.maximum(corners_up, 0) / 2) / 8,
        "au12": (corners_up + wider / 2) / 14,
        "au15": (face.up(13, 14) - corners_up) / 4,
        "au17": face.up(18, 199) / 8,
        "au18": -wider / 12,
        "au20": (wider - 2 * np.maximum(corners_up, 0)) / 10,
        "au25": face.longer((13, 14)) / 10,
        "au26": face.longer((2, 152)) / 20,
        "au28": (thinner - 0.5) / 0.3,
        "au45": (0.7 - face.relative_length((159, 145), (386, 374))) / 0.4,
    }
    units = {name: values.clip(0, 1) for name, values in raw.items()}
    units["au14"] = units["au20"] * (1 - units["au25"])
    units["au23"] = ((1 - units["au12"]) * thinner / 0.4).clip(0, 1)
    units["au24"] = units["au23"] * (1 - units["au25"])
    steady = {name: a if name == "au45" else _median_of_five(a) for name, a in units.items()}

    def floor(name: str) -> Floats:
        return np.minimum(_FLOOR + _FLOOR_PER_DEGREE.get(name, 0) * turn, _HIGHEST_FLOOR)

    return {name: np.where(a < floor(name), 0, a) for name, a in sorted(steady.items())}


def _median_of_five(values: Floats) -> Floats:
    """Centred, over the values that are present. Gaps stay gaps."""
    padded = np.full(len(values) + 4, np.nan, values.dtype)
    padded[2:-2] = values
    a, b, c, d, e = (padded[start : start + len(values)] for start in range(5))
    low = np.maximum(np.minimum(a, b), np.minimum(c, d))
    high = np.minimum(np.maximum(a, b), np.maximum(c, d))
    middle = np.maximum(np.minimum(low, high), np.minimum(np.maximum(low, high), e))
    # Sorting is far slower, so it is kept for the few windows that reach into a gap.
    edges = np.flatnonzero(np.isnan(middle) & ~np.isnan(values))
    windows = np.sort(padded[edges[:, None] + np.arange(5)])
    present, rows = np.isfinite(windows).sum(axis=1), np.arange(len(edges))
    middle[edges] = (windows[rows, (present - 1) // 2] + windows[rows, present // 2]) / 2
    return np.asarray(middle)


def affect(units: dict[str, Floats]) -> dict[str, Floats]:
    """Positive, neutral and negative sum to 1; valence is ±100; expressiveness is 0 to 100."""

    def strongest(*numbers: int) -> Floats:
        return np.asarray(np.max([units[f"au{number:02}"] for number in numbers], axis=0))

    smile = units["au12"]
    positive = 0.75 * smile + 0.25 * np.minimum(units["au06"], smile)
    negative = (1 - smile) * strongest(1, 4, 9, 10, 15, 17, 24, 28)
    return {
        "valence": 100 * (positive - negative),
        "expressiveness": 50 * (strongest(2, 4, 9) + strongest(12, 15, 17, 18, 24, 25, 28)),
        "positive": positive,
        "neutral": 1 - positive - negative,
        "negative": negative,
    }


def gaze(face: Face, yaw: Floats, pitch: Floats, eyes_closing: Floats) -> dict[str, Floats]:
    """Degrees from the recording's median direction: the head's angle plus the eyes' own.

    NaN while the eyes close.
    """
    offset = (face.shift(468, 473) - face.shift(33, 133, 362, 263)) / _IRIS_GAIN
    angles = np.degrees(np.arcsin((offset / _EYE_RADIUS).clip(-1, 1))) + np.c_[yaw, pitch]
    seen = eyes_closing < OCCURS
    angles[~seen] = np.nan
    if seen.any():
        angles -= np.median(angles[seen], axis=0)
    return {"gaze_yaw": angles[:, 0], "gaze_pitch": angles[:, 1]}
