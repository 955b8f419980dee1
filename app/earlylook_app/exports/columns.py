"""Column declarations, from which both the tables and their dictionaries are written."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from earlylook_app.kit.text import fold

OLDEST_MONTHS = 90 * 12
"""Safe Harbor pools every age over 89."""


@dataclass(frozen=True)
class Column:
    name: str
    description: str
    kind: Literal["text", "integer", "number", "date"] = "text"
    unit: str = ""
    choices: tuple[str, ...] = ()
    identifier: bool = False
    source: str = ""
    """The measure, curve or covariate that fills it."""


def named_plainly(columns: Iterable[Column]) -> list[Column]:
    """With distinct names that R, REDCap and spreadsheets all take as they are."""
    found: dict[str, Column] = {}
    for column in columns:
        stem = re.sub(r"[^a-z0-9]+", "_", fold(column.name)).strip("_")[:90]
        name = stem = stem if stem[:1].isalpha() else f"x{stem}"
        copies = 1
        while name in found:
            copies += 1
            name = f"{stem}_{copies}"
        found[name] = replace(column, name=name)
    return list(found.values())


def _flag(name: str, description: str) -> Column:
    return Column(name, f"1 if {description}, else 0.", "integer")


KEYS = (
    Column("screening", "A stable, random id of the screening."),
    Column("participant", "A stable, random pseudonym. Repeat visits share it."),
)
IDENTIFIERS = (
    Column("record_number", "The site's own id, to be read as text.", identifier=True),
    Column("birth_date", "The date of birth.", "date", identifier=True),
    Column("screening_date", "The date of the screening.", "date", identifier=True),
)
SCREENING = (
    Column("visit", "The participant's screenings in this export, counted from 1.", "integer"),
    Column("age_months", f"Age. {OLDEST_MONTHS} stands for 90 years or more.", "integer", "months"),
    Column("sex", "Sex.", choices=("female", "male", "unknown")),
    Column("label", "The outcome. Empty while it is pending.", choices=("autistic", "typical")),
    Column(
        "label_source",
        "A full evaluation, or presumed typical after a negative screen.",
        choices=("evaluation", "presumed"),
    ),
    Column("site", "The site. De-identified, a code that holds within this export only."),
    Column("setting", "Where it was recorded.", choices=("clinic", "home")),
    _flag("simulated", "the data are simulated"),
    Column("usable_steps", "Steps, such as movies, whose recording can be used.", "integer"),
    Column("tracker", "The version of the face tracker."),
    Column("stimuli", "The version of what was shown."),
    Column("reference", "The id of the reference that it was measured with, or `provisional`."),
    Column("model", "The id of the model behind the estimate."),
    Column(
        "estimate",
        "The likelihood of autism, which is no diagnosis. Empty without a model.",
        choices=("higher", "lower", "cannot_tell"),
    ),
    Column("probability", "Of autism, at `prevalence`.", "number", "0 to 1"),
    Column("probability_low", "The lower end of its 95% interval.", "number", "0 to 1"),
    Column("probability_high", "The upper end of its 95% interval.", "number", "0 to 1"),
    Column("prevalence", "The share of autistic people that is assumed.", "number", "0 to 1"),
    Column("own_score", "The study's own, such as `conversation_score`.", "number", "0 to 1"),
    _flag("out_of_fold", "a fold that left this training participant out gave the estimate"),
    Column("why_no_estimate", "Why the estimate is `cannot_tell`."),
)
CLINIC = Column("clinic", "The clinic, by a code that holds within this export only.")
STEP = Column("step", "The step of the protocol, such as a movie.")
STEP_FACTS = (
    STEP,
    Column("condition", "The kind of step."),
    _flag("usable", "the recording can be used"),
    Column("why_unusable", "Why it cannot."),
    Column("frame_rate", "Distinct pictures in the video.", "number", "per second"),
)
SCALE = Column("scale", "The place along the curve, counted from 1.", "integer")
WHY = Column("why_missing", "Why the value is missing.")
MISSING = (*KEYS, Column("column", "A column of the cohort table that is empty here."), WHY)
INPUTS = (
    *KEYS,
    STEP,
    Column(
        "kind",
        "What the checksum covers: a whole file, the hexadecimal checksums of an upload's parts "
        "joined in order, or the stored track where no file is kept.",
        choices=("file", "parts", "track"),
    ),
    Column("sha256", "The SHA-256 of the input. A simulated recording has none."),
)
RATINGS = (
    *KEYS,
    STEP,
    Column("judge", "The judge, numbered within this export."),
    Column("duration", "From the start that the judge marked to the end.", "number", "seconds"),
)
FLOW = (
    Column("stage", "A reason for exclusion, or the cohort that is left."),
    Column("group", "The label, or `all`."),
    Column("screenings", "How many.", "integer"),
)
