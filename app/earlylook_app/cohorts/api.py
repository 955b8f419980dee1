from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Header, Query, Response

from earlylook_app.cohorts import checking, grants, retracking, runs, selection, service
from earlylook_app.cohorts.dependencies import Studied, ThisCohort, Watched
from earlylook_app.cohorts.filter import Filter
from earlylook_app.jobs.queue import JobId
from earlylook_app.kit.text import View
from earlylook_app.recordings import api as recordings
from earlylook_app.recordings import playback
from earlylook_app.web.access import Me, administrators, research_staff
from earlylook_app.web.context import Db, ThisSite

router = APIRouter(tags=["Cohorts"])
TAKE = "/research/screenings/{screening_id}/recordings/{recording_id}"


class SavedCohort(View):
    id: UUID
    name: str
    filter: Filter


@router.get("/cohorts")
@research_staff
def list_cohorts(db: Db, me: Me) -> list[SavedCohort]:
    return [SavedCohort.model_validate(one) for one in service.saved(db, me)]


@router.post("/cohorts", status_code=201)
@research_staff
def save_cohort(db: Db, me: Me, entry: service.NewCohort) -> SavedCohort:
    return SavedCohort.model_validate(service.save(db, me, entry))


@router.delete("/cohorts/{cohort_id}", status_code=204)
@research_staff
def remove_cohort(db: Db, me: Me, cohort: ThisCohort) -> None:
    service.remove(db, me, cohort)


@router.get("/cohorts/{cohort_id}/flow")
@research_staff
def cohort_flow(site: ThisSite, db: Db, me: Me, cohort: ThisCohort) -> selection.Flow:
    """Who is in the cohort now, and who was left out and why."""
    return selection.apply(site, db, me, cohort.filter).flow


@router.get("/cohorts/{cohort_id}/screenings")
@research_staff
def screenings_to_check(
    site: ThisSite, db: Db, me: Me, cohort: ThisCohort, skip: Annotated[int, Query(ge=0)] = 0
) -> list[checking.Person]:
    """A hundred at a time, blind to the label, and with those excluded on review."""
    return checking.page(site, db, me, cohort.filter, skip)[0]


@router.post("/cohorts/{cohort_id}/track-again", status_code=202)
@research_staff
def track_again(db: Db, me: Me, cohort: ThisCohort) -> int:
    """Track the study's older videos with today's tracker. Gives the number of screenings."""
    return retracking.track_again(db, me, cohort.filter.study)


@router.put("/research/screenings/{screening_id}/exclusion", status_code=204)
@research_staff
def exclude(db: Db, me: Me, screening: Studied, entry: checking.Reason) -> None:
    """Take a screening out of every cohort."""
    checking.exclude(db, me, screening, entry)


@router.delete("/research/screenings/{screening_id}/exclusion", status_code=204)
@research_staff
def include(db: Db, me: Me, screening: Studied) -> None:
    checking.include(db, me, screening)


@router.post(f"{TAKE}/playback")
@research_staff
def prepare_research_playback(db: Db, recording: Watched) -> playback.Playback:
    """This and the next two need a grant for video."""
    return playback.prepare(db, recording)


@router.get(f"{TAKE}/video", response_class=Response)
@research_staff
def research_video(
    site: ThisSite,
    db: Db,
    me: Me,
    recording: Watched,
    byte_range: Annotated[str, Header(alias="Range")] = "",
) -> Response:
    return recordings.video(site, db, me, recording, byte_range)


@router.get(f"{TAKE}/landmarks")
@research_staff
def research_landmarks(site: ThisSite, db: Db, me: Me, recording: Watched) -> playback.Overlay:
    return recordings.landmarks(site, db, me, recording)


@router.put("/research/grants/{user_id}", status_code=204)
@administrators
def grant(db: Db, me: Me, user_id: UUID, sight: grants.Sight) -> None:
    """Let a researcher see identities or video, or take that back."""
    grants.give(db, me, user_id, sight)


@router.get("/research/run")
@research_staff
def latest_run(db: Db, me: Me) -> runs.Run | None:
    """The latest analysis, freezing, training or validation, with its progress."""
    return runs.latest(db, me)


@router.post("/research/run/{run_id}/cancel", status_code=204)
@research_staff
def cancel_run(db: Db, me: Me, run_id: JobId) -> None:
    runs.cancel(db, me, run_id)
