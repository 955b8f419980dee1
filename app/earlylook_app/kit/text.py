"""Types for text that people type."""

import math
import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, field_validator

DEEPEST = 20
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def require_storable(value: object, depth: int = 0) -> None:
    """JSON can spell what PostgreSQL or UTF-8 cannot hold. Both databases then refuse alike."""
    if isinstance(value, str):
        if _UNSTORABLE.search(value):
            raise ValueError("must not hold control characters or half characters")
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise ValueError("must hold only finite numbers")
    elif isinstance(value, dict | list):
        if depth == DEEPEST:
            raise ValueError(f"must not be nested more than {DEEPEST} deep")
        for part in (*value, *value.values()) if isinstance(value, dict) else value:
            require_storable(part, depth + 1)


def _one_line(text: str) -> str:
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in " ".join(text.split())):
        raise ValueError("must not hold control characters")
    return " ".join(unicodedata.normalize("NFC", text).split())


def _address(text: str) -> str:
    name, _, domain = text.rpartition("@")
    if not name or not domain or " " in text:
        raise ValueError("must look like name@example.org")
    return text.lower()


Line = Annotated[str, Field(max_length=200), AfterValidator(_one_line)]
Name = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_one_line)]
Email = Annotated[Name, AfterValidator(_address)]
BlankIsNone = BeforeValidator(lambda value: None if value == "" else value)
"""For optional fields, which a form sends as empty text."""


class Entry(BaseModel):
    """What a form or the API brings in."""

    model_config = ConfigDict(str_strip_whitespace=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _storable(cls, value: object) -> object:
        require_storable(value)
        return value


class View(BaseModel):
    """What the API gives out."""

    model_config = ConfigDict(from_attributes=True)


def fold(text: str) -> str:
    """Without case or accents, so that `jose` finds José."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
