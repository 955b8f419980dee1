"""Whether a part's face and sound can be used, and what to change if they cannot."""

import math
from collections.abc import Mapping

import numpy as np

from earlylook.face.track import Track
from earlylook.face.validity import Exclusion
from earlylook.measures import StepQuality
from earlylook.protocol import Step
from earlylook.quality import capture_problems
from earlylook.signals.voice_pitch import SILENT_RMS
from earlylook.studies.conversation.settings import LOUDNESS, MIN_OF_PART, MIN_TRACKED, answers
from earlylook.values import Floats

IN_VIEW = "Keep the whole face in the picture, in steady light, until the partner has finished."
MICROPHONE = "Check that the microphone is switched on, and that the browser uses the right one."
NO_NEUTRAL = "The face's resting shape is unknown, as it did not face the camera for a second."
NO_UNITS = "The file has no action units."
NO_SOUND = "The recording has no sound."
SILENT = "The sound track is silent."


def _percent(share: float) -> str:
    return f"{math.floor(100 * share + 1e-9)}%"


def _tracked(track: Track) -> Floats:
    return np.asarray(track.signals["face_found"] > 0, float)


def overall_fault(tracks: Mapping[str, Track]) -> str | None:
    """Over the parts that were filmed at all. The others are withheld by themselves."""
    filmed = [
        _tracked(track)
        for track in tracks.values()
        if (track.signals["exclusion"] != Exclusion.NOT_RECORDED).any()
    ]
    if not filmed or (share := np.concatenate(filmed).mean()) >= MIN_TRACKED:
        return None
    return (
        f"The face was tracked in {_percent(share)} of the conversation, "
        f"and {_percent(MIN_TRACKED)} is needed."
    )


def sound_faults(tracks: Mapping[str, Track]) -> dict[str, str]:
    """By part. Silence while the person listens is no fault, if they were heard at other times."""
    loud = {
        key: bool((track.extras[LOUDNESS] >= SILENT_RMS).any())
        for key, track in tracks.items()
        if LOUDNESS in track.extras
    }
    faults = {}
    for key, track in tracks.items():
        if key not in loud:
            faults[key] = NO_SOUND
        elif (share := np.isfinite(track.extras[LOUDNESS]).mean()) < MIN_OF_PART:
            faults[key] = (
                f"Sound covers {_percent(share)} of this part, "
                f"and {_percent(MIN_OF_PART)} is needed."
            )
        elif not loud[key] and (answers(key) or not any(loud.values())):
            faults[key] = SILENT
    return faults


def step_quality(
    step: Step, track: Track | None, table: Floats | None, overall: str | None, sound: str | None
) -> StepQuality:
    """`overall` and `sound` are faults. One of sound leaves the part usable for the face."""
    unrecorded = StepQuality.unrecorded(step)
    if track is None or table is None:
        return unrecorded
    share, reason = float(_tracked(track).mean()), overall
    filmed = np.mean(track.signals["exclusion"] != Exclusion.NOT_RECORDED)
    if filmed < MIN_OF_PART:
        reason = (
            f"The picture covers {_percent(filmed)} of the {step.seconds:g} s of “{step.title}”, "
            f"and {_percent(MIN_OF_PART)} is needed."
        )
    elif share < MIN_OF_PART:
        reason = (
            f"The face was tracked in {_percent(share)} of “{step.title}”, "
            f"and {_percent(MIN_OF_PART)} is needed."
        )
    elif np.isnan(table[:, 0]).all():
        reason = NO_UNITS if "au01" in track.capture.lacks else NO_NEUTRAL
    # Expressions are large and slow: grain and a slow camera matter only by the frames they lose.
    problems = [p for p in capture_problems(track.capture) if reason or not p.blocking]
    lost = {
        cause.label: float(np.mean(track.signals["exclusion"] == cause))
        for cause in (Exclusion.NO_FACE, Exclusion.NOT_RECORDED)
    }
    advice = [*[IN_VIEW] * bool(reason), *(p.advice for p in problems), *[MICROPHONE] * bool(sound)]
    return unrecorded.model_copy(
        update={
            "usable": reason is None,
            "valid_fraction": share,
            "reason": reason,
            "advice": tuple(advice),
            "notes": (*(p.reason for p in problems if not p.blocking), *filter(None, [sound])),
            "excluded": {cause: part for cause, part in lost.items() if part},
            "capture": track.capture,
        }
    )
