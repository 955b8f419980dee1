from datetime import datetime
from typing import Annotated, Self
from uuid import UUID

from fastapi import APIRouter, Depends, Response, UploadFile
from pydantic import Field
from sqlalchemy.orm import Session

from earlylook.analysis import Analysis
from earlylook.models.performance import Accuracy
from earlylook.reference import Reference
from earlylook.studies import get_study
from earlylook_app.analyses.api import serve
from earlylook_app.cohorts import runs
from earlylook_app.cohorts import service as cohorts
from earlylook_app.cohorts.dependencies import ThisCohort
from earlylook_app.cohorts.requests import Source
from earlylook_app.exports.download import download
from earlylook_app.kit.text import Entry, View
from earlylook_app.references import exchanging, learning, remeasuring, service, validating
from earlylook_app.references.tables import StoredReference
from earlylook_app.web.access import Me, administrators, research_staff, staff
from earlylook_app.web.context import Db, ThisSite

router = APIRouter(tags=["References and models"])


def _version(db: Db, me: Me, version_id: UUID) -> StoredReference:
    return service.get(db, me, version_id)


ThisVersion = Annotated[StoredReference, Depends(_version)]


class Validation(View):
    id: UUID
    cohort: str
    by: str
    shortfall: str | None
    created_at: datetime


class Version(View):
    id: UUID
    study: str
    origin: str
    by: str
    created_at: datetime
    model_id: str | None
    approved_by: str | None
    validations: list[Validation] = Field(default_factory=list)

    @classmethod
    def of(cls, db: Session, stored: StoredReference) -> Self:
        version = cls.model_validate(stored)
        version.validations = list(map(Validation.model_validate, service.validations(db, stored)))
        return version


class Change(View):
    stored_id: UUID | None
    prevalence: float
    by: str
    at: datetime


class InUse(View):
    version: UUID | None
    stage: int
    reference: Reference | None
    model_accuracy: Accuracy | None
    prevalence: float
    remeasuring: int
    """Screenings whose results have yet to follow."""
    versions: list[Version]
    history: list[Change]


class Trial(Entry):
    cohort_id: UUID


@router.get("/references/{study}")
@staff
def reference_in_use(db: Db, me: Me, study: str) -> InUse:
    own = (me.clinic.id, get_study(study).key)
    stored = service.active(db, *own)
    return InUse(
        version=stored.id if stored else None,
        stage=stored.stage if stored else 1,
        reference=stored.reference if stored else None,
        model_accuracy=stored.model.accuracy if stored and stored.model else None,
        prevalence=service.prevalence(db, *own),
        remeasuring=remeasuring.count_waiting(db, *own),
        versions=[Version.of(db, one) for one in service.versions(db, me, study)],
        history=[Change.model_validate(one) for one in db.scalars(service.activations(*own))],
    )


@router.put("/references/{study}", status_code=204)
@research_staff
def use(site: ThisSite, db: Db, me: Me, study: str, choice: service.Choice) -> None:
    """Put a version in use. Unsigned results follow in the background."""
    service.activate(site, db, me, get_study(study).key, choice)


@router.post("/references/{study}/roll-back", status_code=204)
@research_staff
def roll_back(site: ThisSite, db: Db, me: Me, study: str) -> None:
    service.roll_back(site, db, me, study)


@router.post("/cohorts/{cohort_id}/references", status_code=202)
@research_staff
def learn(db: Db, me: Me, cohort: ThisCohort, entry: learning.Learning) -> runs.Run:
    """Freeze a reference or train a model in the background. It is not yet put in use."""
    return learning.start(db, me, learning.Request(cohort=Source.of(cohort), **dict(entry)))


@router.post("/versions", status_code=201, max_body_size=exchanging.MAX_BYTES)
@research_staff
def import_version(db: Db, me: Me, file: UploadFile) -> Version:
    """Take in another site's reference or model. It is neither in use nor approved."""
    return Version.of(db, exchanging.take_in(db, me, file.file.read()))


@router.get("/versions/{version_id}/file", response_class=Response)
@research_staff
def export_version(db: Db, me: Me, stored: ThisVersion) -> Response:
    """A file for another site, which holds no personal data."""
    name = f"earlylook-{stored.study}-{stored.model_id or stored.reference.id}.json"
    return download(name, "application/json", [exchanging.give_out(db, me, stored)])


@router.post("/versions/{version_id}/validations", status_code=202)
@research_staff
def validate(db: Db, me: Me, stored: ThisVersion, entry: Trial) -> runs.Run:
    """Try the model on those of a cohort whom it never saw."""
    source = Source.of(cohorts.get(db, me, entry.cohort_id))
    return validating.start(db, me, validating.Request(version=stored.id, cohort=source))


@router.put("/versions/{version_id}/approval", status_code=204)
@administrators
def approve(db: Db, me: Me, stored: ThisVersion) -> None:
    """For clinical use. The latest validation must have held up."""
    service.approve(db, me, stored)


@router.delete("/versions/{version_id}/approval", status_code=204)
@administrators
def withdraw_approval(db: Db, me: Me, stored: ThisVersion) -> None:
    service.withdraw_approval(db, me, stored)


@router.get("/versions/{version_id}/cards/{which}")
@staff
def card(db: Db, stored: ThisVersion, which: str) -> Analysis:
    """The model card: `training`, or the id of a validation."""
    return validating.card(db, stored, which)


@router.get("/versions/{version_id}/cards/{which}/{name}", response_class=Response)
@staff
def card_file(db: Db, stored: ThisVersion, which: str, name: str) -> Response:
    """`report.pdf`, `all.zip`, or an item's key with `.csv` or `.svg`."""
    found = validating.card(db, stored, which)
    db.commit()  # Hold no lock while typesetting.
    return serve(found, name)
