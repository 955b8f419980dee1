"""Gaze against irises that are moved by known amounts: python -m bench.gaze"""

import tempfile
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

import earlylook
from bench.tracker.material import DATA, HELD_OUT_PORTRAITS, TUNING_PORTRAITS, portrait, show
from tests.tracker.filming import film

EYE_RADIUS = 0.13
"""Of the distance between the outer eye corners: 12 mm of 90."""
LOOKS = np.repeat([0, 10, -10, 0, 20, -20, 0, 5, -5], 20)
"""Degrees to the picture's right, by frame. The eyes jump, and then hold still."""
# In the London Set's own templates, for each eye: the pupil, the iris, and the lids' edge.
EYES = [
    (0, slice(2, 10), [18, 19, 20, 21, 22, 30, 29, 28]),
    (1, slice(10, 18), [23, 24, 25, 26, 27, 33, 32, 31]),
]


def looking(picture, points, degrees):
    """Each iris slides between lids that stay still, and the white stretches to make room."""
    shift = EYE_RADIUS * np.linalg.norm(points[27] - points[18]) * np.sin(np.radians(degrees))
    y, x = np.indices(picture.shape[:2], np.float32)
    for pupil, iris, lids in EYES:
        radius = np.linalg.norm(points[iris] - points[pupil], axis=1).mean()
        edges = points[pupil, 0] + np.array([-radius, radius])
        left, right = points[lids, 0].min() - radius, points[lids, 0].max() + radius
        inside = cv2.fillConvexPoly(np.zeros_like(x), cv2.convexHull(np.int32(points[lids])), 1) > 0
        x[inside] = np.interp(x[inside], [left, *(edges + shift), right], [left, *edges, right])
    return cv2.remap(picture, x, y, cv2.INTER_LINEAR)


def measured(face, eye_px, scratch):
    picture = portrait(face)
    points = np.loadtxt(DATA / f"portraits/neutral/{face}.tem", skiprows=1, max_rows=189)
    side = 2 * round(len(picture) * eye_px / np.linalg.norm(points[27] - points[18]) / 2)
    stills = {
        look: cv2.resize(looking(picture, points, look), (side, side), interpolation=cv2.INTER_AREA)
        for look in set(LOOKS)
    }
    video = film(scratch / "looks.mp4", (stills[look] for look in LOOKS))
    gaze = earlylook.track(video, landmarks=False).to_frame().gaze_yaw
    seen = gaze.notna()
    return {
        "eye_px": eye_px,
        "gain": np.polyfit(LOOKS[seen], gaze[seen], 1)[0],
        "r": gaze.corr(pd.Series(LOOKS)),
        "error": (gaze - LOOKS).abs().mean(),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, faces in (("Tuning", TUNING_PORTRAITS), ("Held-out", HELD_OUT_PORTRAITS)):
            table = pd.DataFrame(measured(f, px, Path(folder)) for px in (80, 140) for f in faces)
            show(f"{name} portraits", table.groupby("eye_px").agg(["mean", "min", "max"]))
