from datetime import datetime
from uuid import UUID

from fastapi import APIRouter, Response

from earlylook.analysis import Analysis, Chart
from earlylook_app.analyses import service
from earlylook_app.analyses.files import all_files, as_csv, as_pdf
from earlylook_app.cohorts import runs
from earlylook_app.cohorts.dependencies import ThisCohort
from earlylook_app.cohorts.requests import Source
from earlylook_app.exports.download import download
from earlylook_app.exports.writing import zipped
from earlylook_app.kit.errors import NotFound
from earlylook_app.kit.text import View
from earlylook_app.results.api import svg_response
from earlylook_app.web.access import Me, research_staff
from earlylook_app.web.context import Db

router = APIRouter(tags=["Analyses"])


class SavedAnalysis(View):
    id: UUID
    title: str
    by: str
    created_at: datetime
    request: service.Request


@router.post("/cohorts/{cohort_id}/analyses", status_code=202)
@research_staff
def analyse(db: Db, me: Me, cohort: ThisCohort, entry: service.Comparison) -> runs.Run:
    """Runs in the background. Follow it at `/api/research/run`."""
    return service.start(db, me, service.Request(cohort=Source.of(cohort), **dict(entry)))


@router.get("/analyses")
@research_staff
def list_analyses(db: Db, me: Me) -> list[SavedAnalysis]:
    """Newest first."""
    return [SavedAnalysis.model_validate(one) for one in service.saved(db, me)]


@router.get("/analyses/{analysis_id}")
@research_staff
def get_analysis(db: Db, me: Me, analysis_id: UUID) -> Analysis:
    """Refused once anyone in it has left research."""
    return service.read(db, me, service.get(db, me, analysis_id))


@router.get("/analyses/{analysis_id}/{name}", response_class=Response)
@research_staff
def analysis_file(db: Db, me: Me, analysis_id: UUID, name: str) -> Response:
    """`report.pdf`, `all.zip`, or an item's key with `.csv` or `.svg`."""
    analysis = get_analysis(db, me, analysis_id)
    db.commit()  # Hold no lock while typesetting.
    return serve(analysis, name)


def serve(analysis: Analysis, name: str) -> Response:
    if name == "all.zip":
        return download("earlylook-analysis.zip", "application/zip", zipped(all_files(analysis)))
    if name == "report.pdf":
        return download(name, "application/pdf", [as_pdf(analysis)])
    for item in analysis.items:
        if name == f"{item.key}.csv":
            return download(name, "text/csv", [as_csv(item)])
        if name == f"{item.key}.svg" and isinstance(item, Chart):
            return svg_response(item.svg)
    raise NotFound("There is no such file.")
