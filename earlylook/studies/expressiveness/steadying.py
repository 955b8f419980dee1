"""Expression points that move only where the picture does.

The mesh wanders by 1 to 2% of the eye distance on a face that is perfectly still, which is enough
to read as a frown, and a peak picks out just that. The tracker's motion from frame to frame is far
quieter, but drifts, and under-reports large movements. So the mesh says how far a point went, and
the summed motion says how far it can have gone.
"""

from typing import TYPE_CHECKING

import numpy as np

from earlylook.face import geometry
from earlylook.face.expression import POINTS
from earlylook.face.frame_store import FrameStore
from earlylook.face.geometry import ANCHORS
from earlylook.face.grid import Grid
from earlylook.face.neutral import FRONTAL
from earlylook.values import Floats

if TYPE_CHECKING:
    from earlylook.face.frame import Frame
    from earlylook.face.tracker import Sighting

_KEPT = [*ANCHORS, *POINTS]
_PARTS = [POINTS.index(33), POINTS.index(50)]
"""Where the brows end and the eyes begin, and where the lower face does."""
TRUST = 3
"""By the mesh, a part of the face may move this many times as far as the picture did that way."""


def steadied(mesh: Floats, path: Floats) -> Floats:
    """Both are rows x points x 2, and NaN in the same rows. Nothing is smoothed over time.

    A part's departure from its usual place is only ever scaled down, and as a whole, so that no
    expression can appear that the mesh did not see.
    """
    if np.isnan(mesh).all():
        return mesh
    usual = np.nanmedian(mesh, axis=0)
    departures = (np.split(x, _PARTS, axis=1) for x in (mesh - usual, path - np.nanmedian(path, 0)))
    parts = [
        by_mesh * (TRUST * _dot(by_mesh, by_picture) / (_dot(by_mesh, by_mesh) + 1e-9)).clip(0, 1)
        for by_mesh, by_picture in zip(*departures, strict=True)
    ]
    return np.asarray(usual + np.concatenate(parts, axis=1), np.float32)


def _dot(one: Floats, other: Floats) -> Floats:
    return np.asarray((one * other).sum(axis=(1, 2), keepdims=True))


class PointKeeper:
    def __init__(self) -> None:
        self._landmarks = FrameStore(len(_KEPT), 3)
        self._motion = FrameStore(len(POINTS), 2)

    def see(self, frame: "Frame", seen: "Sighting") -> None:
        self._landmarks.append(None if seen.landmarks is None else seen.landmarks[_KEPT])
        self._motion.append(None if seen.motion is None else seen.motion[POINTS])

    def extras(self, grid: Grid) -> dict[str, Floats]:
        anchors, points = np.split(self._landmarks.drain(), [len(ANCHORS)], axis=1)
        mesh = geometry.frontal(points, *geometry.head_fit(anchors))[..., :2]
        motion, found = self._motion.drain(), np.isfinite(mesh).all(axis=(1, 2))
        # Across a gap or a cut, only the mesh knows what changed.
        by_mesh = np.diff(mesh[found], axis=0, prepend=mesh[found][:1])
        path = np.full_like(mesh, np.nan)
        path[found] = np.where(np.isnan(motion[found]), by_mesh, motion[found]).cumsum(axis=0)
        return {FRONTAL: steadied(grid.sample(mesh), grid.sample(path))}
