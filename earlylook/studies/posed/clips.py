"""A visit's clips: whether each can be used, its apex, and the face there."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from earlylook.face import expression
from earlylook.face.track import Track
from earlylook.face.validity import MAX_PITCH, MAX_YAW, Exclusion
from earlylook.studies.posed import features
from earlylook.studies.posed.keeping import UNIT
from earlylook.studies.posed.settings import (
    ACTION_UNITS,
    APEX_PERCENTILE,
    BASELINE,
    MAX_ANGLE,
    MIN_CLIPS,
    MIN_VALID,
    Reading,
)
from earlylook.values import Floats

_FEATURED = len(features.POINTS)


@dataclass(frozen=True)
class Apex:
    row: int
    features: Floats | None
    """Geometry, and then appearance where there were pixels. None for a change from a resting
    face that is not known."""
    action_units: dict[str, float]


def exclusions(track: Track) -> NDArray[np.int_]:
    """Why each row is not valid, by this study's wider limits on the head's angles."""
    signals, frame = track.signals, track.extras.get("frame", np.full(len(track), -1))
    causes = {
        Exclusion.NOT_RECORDED: signals["exclusion"] == Exclusion.NOT_RECORDED,
        Exclusion.NO_FACE: (frame < 0) | (signals["face_found"] != 1),
        Exclusion.TURNED_AWAY: np.abs(signals["yaw"]) > MAX_ANGLE,
        Exclusion.UP_OR_DOWN: np.abs(signals["pitch"]) > MAX_ANGLE,
    }
    return np.select(list(causes.values()), list(causes), Exclusion.NONE)


def _frontal(track: Track) -> Floats:
    """Rows x points x 2, NaN without a face."""
    frame = track.extras["frame"]
    points: Floats = track.extras["frontal_points"][frame].astype(np.float32) / UNIT
    points[frame < 0] = np.nan
    return points


def _facing(track: Track) -> NDArray[np.bool_]:
    yaw, pitch = (np.abs(track.signals[angle]) for angle in ("yaw", "pitch"))
    return np.asarray(
        (exclusions(track) == Exclusion.NONE) & ~(yaw > MAX_YAW) & ~(pitch > MAX_PITCH)
    )


def neutral_face(tracks: Iterable[Track]) -> Floats | None:
    """The median over the rows that face the camera. None with fewer than 30."""
    rows = [_frontal(track)[_facing(track)] for track in tracks if "frame" in track.extras]
    if sum(map(len, rows)) < expression.MIN_NEUTRAL_ROWS:
        return None
    shared = min(one.shape[1] for one in rows)
    return np.asarray(np.median(np.concatenate([one[:, :shared] for one in rows]), axis=0))


def has_baseline(tracks: Mapping[str, Track]) -> bool:
    """Whether the relaxed face was seen, and was no smile beside the usual face of a whole visit.

    A child who grins at the start would otherwise seem to frown ever after.
    """
    relaxed = neutral_face([tracks[BASELINE]]) if BASELINE in tracks else None
    if relaxed is None or len(tracks) <= MIN_CLIPS:
        return relaxed is not None
    usual = neutral_face(tracks.values())
    if usual is None or len(usual) == _FEATURED:
        return True
    face = expression.Face(relaxed[None, _FEATURED:], usual[_FEATURED:])
    return not expression.action_units(face)["au12"][0] >= expression.OCCURS


def apexes(tracks: Mapping[str, Track], reading: Reading) -> dict[str, Apex]:
    """Of the usable clips. The rule never sees the prompt.

    The apex is the valid row with open eyes whose distance from the neutral face is nearest the
    90th percentile. Without a baseline, the neutral face is the median of the whole visit.
    """
    baseline = has_baseline(tracks)
    resting = [tracks[BASELINE]] if baseline else list(tracks.values())
    neutral = neutral_face(resting)
    valid = {key: exclusions(track) == Exclusion.NONE for key, track in tracks.items()}
    usable = [key for key in tracks if key != BASELINE and valid[key].mean() >= MIN_VALID]
    if neutral is None or not usable:
        return {}
    # The median of a few clips may be an expression itself.
    readable = baseline or len(usable) >= MIN_CLIPS or not reading.from_rest
    rest = _resting_features(resting) if reading.from_rest else None
    frontal = {key: _frontal(tracks[key]) for key in usable}
    units, found = _action_units(frontal, neutral), {}
    for key in usable:
        track = tracks[key]
        signals = units.get(key, track.signals)
        rows = np.flatnonzero(valid[key] & ~(signals["au45"] >= expression.OCCURS))
        rows = rows if len(rows) else np.flatnonzero(valid[key])
        shifts = frontal[key][rows, :_FEATURED] - neutral[:_FEATURED]
        distance = np.sqrt((shifts**2).sum(axis=2).mean(axis=1))
        row = rows[np.abs(distance - np.percentile(distance, APEX_PERCENTILE)).argmin()]
        row = np.flatnonzero(valid[key])[-1] if reading.trimmed else row
        at_apex = {name: float(signals[name][row]) for name in ACTION_UNITS}
        own = _features(track, track.extras["frame"][[row]])
        if rest is not None:
            own = own[: len(rest)] - rest[: len(own)]
        found[key] = Apex(int(row), own if readable else None, at_apex)
    return found


def points_at(track: Track, row: int) -> Floats:
    """The 49 points, in the pixels of the upright face."""
    return np.asarray(track.extras["points"][track.extras["frame"][row]] / UNIT)


def _features(track: Track, frames: NDArray[np.int_]) -> Floats:
    """Of the median of these frames."""
    found = [features.geometry(np.median(track.extras["points"][frames], axis=0) / UNIT)]
    if "appearance" in track.extras:
        found.append(np.median(track.extras["appearance"][frames].astype(np.float32), axis=0))
    return np.concatenate(found, dtype=np.float32)


def _resting_features(tracks: Iterable[Track]) -> Floats:
    seen = [(track, _facing(track)) for track in tracks]
    each = [_features(track, track.extras["frame"][rows]) for track, rows in seen if rows.any()]
    return np.asarray(np.median([one[: min(map(len, each))] for one in each], axis=0))


def _action_units(
    frontal: Mapping[str, Floats], neutral: Floats
) -> dict[str, Mapping[str, Floats]]:
    """Of the clips that have the mesh's points, all in one pass. Others bring their own."""
    meshed = {key: one[:, _FEATURED:] for key, one in frontal.items() if one.shape[1] > _FEATURED}
    if not meshed or len(neutral) == _FEATURED:
        return {}
    # The gap keeps one clip out of the running median of the next.
    gap = np.full((2, len(expression.POINTS), 2), np.nan, np.float32)
    joined = np.concatenate([part for one in meshed.values() for part in (one, gap)])
    units = expression.action_units(expression.Face(joined, neutral[_FEATURED:]))
    starts = np.cumsum([0, *(len(one) + len(gap) for one in meshed.values())])
    return {
        key: {name: values[start : start + len(one)] for name, values in units.items()}
        for (key, one), start in zip(meshed.items(), starts, strict=False)
    }
