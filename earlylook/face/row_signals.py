"""Everything that a row's landmarks say: pose, validity, action units, affect and gaze."""

import numpy as np
from numpy.typing import NDArray

from earlylook.face import expression, geometry
from earlylook.face.validity import MAX_PITCH, MAX_YAW, Exclusion, exclusions
from earlylook.values import Floats

KEY_POINTS = np.array(geometry.ANCHORS + expression.POINTS)
"""The few mesh points that the signals need."""


def row_signals(
    points: Floats, centre: Floats, movement: dict[str, Floats], recorded: NDArray[np.bool_]
) -> dict[str, Floats]:
    """The columns of frames.csv after `time_s`, from `KEY_POINTS` on the grid (rows x points x 3).

    The neutral face is the median over the rows whose yaw and pitch are within the valid range.
    """
    anchors, expressive = np.split(points, [len(geometry.ANCHORS)], axis=1)
    found = np.isfinite(anchors).all(axis=(1, 2))
    rotation, scale, shift = (fit.astype(np.float32) for fit in geometry.head_fit(anchors))
    yaw, pitch, roll = geometry.head_angles(rotation)
    exclusion = exclusions(found, yaw, pitch, roll, recorded)

    frontal = geometry.frontal(expressive, rotation, scale, shift)
    facing = (np.abs(yaw) <= MAX_YAW) & (np.abs(pitch) <= MAX_PITCH)
    face = expression.Face(frontal, expression.neutral_face(frontal[facing]))

    signals = {
        "face_found": found,
        "valid": exclusion == Exclusion.NONE,
        "exclusion": exclusion,
        "face_x": centre[:, 0],
        "face_y": centre[:, 1],
        "yaw": yaw,
        "pitch": pitch,
        "roll": roll,
        **movement,
        **expression_signals(face, yaw, pitch),
    }
    # The precision of a stored Track, so that remeasuring one gives the same result.
    return {name: np.asarray(values, np.float32) for name, values in signals.items()}


def expression_signals(face: expression.Face, yaw: Floats, pitch: Floats) -> dict[str, Floats]:
    angles = np.c_[yaw, pitch]
    turn = expression.head_turn(angles, expression.usual_angles(angles))
    units = expression.action_units(face, turn)
    eyes_closing = units["au45"]
    return {
        "blink": np.where(np.isnan(eyes_closing), np.nan, eyes_closing >= expression.OCCURS),
        **expression.gaze(face, yaw, pitch, eyes_closing),
        **expression.affect(units),
        **units,
    }
