"""What a study measured in one screening."""

from typing import Self

from pydantic import Field

from earlylook.face.track import Capture
from earlylook.protocol import Step
from earlylook.values import Value


class StepQuality(Value):
    title: str
    condition: str = ""
    seconds: float | None = None
    """The step's length in the protocol that was played."""
    usable: bool
    valid_fraction: float
    reason: str | None = None
    """Why the step is not usable, in plain words."""
    advice: tuple[str, ...] = ()
    """What to change before recording again."""
    notes: tuple[str, ...] = ()
    """Caveats that do not make the step unusable, such as a damaged tail."""
    excluded: dict[str, float] = Field(default_factory=dict)
    """Share of the step's frames lost to each cause, by the cause in plain words."""
    capture: Capture | None = None
    """None where nothing was recorded."""

    @classmethod
    def unrecorded(cls, step: Step) -> Self:
        return cls(
            title=step.title,
            condition=step.condition,
            seconds=step.seconds,
            usable=False,
            valid_fraction=0,
            reason=f"“{step.title}” was not recorded.",
        )


class Measures(Value):
    """The content of summary.json."""

    study: str
    measures: dict[str, float | None]
    withheld: dict[str, str]
    """The reason for each measure that is None."""
    curves: dict[str, list[float | None]]
    quality: dict[str, StepQuality]
    """By step key, in the protocol's order."""
    settings: dict[str, float]
    provisional: bool
    """The settings are the shipped constants, not a reference's."""
    versions: dict[str, str]
    """Of the tracker, stimuli, study and reference."""
    simulated: bool
