"""Turning what was typed into an entry, or into a refusal that names its fields."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from earlylook_app.kit.errors import Refusal

Entered = TypeVar("Entered", bound=BaseModel)


def describe(errors: Sequence[Mapping[str, Any]]) -> str:
    """Validation errors as sentences that name their fields and never repeat the input."""

    def sentence(error: Mapping[str, Any]) -> str:
        path = [str(part) for part in error["loc"] if part not in ("body", "query", "path")]
        name = " ".join(path).replace("_", " ").capitalize() or "The request"
        if error["type"] == "missing" or error["input"] == "":
            return f"{name} is needed."
        return f"{name}: {error['msg'].removeprefix('Value error, ').rstrip('.')}."

    return " ".join(sentence(error) for error in errors[:5])


def checked(kind: type[Entered], values: Mapping[str, object]) -> Entered:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise Refusal(describe(error.errors())) from None
