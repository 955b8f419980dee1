"""The ways in which a face changes shape, as displacement fields on the average face.

A frame's movement is a sum of these. Each field's size says how likely it is beside the others of
its group. Shapes and sizes were fitted to the tuning clips of bench/tracker.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from earlylook.face.tracker.layout import lip_line, ramp
from earlylook.values import Floats


class Group(IntEnum):
    BROWS = 0
    BROW_DETAIL = 1
    MOUTH = 2
    MOUTH_DETAIL = 3
    EYES = 4


_Field = tuple[Group, Floats | float, Floats | float]


def fields(places: Floats) -> tuple[Floats, NDArray[np.int64]]:
    """Fields x 2 x places (x and y displacement), and each field's group."""
    x, y = places[..., 0], places[..., 1]
    found = [*_brows(x, y), *_mouth(x, y), *_eyes(x, y)]
    shifts = [np.broadcast_arrays(across, down, x)[:2] for _, across, down in found]
    return np.array(shifts, np.float32), np.array([group for group, _, _ in found], np.int64)


def _bump(x: Floats, y: Floats, width: float, height: float) -> Floats:
    return np.asarray(np.exp(-((x / width) ** 2 + (y / height) ** 2) / 2))


def _brows(x: Floats, y: Floats) -> list[_Field]:
    above_eyes, aside = ramp(y, -1.3, -22), np.abs(x)
    forehead = above_eyes * _bump(x, np.minimum(y + 27, 0), 130, 28)
    arches = above_eyes * _bump(aside - 42, y + 27, 36, 7)
    knit = 0.5 * above_eyes * _bump(aside - 17, y + 22, 18, 11)
    found: list[_Field] = [
        (Group.BROWS, 0, forehead),
        (Group.BROWS, 0, 0.25 * arches),
        (Group.BROWS, 0, 0.39 * arches * np.clip(x / 22, -1, 1)),
        (Group.BROWS, -knit * np.clip(x / 12, -1, 1), knit / 2),
    ]
    for end in (-58, -18, 18, 58):
        spot = above_eyes * _bump(x - end, y + 23, 20, 14.5)
        found += [(Group.BROW_DETAIL, 0, 0.28 * spot), (Group.BROW_DETAIL, 0.16 * spot, 0)]
    return found


def _mouth(x: Floats, y: Floats) -> list[_Field]:
    below, side = y - lip_line(x), np.clip(x / 22, -1, 1)
    # Jumps from -1 to 1 across the middle of the lips, and fades out at their corners.
    slit = np.sign(below) * np.clip(1 - (x / 28) ** 2, 0, 1) ** 0.6
    lower_face = ramp(y, 44, 70)
    jaw = ramp(below, -40, 40) * (1 - np.abs(slit)) + np.maximum(slit, 0)
    corners = _bump(np.abs(x) - 30, y - 76, 17, 9.5)
    found: list[_Field] = [
        (Group.MOUTH, 0, lower_face * _bump(x, 0 * y, 51, 1) * (1 + (y - 77) / 90)),
        (Group.MOUTH, x / 42 * lower_face * _bump(x, y - 85, 35, 40), 0),
        (Group.MOUTH, 0, 1.6 * jaw * _bump(x, 0 * y, 48, 1)),
        (Group.MOUTH, 0, np.where(slit < 0, 0.24, 0.83) * slit * np.exp(-np.abs(below) / 36)),
        (Group.MOUTH, 0.68 * side * corners, -0.32 * corners),
        (Group.MOUTH, 0.14 * side * corners, 0),
        (Group.MOUTH, 0.3 * _bump(x, y - 78, 35, 20), 0),
        (Group.MOUTH, 0.5 * np.abs(side) * corners, -0.5 * side * corners),
    ]
    spots = [(_bump(x, y - 50, 22, 12), 0.06, 0.06)]
    for half in (x, -x):
        spots += [
            (_bump(half - 30, y - 76, 15, 15), 0.12, 0.45),
            (_bump(half - 11, y - 70, 15, 15) * (1 - np.maximum(slit, 0)), 0.12, 0.45),
            (_bump(half - 11, y - 83, 15, 15) * (1 + np.minimum(slit, 0)), 0.12, 0.45),
            (_bump(half - 52, y - 45, 20, 22), 0.1, 0.1),
            (_bump(half - 35, y - 112, 28, 18), 0.1, 0.1),
        ]
    for spot, across, down in spots:
        found += [(Group.MOUTH_DETAIL, across * spot, 0), (Group.MOUTH_DETAIL, 0, down * spot)]
    return found


def _eyes(x: Floats, y: Floats) -> list[_Field]:
    found: list[_Field] = [(Group.EYES, _bump(np.abs(x) - 36, y + 1, 6, 3.5), 0)]
    for half in (x, -x):
        found += [
            (Group.EYES, 0, _bump(half - 36, y + 6, 11, 5) * (y < 0)),
            (Group.EYES, 0, 0.4 * _bump(half - 36, y - 6, 12, 6) * (y > 0)),
        ]
    return found
