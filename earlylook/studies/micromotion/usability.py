"""Whether a take can be used, from that take alone, and what to change if it cannot."""

from collections import Counter

from earlylook.face.track import RATE_HZ
from earlylook.face.validity import Exclusion
from earlylook.measures import StepQuality
from earlylook.protocol import Step
from earlylook.quality import capture_problems
from earlylook.studies.micromotion import noise
from earlylook.studies.micromotion.settings import (
    FRAMES,
    LONGEST_GAP,
    MIN_VALID_FRAMES,
    REGION_TITLES,
    REGIONS,
)
from earlylook.studies.micromotion.take import Take

ADVICE = {
    Exclusion.NO_FACE: "Keep the whole face in the picture, in good light, with hands away.",
    Exclusion.TURNED_AWAY: "Sit straight in front of the screen, and keep looking at it.",
    Exclusion.UP_OR_DOWN: "Put the screen and its camera at eye level.",
    Exclusion.NOT_RECORDED: "Record for the whole five seconds, with other apps closed.",
}
CLEARER_PICTURE = (
    "Put more light on the face, sit closer, and stand the device on something steady."
)
ALL_NOISE = "The face's movement cannot be told from that of a filmed still portrait."
NO_FLOOR = (
    "This file does not say how noisy its tracker was, so the values may describe the tracker "
    "more than the face."
)


def faults(take: Take) -> list[tuple[str, str]]:
    """Why the take cannot be measured at all, each reason with its advice."""
    if not take.has_points:
        return [("The file has no facial points.", "Use the video, or export its 2-D landmarks.")]
    problems = [problem for problem in capture_problems(take.capture) if problem.blocking]
    found = [(problem.reason, problem.advice) for problem in problems]
    # A slow camera leaves gaps between its frames: those are not a second fault.
    if take.complete or any(problem.code == "low_frame_rate" for problem in problems):
        return found
    lost = _lost(take)
    if (valid := take.valid.sum()) < MIN_VALID_FRAMES:
        reason = f"{valid} of {FRAMES} frames could be measured, and {MIN_VALID_FRAMES} are needed."
    else:
        reason = f"{take.longest_gap} frames in a row were lost, and at most {LONGEST_GAP} may be."
    causes = ", ".join(f"{cause.label} ({count})" for cause, count in lost)
    return [(f"{reason} Frames lost: {causes}.", ADVICE[lost[0][0]]), *found]


def drowned(take: Take) -> dict[str, str]:
    """The regions whose movement cannot be told from the recording's noise, with the reasons."""
    ratios = {one: noise.above_still(take.movement(one), one, take.capture) for one in REGIONS}
    return {
        region: f"The {REGION_TITLES[region].lower()} moved {ratio * 100 // 1 / 100:.2f} times as "
        "much as a still portrait would in a picture this noisy, and "
        f"{noise.MARGIN:.2f} times is needed."
        for region, ratio in ratios.items()
        if ratio < noise.MARGIN
    }


def step_quality(step: Step, take: Take | None) -> StepQuality:
    unrecorded = StepQuality.unrecorded(step)
    if take is None:
        return unrecorded
    found = faults(take)
    minor = [(p.reason, p.advice) for p in capture_problems(take.capture) if not p.blocking]
    hidden = {} if found else drowned(take)
    if len(hidden) == len(REGIONS):
        found = [(ALL_NOISE, CLEARER_PICTURE)]
    else:
        minor += [(reason, CLEARER_PICTURE) for reason in hidden.values()]
    if not found and noise.floor(take.capture) is None:
        minor.append((NO_FLOOR, ""))
    if take.seconds > FRAMES / RATE_HZ + 1:
        minor.append((f"Of the {take.seconds:.0f} s recorded, the first 5 s count.", ""))
    return unrecorded.model_copy(
        update={
            "usable": not found,
            "valid_fraction": float(take.valid.mean()),
            "reason": " ".join(reason for reason, _ in found) or None,
            "advice": tuple(dict.fromkeys(advice for _, advice in found + minor if advice)),
            "notes": tuple(reason for reason, _ in minor),
            "excluded": {cause.label: count / FRAMES for cause, count in _lost(take)},
            "capture": take.capture,
        }
    )


def _lost(take: Take) -> list[tuple[Exclusion, int]]:
    return Counter(map(Exclusion, take.exclusion[~take.valid].tolist())).most_common()
