"""Frames in, one face's landmarks and motion out."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from earlylook.face.frame import Frame
from earlylook.face.person import FaceHint, SeenFace
from earlylook.face.tracker import choosing
from earlylook.face.tracker.noise import NoiseMeter
from earlylook.face.tracker.people import Person, Roster
from earlylook.face.tracker.watch import Watch
from earlylook.values import Floats

VERSION = "flow-6"


@dataclass(frozen=True)
class Sighting:
    time_s: float
    landmarks: Floats | None = None
    """478 x 3, pixels; None when the participant is not surely found."""
    motion: Floats | None = None
    """478 x 2: displacement since the previous frame without the head's, in the upright face's
    axes and in percent of the distance between the outer eye corners. None after a frame without
    landmarks, across a cut, and while something hides the mouth."""


class FaceTracker:
    """Follows the participant through one recording. docs/methods/tracker.md explains how."""

    def __init__(self, hint: FaceHint | None = None) -> None:
        self.faces: tuple[SeenFace, ...] = ()
        """Everyone seen, the measured face first."""
        self.noise_floor: float | None = None
        self.light: float | None = None
        self.mistaken = False
        """Someone else was followed for a while, as when the child came in after the carer. The
        sightings must then be thrown away, and the same frames given to `follow` once more."""
        self._hint = hint or FaceHint()
        self._known = choosing.remembered(self._hint)
        self._roster = Roster(list(self._known))
        self._aspect = 1.0
        self._settled: Person | None = None

    def follow(self, frames: Iterable[Frame]) -> Iterator[Sighting]:
        """One sighting for each frame. The attributes are set when the frames run out."""
        again, watch = self.mistaken, None
        self._roster.rewind(self._settled)
        noise, lights = NoiseMeter(), array("f")
        for frame in frames:
            if watch is None:
                self._aspect = frame.luma.shape[1] / frame.luma.shape[0]
                watch = Watch(
                    self._roster, (lambda: self._settled) if again else self._choose, frame
                )
            step = watch.step(frame)
            noise.add(step)
            if step is None:
                yield Sighting(frame.time_s)
                continue
            if step.face:
                lights.append(step.face.light)
            motion = None if step.motion is None else step.motion.astype(np.float32)
            yield Sighting(frame.time_s, step.landmarks.astype(np.float32), motion)
        if not again:
            self._settled = self._choose()
        self.mistaken = (
            not again and watch is not None and watch.followed != {self._settled} - {None}
        )
        self.noise_floor = noise.floor()
        self.light = float(np.median(lights)) if lights else None
        self.faces = self._seen_faces()

    def _choose(self) -> Person | None:
        return choosing.choose(self._roster.people, self._hint, self._known, self._aspect)

    def _seen_faces(self) -> tuple[SeenFace, ...]:
        others = [
            each for each in choosing.present(self._roster.people) if each is not self._settled
        ]
        faces = []
        for person in filter(None, [self._settled, *others]):
            time_s, place = person.visits[0]
            point = (place.x / self._aspect, place.y)
            hint = FaceHint(point=point, time_s=time_s, signature=choosing.signature(person))
            faces.append(SeenFace(hint, person.thumbnail, measured=person is self._settled))
        return tuple(faces)
