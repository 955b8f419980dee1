"""Explains the patches' shifts as a rigid head plus muscles: a robust Bayesian linear fit.

Only the two frames at hand enter, so nothing is smoothed over time. Each round sets the spread of
the prior from the movement that the round before found, so a resting mouth is held to a few broad
shapes and a lively one is free to do anything. Lengths are percent of the eye distance.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from earlylook.face.geometry import BROW, MOUTH
from earlylook.face.tracker.layout import FACE, ON_RIM, PATCHES
from earlylook.face.tracker.least_squares import multiply, solve
from earlylook.face.tracker.muscles import fields
from earlylook.values import Floats

RIGID = 6
"""Shifts in x and y, growth, roll, and the two turns, which move a point by its depth."""
_ROUNDS = 3
_FIRST_SPREAD = 1.0
_CODEC_ERROR = 0.05
"""An encoder rounds each block's movement, however sharp its texture."""
_EDGE_SHARE = 0.87
"""How far a patch is taken from its centre towards its strongest edge."""

_FIELDS, _GROUPS = fields(FACE)
_WINDOW = 2.7 * np.array([(x, y) for x in (-1, 0, 1) for y in (-1.2, -0.4, 0.4, 1.2)])
_middle, _right, _left, _lower, _upper = (
    fields(PATCHES[:, None] + _WINDOW + aside)[0].mean(axis=-1)
    for aside in ((0, 0), (3, 0), (-3, 0), (0, 3), (0, -3))
)
_SEEN = np.array([_middle, (_right - _left) / 6, (_lower - _upper) / 6])
"""Each field as the patches see it, and its slopes in x and y."""
_WATCHED = np.ascontiguousarray(_FIELDS[..., [*BROW, *MOUTH, 159, 386, 468, 473]])
_BROW_END, _MOUTH_END = len(BROW), len(BROW) + len(MOUTH)
# Lips roll and glisten, so they keep their look less well than skin.
_TRUST = 0.24 ** np.exp(-((PATCHES[:, 0] / 28) ** 2 + ((PATCHES[:, 1] - 77) / 12) ** 2) / 2)
_TURN_ERROR = 0.06 + 0.09 * ON_RIM


def rigid_fields(points: Floats, out: Floats) -> Floats:
    """Fills `out` (RIGID x 2 x points; zeros before) for 3 x points around their centre."""
    x, y, z = points / 50
    out[0, 0] = out[1, 1] = 1
    out[2, 0] = out[3, 1] = x
    out[2, 1], out[3, 0] = y, -y
    out[4, 0] = out[5, 1] = z
    return out


class Fitter:
    def __init__(self) -> None:
        self._design = np.zeros((RIGID + len(_FIELDS), 2, len(PATCHES)), np.float32)
        # Padded with zeros to whole blocks and whole vectors.
        height, width = len(self._design) // 4 * 4 + 4, len(PATCHES) // 32 * 64 + 64
        self._rows = np.zeros((height, width), np.float32)
        self._normal = np.zeros((height, height), np.float32)

    def __call__(
        self, points: Floats, shifts: Floats, quality: Floats, grain: float, light: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """The rigid amounts, the landmarks' own movement (2 x 478), and the patches' misfit.

        `points` is 3 x patches, `shifts` and `quality` come from `match`, and `grain` is the
        typical squared difference left in a patch. `light` is each patch's brightness over the
        typical one: an encoder neglects what is dark. The misfit is 2 x patches: the weighted
        squared error, and the weight.
        """
        rigid_fields(points, self._design)
        _at_edges(_SEEN, (_EDGE_SHARE * quality[4:]).astype(np.float32), self._design)
        texture = quality[0] + quality[2] + 1e-12
        noise = 0.005 * grain**0.164 * (1 + quality[3] / (9 * grain)) / light
        sharpness = quality[:3] / (noise * (texture * (len(texture) / texture.sum())) ** 0.36)
        # Rows: each patch's weight, and the variance that its texture does not account for.
        doubts = np.array([_TRUST, np.full(len(_TRUST), _CODEC_ERROR**2)])
        variances = np.full(len(self._design), _FIRST_SPREAD**2)
        variances[:RIGID] = 100
        amounts = np.empty(len(variances), np.float32)
        misfit = np.empty_like(doubts)
        for _ in range(_ROUNDS):
            _whiten(self._design, shifts, sharpness, doubts, self._rows, misfit[1])
            multiply(self._rows, self._normal)
            solve(self._normal, variances, amounts)
            _doubt(self._design, self._rows, amounts, _TRUST, _TURN_ERROR, doubts, misfit[0])
            _expect(_WATCHED, _GROUPS, amounts, variances)
        own = amounts[RIGID:] @ _FIELDS.reshape(len(_FIELDS), -1)
        return amounts[:RIGID], own.reshape(2, -1), misfit


@njit(cache=True, fastmath=True, error_model="numpy")
def _at_edges(seen: Floats, edges: Floats, design: Floats) -> None:
    """A patch moves as its strongest edge does, which need not lie at its centre."""
    for axis in range(2):
        x, y = edges[2 * axis], edges[2 * axis + 1]
        for i in range(len(x)):
            design[2, axis, i] += (y[i] if axis else x[i]) / 50
            design[3, axis, i] += (x[i] if axis else -y[i]) / 50
        for k in range(seen.shape[1]):
            for i in range(len(x)):
                slope = seen[1, k, axis, i] * x[i] + seen[2, k, axis, i] * y[i]
                design[RIGID + k, axis, i] = seen[0, k, axis, i] + slope


@njit(cache=True, fastmath=True, error_model="numpy")
def _whiten(
    design: Floats, shifts: Floats, sharpness: Floats, doubts: Floats, rows: Floats, weights: Floats
) -> None:
    """Scales each patch's two equations by the root of its precision. The shifts go last."""
    count = shifts.shape[1]
    root = np.empty((3, count), np.float32)
    for i in range(count):
        xx, xy, yy, extra = sharpness[0, i], sharpness[1, i], sharpness[2, i], doubts[1, i]
        # The inverse of (the inverse of the sharpness, plus `extra` in every direction).
        lift = extra * max(xx * yy - xy * xy, 0.0)
        scale = doubts[0, i] / (1 + extra * (xx + yy + lift))
        first = np.sqrt(scale * (xx + lift) + 1e-6)
        mixed = scale * xy / first
        second = np.sqrt(max(scale * (yy + lift) - mixed * mixed, 0.0) + 1e-6)
        root[0, i], root[1, i], root[2, i] = first, mixed, second
        rows[len(design), i] = first * shifts[0, i] + mixed * shifts[1, i]
        rows[len(design), count + i] = second * shifts[1, i]
        weights[i] = (first**2 + mixed**2 + second**2) / doubts[0, i]
    for k in range(len(design)):
        for i in range(count):
            rows[k, i] = root[0, i] * design[k, 0, i] + root[1, i] * design[k, 1, i]
        for i in range(count):
            rows[k, count + i] = root[2, i] * design[k, 1, i]


@njit(cache=True, fastmath=True, error_model="numpy")
def _doubt(
    design: Floats,
    rows: Floats,
    amounts: Floats,
    trust: Floats,
    turn_error: Floats,
    doubts: Floats,
    errors: Floats,
) -> None:
    """Trusts patches less where they stray from the fit, stretch, or turn with uncertain depth."""
    count = len(trust)
    fitted, own = np.zeros(2 * count, np.float32), np.zeros((2, count), np.float32)
    for k in range(len(amounts)):
        amount = amounts[k]
        for i in range(2 * count):
            fitted[i] += amount * rows[k, i]
        if k >= RIGID:
            for axis in range(2):
                for i in range(count):
                    own[axis, i] += amount * design[k, axis, i]
    typical = 0.0
    for i in range(count):
        first, second = (
            rows[len(design), i] - fitted[i],
            rows[len(design), count + i] - fitted[count + i],
        )
        errors[i] = (first * first + second * second) / doubts[0, i]
        typical += errors[i] / (1 + errors[i] / 3) / count
    turn = amounts[4] ** 2 + amounts[5] ** 2
    for i in range(count):
        doubts[0, i] = trust[i] / (0.25 + 2.4 * typical + errors[i] / 10)
        stretch = 0.025**2 * (own[0, i] ** 2 + own[1, i] ** 2)
        doubts[1, i] = _CODEC_ERROR**2 + stretch + turn_error[i] ** 2 * turn


@njit(cache=True, fastmath=True, error_model="numpy")
def _expect(watched: Floats, groups: NDArray[np.int64], amounts: Floats, variances: Floats) -> None:
    """Widens each group's prior by how far its region was just found to move."""
    brows = mouth = eyes = 0.0
    for point in range(watched.shape[2]):
        x = y = 0.0
        for k in range(len(groups)):
            x += amounts[RIGID + k] * watched[k, 0, point]
            y += amounts[RIGID + k] * watched[k, 1, point]
        moved = np.sqrt(x * x + y * y)
        if point < _BROW_END:
            brows += moved / _BROW_END
        elif point < _MOUTH_END:
            mouth += moved / (_MOUTH_END - _BROW_END)
        else:
            eyes += moved / (watched.shape[2] - _MOUTH_END)
    by_group = (
        0.055**2 + (brows * (1.35 + 2.4 * brows / (1 + brows))) ** 2,
        0.08**2 + (brows * (0.9 + 0.6 * brows / (1 + brows))) ** 2,
        0.08**2 + (mouth * (1 + 1.8 * mouth / (1 + mouth))) ** 2,
        0.14**2 + (mouth * (0.44 + 0.39 * mouth / (1 + mouth))) ** 2,
        0.035**2 + eyes**2,
    )
    for k in range(len(groups)):
        variances[RIGID + k] = by_group[groups[k]]
