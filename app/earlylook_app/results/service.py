"""Making a screening's result from its tracks, and reading it."""

from collections.abc import Mapping

from sqlalchemy.orm import Session

from earlylook import standing
from earlylook.display.presentation import Section
from earlylook.face.track import Track
from earlylook.models.estimate import estimate
from earlylook.models.model import Model
from earlylook.reference import Reference
from earlylook.studies import get_study
from earlylook_app.kit.clock import now
from earlylook_app.mchat.covariates import with_mchat
from earlylook_app.references.tables import StoredReference
from earlylook_app.results.tables import Result
from earlylook_app.screenings.tables import Screening


def of(db: Session, screening: Screening) -> Result | None:
    return db.get(Result, screening.id)


def compute(
    screening: Screening,
    tracks: Mapping[str, Track],
    stored: StoredReference | None,
    mchat: dict[str, int] | None = None,
) -> Result:
    measures = get_study(screening.study).measure_participant(
        screening.participant.pseudonym,
        tracks,
        stored.reference if stored else None,
        screening.protocol,
    )
    answer = None
    if stored and stored.scoring_model and screening.finished_at:
        answer = estimate(
            stored.scoring_model,
            measures,
            age_months=screening.age_months,
            participant=screening.participant.pseudonym,
            covariates=with_mchat(screening.participant.covariates, mchat),
        )
        # The site's prevalence does not make it another model.
        answer.versions["model"] = str(stored.model_id)
    return Result(
        screening_id=screening.id,
        revision=screening.revision,
        reference_id=stored.id if stored else None,
        usable_steps=sum(step.usable for step in measures.quality.values()),
        outcome=answer.outcome if answer else None,
        tracker=measures.versions.get("tracker"),
        measured=measures.model_dump(mode="json"),
        estimated=answer.model_dump(mode="json") if answer else None,
        created_at=now(),
    )


def reference_used(result: Result) -> Reference | None:
    """None where there was none, or where it did not hold for these recordings."""
    if result.reference and result.reference.reference.made(result.measures):
        return result.reference.reference
    return None


def stage(result: Result) -> int:
    """Of `references.tables.STAGES`: how much the result can support."""
    return result.reference.stage if result.reference and reference_used(result) else 1


def sections(screening: Screening, result: Result) -> list[Section]:
    study = get_study(screening.study)
    own = study.sections(result.measures, reference_used(result), screening.age_months)
    model = model_used(result)
    return [*(standing.sections(model, result.estimate) if model and result.estimate else ()), *own]


def model_used(result: Result) -> Model | None:
    return result.reference.scoring_model if result.reference and result.estimated else None
