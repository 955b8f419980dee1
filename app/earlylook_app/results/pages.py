from uuid import UUID

from fastapi import APIRouter, Response
from sqlalchemy.orm import Session

from earlylook.display.presentation import TIME_AXIS
from earlylook_app.audit import service as audit
from earlylook_app.recordings import faces, takes
from earlylook_app.recordings.tables import RecordingState
from earlylook_app.reports import service as reports
from earlylook_app.reports.content import Report
from earlylook_app.results import service
from earlylook_app.results.history import over_time
from earlylook_app.results.status import video_statuses
from earlylook_app.results.waiting import wait_for
from earlylook_app.review import service as reviews
from earlylook_app.screenings import service as screenings
from earlylook_app.screenings.dependencies import AnyScreening, ThisScreening
from earlylook_app.screenings.tables import Screening, ScreeningState
from earlylook_app.web.access import Me, clinical_staff
from earlylook_app.web.context import ThisSite
from earlylook_app.web.page import Page

router = APIRouter(prefix="/screenings/{screening_id}")


@router.get("")
@clinical_staff
def result_page(page: Page, me: Me, screening: AnyScreening) -> Response:
    """A signed report outlasts erasure. Everything else on the page goes with the recordings."""
    db, report = page.db, reports.report_of(page.db, screening)
    audit.record_view(db, me, "Viewed a result", screening.participant_id)
    history = over_time(db, screenings.of_participants(db, [screening.participant]))
    return page.render(
        "results/result.html",
        screening=screening,
        child=screening.participant,
        report=report,
        review=reviews.of(db, screening),
        chart_text=reports.chart_text(db, me, screening, report),
        note_limit=reviews.MAX_NOTE_CHARACTERS,
        history=history,
        **({} if screening.erase_at else _recordings(db, screening, report)),
    )


def _recordings(db: Session, screening: Screening, report: Report) -> dict[str, object]:
    result = service.of(db, screening)
    measures = result.measures if result else None
    recordings = takes.of_screening(db, screening)
    analysing = screening.state is ScreeningState.analysing
    newest = {take.step: take for take in recordings}
    return {
        "status": video_statuses(db, [screening])[screening.id],
        "wait": wait_for(db, screening, recordings) if analysing else None,
        "result": result,
        "measures": measures,
        "takes": takes.counting(recordings),
        "arriving": {step for step, t in newest.items() if t.state is RecordingState.uploading},
        "sections": service.sections(screening, result) if result else [],
        "time_axis": TIME_AXIS,
        "remeasured": report.signed_by and report.revision != screening.revision,
    }


@router.post("/recordings/{recording_id}/faces/{index}")
@clinical_staff
def pick_face(
    page: Page, site: ThisSite, me: Me, screening: ThisScreening, recording_id: UUID, index: int
) -> Response:
    faces.pick(site, page.db, me, takes.get(page.db, screening, recording_id), index)
    return page.redirect(f"/screenings/{screening.id}", "Measuring again, with that face.")
