"""References and models as files for other sites: JSON with no personal data and no code."""

import json
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from earlylook.errors import EarlylookError
from earlylook.models.model import Model
from earlylook.models.predictors import Predictor
from earlylook.reference import Reference
from earlylook.studies import get_study

FORMAT = "earlylook"
VERSION = 1
MAX_BYTES = 32 * 2**20
MAX_PARTS = 1_000_000
"""Lists, objects and names. Parsed, each takes far more room than its text."""
KINDS: dict[str, type[Reference | Model]] = {"reference": Reference, "model": Model}


class BadExchangeFile(EarlylookError):
    pass


def dump(frozen: Reference | Model) -> bytes:
    kind = "model" if isinstance(frozen, Model) else "reference"
    shared = frozen.for_exchange() if isinstance(frozen, Model) else frozen
    content = shared.model_dump(mode="json", exclude={"training"})
    whole = {"format": FORMAT, "version": VERSION, "kind": kind, "id": frozen.id}
    return json.dumps(whole | {"content": content}).encode()


def load(data: bytes) -> Reference | Model:
    """Check everything that can be checked. The id shows damage; it does not prove the sender."""
    whole = _envelope(data)
    kind, content = whole["kind"], whole["content"]
    if content.get("training") is not None:
        raise BadExchangeFile("The file holds data on single participants, and was not loaded.")
    try:
        frozen = KINDS[kind].model_validate(content)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        where = ".".join(map(str, first["loc"]))[:80] or kind
        raise BadExchangeFile(f"The {kind} is damaged at {where!r}: {first['msg']}.") from None
    if frozen.id != whole.get("id"):
        raise BadExchangeFile(f"The {kind} was changed or damaged: it does not match its id.")
    try:
        _check_against_study(frozen)
    except EarlylookError as foreign:
        raise BadExchangeFile(str(foreign)) from None
    return frozen


def _envelope(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise BadExchangeFile(f"The file is over {MAX_BYTES >> 20} MB, the limit for a model.")
    if sum(map(data.count, b"[{:")) > MAX_PARTS:
        raise BadExchangeFile(f"The file has over {MAX_PARTS:,} parts, the limit for a model.")
    try:
        whole = from_json(data.decode("utf-8-sig"), allow_inf_nan=False)
    except ValueError as error:
        raise BadExchangeFile(f"The file is cut short, or is not JSON ({error}).") from None
    if not isinstance(whole, dict) or whole.get("format") != FORMAT:
        raise BadExchangeFile("The file is not an earlylook reference or model.")
    version = whole.get("version")
    if isinstance(version, int) and version > VERSION:
        raise BadExchangeFile("The file was made by a newer earlylook. Upgrade to read it.")
    known = version == VERSION and str(whole.get("kind")) in KINDS
    if not known or not isinstance(whole.get("content"), dict):
        raise BadExchangeFile("The file is damaged: its version, kind or content is missing.")
    return whole


def _check_against_study(frozen: Reference | Model) -> None:
    reference = frozen.reference if isinstance(frozen, Model) else frozen
    study = get_study(reference.study[:60])
    if not {"tracker", "stimuli", "study"} <= set(reference.versions):
        raise EarlylookError("The reference does not name its tracker, stimuli and study version.")
    if reference.versions["study"] != study.version:
        raise EarlylookError(
            f"The file needs version {reference.versions['study'][:20]!r} of the {study.key} "
            f"study, and this is version {study.version!r}."
        )
    study.check_reference(reference)
    if isinstance(frozen, Model):
        frozen.for_exchange()
        offered = {_role(one) for one in study.chosen_predictors(study.predictor_groups)}
        for one in frozen.predictors:
            if _role(one) not in offered:
                raise EarlylookError(f"The model uses {one.name[:60]!r}, which the study lacks.")


def _role(predictor: Predictor) -> tuple[str, bool, bool]:
    return predictor.name, predictor.covariate, predictor.required
