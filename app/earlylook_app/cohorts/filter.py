"""Which screenings a cohort takes."""

from datetime import date
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from earlylook.cohort import Setting, Sex
from earlylook.studies import STUDIES
from earlylook_app.kit.text import BlankIsNone, Entry, Line


def _known_study(key: str) -> str:
    if key not in STUDIES:
        raise ValueError(f"choose from {', '.join(STUDIES)}")
    return key


def first_study() -> str:
    return next(iter(STUDIES))


StudyKey = Annotated[Line, AfterValidator(_known_study)]
Months = Annotated[Annotated[int, Field(ge=0, le=1500)] | None, BlankIsNone]
WORDING = {
    "youngest": "youngest, in months",
    "oldest": "oldest, in months",
    "usable_steps": "fewest usable recordings",
}
Words = Annotated[Line | None, BlankIsNone]


class Filter(Entry):
    """What is left out takes everyone. Ranges include both ends; ages are in completed months."""

    # A misspelt condition must not quietly take everyone.
    model_config = ConfigDict(extra="forbid")

    study: StudyKey = Field(default_factory=first_study)
    clinics: Annotated[list[UUID], Field(min_length=1, max_length=1000)] | None = None
    """By default your own alone. Any other must share with you."""
    youngest: Months = None
    oldest: Months = None
    sex: Annotated[Sex | None, BlankIsNone] = None
    site: Words = None
    setting: Annotated[Setting | None, BlankIsNone] = None
    label: Annotated[Literal["autistic", "typical", "known", "pending"] | None, BlankIsNone] = None
    first_day: Annotated[date | None, BlankIsNone] = None
    last_day: Annotated[date | None, BlankIsNone] = None
    usable_steps: Annotated[Annotated[int, Field(ge=0, le=1000)] | None, BlankIsNone] = None
    """The fewest steps, such as movies, whose recording can be used."""
    tracker: Words = None
    stimuli: Words = None
    simulated: Annotated[bool | None, BlankIsNone] = None
    """Simulated and real people never mix. By default, the first in a demo and else the second."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.oldest is not None and (self.youngest or 0) > self.oldest:
            raise ValueError("the youngest age is above the oldest")
        if self.first_day and self.last_day and self.first_day > self.last_day:
            raise ValueError("the first day is after the last")
        return self

    def conditions(self) -> dict[str, str]:
        """Those that are set, in words."""
        chosen = self.model_dump(mode="json", exclude_none=True, exclude={"study", "clinics"})
        return {
            WORDING.get(name, name.replace("_", " ")): str(value) for name, value in chosen.items()
        }
