"""Each picture's first five seconds: the two channels, and their peaks."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from earlylook.face import expression, neutral
from earlylook.face.track import RATE_HZ, Track
from earlylook.face.validity import Exclusion
from earlylook.protocol import Protocol, Step
from earlylook.studies.expressiveness import settings
from earlylook.studies.expressiveness.settings import CHANNELS, MAX_ANGLE, WINDOW_ROWS
from earlylook.values import Floats

NO_NEUTRAL = "no neutral face"
_BETWEEN = 2
"""Missing rows between joined recordings, so that no 5-row median reaches from one to the next."""


@dataclass(frozen=True)
class Trial:
    channels: dict[str, Floats]
    """Over the window, NaN where a frame is not valid."""
    lost: dict[str, float]
    """Share of the window, by cause, largest first."""

    @cached_property
    def valid_fraction(self) -> float:
        return float(np.isfinite(self.channels["valence"]).mean())

    @property
    def usable(self) -> bool:
        return self.valid_fraction >= settings.MIN_VALID_FRACTION

    def peak_row(self, channel: str) -> int:
        """Where the channel is farthest from 0. The earliest wins a tie."""
        return int(np.nanargmax(np.abs(self.channels[channel])))

    def peak(self, channel: str) -> float:
        return float(self.channels[channel][self.peak_row(channel)]) if self.usable else np.nan


def pictures(protocol: Protocol) -> list[Step]:
    return [step for step in protocol.steps if step.camera and not step.practice]


def onset_row(protocol: Protocol, step: Step) -> int:
    """The picture appears after the fixation cross, where there is one."""
    crosses = (s.seconds for s in protocol.screens(step) if s.measured and s.show == "cross")
    return round(sum(crosses) * RATE_HZ)


def trials_of(tracks: Mapping[str, Track], onsets: Mapping[str, int]) -> dict[str, Trial]:
    """Of the steps in `onsets` that were recorded, all against one neutral face."""
    recorded = {key: tracks[key] for key in onsets if key in tracks}
    channels = _against_neutral(recorded, onsets)
    return {
        key: _trial(track, channels.get(key, track.signals), onsets[key])
        for key, track in recorded.items()
    }


def _against_neutral(
    tracks: Mapping[str, Track], onsets: Mapping[str, int]
) -> dict[str, dict[str, Floats]]:
    """The neutral face is the median over all fixation screens, or else over all that was filmed.

    Another tracker's channels come without points, and are left as they are.
    """
    own = {key: track for key, track in tracks.items() if neutral.FRONTAL in track.extras}
    if not own:
        return {}
    gap = np.full((_BETWEEN, len(expression.POINTS), 2), np.nan, np.float32)
    points = np.concatenate([p for t in own.values() for p in (t.extras[neutral.FRONTAL], gap)])
    fixations = [neutral.baseline(track, slice(onsets[key])) for key, track in own.items()]
    resting = expression.neutral_face(np.concatenate(fixations))
    angles = {key: np.c_[one.signals["yaw"], one.signals["pitch"]] for key, one in own.items()}
    at_rest = [one[: onsets[key]] for key, one in angles.items()]
    if np.isnan(resting).any():
        at_rest = list(angles.values())
        resting = np.broadcast_to(neutral.neutral_over(own.values()), resting.shape)
    usual = expression.usual_angles(np.concatenate(at_rest))
    turns = [np.pad(expression.head_turn(one, usual), (0, _BETWEEN)) for one in angles.values()]
    units = expression.action_units(expression.Face(points, resting), np.concatenate(turns))
    joined = expression.affect(units)
    ends = np.cumsum([len(track) + _BETWEEN for track in own.values()])
    return {
        key: {name: joined[name][end - _BETWEEN - len(track) : end - _BETWEEN] for name in CHANNELS}
        for (key, track), end in zip(own.items(), ends, strict=True)
    }


def _trial(track: Track, channels: Mapping[str, Floats], onset: int) -> Trial:
    def window(values: Floats) -> Floats:
        """What a short recording lacks is missing."""
        whole, held = np.full(WINDOW_ROWS, np.nan), values[onset : onset + WINDOW_ROWS]
        whole[: len(held)] = held
        return whole

    found, exclusion, yaw, pitch = (
        window(track.signals[name]) for name in ("face_found", "exclusion", "yaw", "pitch")
    )
    values = {name: window(channels[name]) for name in CHANNELS}
    causes: dict[str, NDArray[np.bool_]] = {
        Exclusion.NOT_RECORDED.label: np.isnan(found) | (exclusion == Exclusion.NOT_RECORDED),
        Exclusion.NO_FACE.label: found == 0,
        Exclusion.TURNED_AWAY.label: np.abs(yaw) > MAX_ANGLE,
        Exclusion.UP_OR_DOWN.label: np.abs(pitch) > MAX_ANGLE,
        NO_NEUTRAL: np.isnan(values["expressiveness"] + values["valence"]),
    }
    valid, lost = np.ones(WINDOW_ROWS, bool), {}
    for cause, rows in causes.items():
        lost[cause] = np.count_nonzero(valid & rows) / WINDOW_ROWS
        valid &= ~rows
    return Trial(
        {name: np.where(valid, series, np.nan) for name, series in values.items()},
        {cause: lost[cause] for cause in sorted(lost, key=lambda c: -lost[c]) if lost[cause]},
    )
