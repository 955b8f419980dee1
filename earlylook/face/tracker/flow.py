"""How a face moved from one frame to the next, read from the picture itself."""

import math
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from earlylook.face.frame import Pixels
from earlylook.face.tracker.fitting import RIGID, Fitter, rigid_fields
from earlylook.face.tracker.layout import COARSE_PATCHES, PATCHES, apart, carried
from earlylook.face.tracker.matching import SIZE, match
from earlylook.face.tracker.square import Square
from earlylook.values import Floats

# The face is scaled to this eye distance. Finer detail only adds the encoder's errors.
_EYE_PX, _SIDE = 48, 128
_LEVELS = (np.arange(len(PATCHES)), *COARSE_PATCHES)
_PARENTS = [
    apart(PATCHES[fine], PATCHES[coarse]).argmin(axis=1) for fine, coarse in pairwise(_LEVELS)
]
_CARRIED = np.ascontiguousarray(carried(PATCHES, reach=3).T, np.float32)
_x, _y = np.abs(PATCHES[:, 0]), PATCHES[:, 1]
_STEADY = np.flatnonzero((_y > 8) & (_y < 45) & (_x < 62) | (_y <= 8) & (_y > -10) & (_x < 12))
_WATCHED = np.array(
    [
        (_y < -14) & (_y > -35) & (_x < 66),
        np.hypot((PATCHES[:, 0] + 36) / 12, _y / 7) < 1,
        np.hypot((PATCHES[:, 0] - 36) / 12, _y / 7) < 1,
        np.hypot(_x / 32, (_y - 77) / 14) < 1,
    ],
    float,
)


@dataclass(frozen=True)
class Shift:
    """Lengths are percent of the eye distance, on the upright face."""

    landmarks: Floats
    """3 x 478: the previous frame's, carried along, in the picture's pixels."""
    own: Floats
    """2 x 478: movement that is not the head's."""
    unexplained: Floats
    """Change of look that no shift accounts for, as the movement that would cause as much: of the
    brows, the eyes and the lips. It is high when lips part, eyes blink or a hand comes between."""
    scatter: float
    """How far the patches on the nose and cheeks disagree with the fit."""
    growth: float
    """How far the eye corners moved outwards because the head came closer."""


class Flow:
    def __init__(self, luma: Pixels) -> None:
        self._luma = luma
        self._square: Square | None = None
        self._before: list[Floats] = []
        self._fit = Fitter()
        self._rigid = np.zeros((RIGID, 2, _CARRIED.shape[0]), np.float32)

    def to(self, luma: Pixels, landmarks: Floats) -> Shift:
        """From the previous picture, on which the face had `landmarks` (3 x 478), to this one."""
        centre = landmarks.sum(axis=1) / landmarks.shape[1]
        eyes = (landmarks[:, 263] - landmarks[:, 33]).tolist()
        eye_px, level = math.hypot(*eyes), complex(*eyes[:2]) / abs(complex(*eyes[:2]))
        wanted = Square(complex(*centre[:2]), level * eye_px * _SIDE / _EYE_PX)
        # Both pictures are cut alike, so that cutting cannot pass for movement.
        if self._square is None or self._square.offset(wanted) > 0.04:
            self._square, self._before = wanted, _pyramid(self._luma, wanted)[0]
        after, brightness = _pyramid(luma, self._square)

        step = self._square.across / _SIDE
        to_face = turning(100 / eye_px * abs(step) / step)
        face = to_face @ (landmarks - centre[:, None])
        points = face.astype(np.float32) @ _CARRIED
        unit = 100 / eye_px * abs(step)
        middle = (wanted.centre - self._square.centre) / step + (_SIDE - 1) / 2 * (1 + 1j)
        centres = points[:2] / unit + [[middle.real], [middle.imag]]
        shifts, quality = _match_levels(self._before, after, centres)
        column, row = (centres + 0.5).astype(int)
        light = brightness.take(row * _SIDE + column, mode="clip")
        self._luma, self._before = luma, after
        quality[:3] /= unit**2
        quality[4:] *= unit
        grain = _median(quality[3]) + 1e-7
        rigid, own, misfit = self._fit(
            points, shifts * unit, quality, grain, light / _median(light)
        )

        head = rigid @ rigid_fields(face, self._rigid).reshape(RIGID, -1)
        face[2] += (rigid[[4, 5, 2]] * (-0.02, -0.02, 0.02)) @ face
        face[:2] += head.reshape(2, -1) + own
        moved = turning(eye_px / 100 * step / abs(step)) @ face + centre[:, None]

        change = _WATCHED @ np.maximum(quality[3] - 2 * _median(quality[3, _STEADY]), 0)
        texture = _WATCHED @ (quality[0] + quality[2]) + 1e-12
        brows, left, right, lips = (SIZE * np.sqrt(change / texture)).tolist()
        error, weight = misfit[:, _STEADY].sum(axis=1)
        scatter = math.sqrt(error / weight)
        # In a noisy picture everything changes its look a little.
        noise = min(max(scatter - 0.15, 0), 0.25)
        return Shift(
            moved, own, np.array([brows, max(left, right), lips]) - noise, scatter, float(rigid[2])
        )


def turning(factor: complex) -> Floats:
    """The 3-D matrix that turns and scales as multiplying x + iy by `factor` does."""
    return np.array(
        [[factor.real, -factor.imag, 0], [factor.imag, factor.real, 0], [0, 0, abs(factor)]]
    )


def _median(values: Floats) -> float:
    return float(np.sort(values)[len(values) // 2])


def _pyramid(luma: Pixels, square: Square) -> tuple[list[Floats], Floats]:
    """The face at three sizes, each divided by its local mean; and that mean at the finest."""
    levels = [square.cut(luma, _SIDE, blur=0.7) + 1]
    for _ in COARSE_PATCHES:
        levels.append(cv2.pyrDown(levels[-1]))
    means = [cv2.blur(level, (13, 13)) for level in levels]
    return [level / mean for level, mean in zip(levels, means, strict=True)], means[0]


def _match_levels(
    before: list[Floats], after: list[Floats], centres: Floats
) -> tuple[Floats, Floats]:
    """Coarse to fine: each patch starts from where the nearest larger one went."""
    shifts = np.zeros((2, len(_LEVELS[2])))
    for level in (2, 1, 0):
        if level < 2:
            shifts = 2 * shifts.take(_PARENTS[level], axis=1)
        quality = np.empty((8, shifts.shape[1]))
        at = centres.take(_LEVELS[level], axis=1) / 2**level
        match(before[level], after[level], at, shifts, 0.1 if level else 0.05, quality)
    return shifts, quality
