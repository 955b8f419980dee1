"""Running a study's analysis on a cohort, and keeping it while everyone in it still consents."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from uuid import UUID, uuid4

from sqlalchemy import Select, delete, insert, select, update
from sqlalchemy.orm import Session

from earlylook.analysis import Analysis
from earlylook.cohort import UnfitCohort
from earlylook.progress import Progress
from earlylook.studies.base import DEFAULT_GROUPS
from earlylook_app.accounts.caller import Caller
from earlylook_app.analyses.groups import categories, group_of
from earlylook_app.analyses.tables import Analysed, StoredAnalysis
from earlylook_app.audit import service as audit
from earlylook_app.cohorts import runs
from earlylook_app.cohorts.diagram import flow_item
from earlylook_app.cohorts.requests import Options, Source
from earlylook_app.cohorts.visits import may_be_studied
from earlylook_app.kit.errors import Conflict, NotFound, Refusal
from earlylook_app.kit.text import Name
from earlylook_app.participants.tables import Participant
from earlylook_app.screenings.tables import Screening
from earlylook_app.sharing import reach
from earlylook_app.site import Site

ANALYSE = "analyse"
SOMEONE_LEFT = (
    "Someone in this analysis has since left research, or their clinic has stopped sharing, "
    "so it is gone. Run it again."
)


class Comparison(Options):
    by: Name = "label"
    """`label`, `sex`, `setting`, or a covariate such as `site` or `group`."""
    groups: tuple[Name, Name] = DEFAULT_GROUPS


class Request(Comparison):
    cohort: Source

    @property
    def title(self) -> str:
        changed = "".join(f", {name} {value:g}" for name, value in self.changed_options().items())
        return f"{self.cohort.name}: {' against '.join(self.groups)}{changed}"

    def changed_options(self) -> dict[str, float]:
        usual = self.cohort.study({}).options
        return {name: v for name, v in self.options.items() if v != usual[name].value}


def start(db: Session, caller: Caller, request: Request) -> runs.Run:
    request.cohort.study(request.options)
    return runs.start(db, caller, ANALYSE, request.title, request)


def analyse(
    site: Site, caller: Caller, request: Request, progress: Progress
) -> Callable[[Session], StoredAnalysis]:
    study = request.cohort.study(request.options)
    if request.groups[0] == request.groups[1]:
        raise Refusal("Choose two different groups.")
    chosen, members = request.cohort.read(site, caller, "Analysis")
    offered = categories(chosen.visits)
    if not set(request.groups) <= set(offered.get(request.by, ())):
        listed = "; ".join(f"{name}: {', '.join(values)}" for name, values in offered.items())
        raise UnfitCohort(
            f"By {request.by}, the cohort lacks several people in each of "
            f"{' and '.join(request.groups)}. It can be split by {listed or 'nothing'}."
        )
    if request.by != "label":
        # A member without a group would be matched by their label.
        groups = (group_of(visit, request.by) or "(none)" for visit in chosen.visits)
        members = [replace(m, group=group) for m, group in zip(members, groups, strict=True)]
    found = study.analyse(members, request.groups, progress=progress)
    found = found.model_copy(
        update={
            "items": (flow_item(chosen.flow, found.simulated), *found.items),
            "warnings": (*chosen.flow.warnings, *found.warnings),
        }
    )

    def keep(db: Session) -> StoredAnalysis:
        reach.require_still(db, caller, chosen.clinics)
        stored = StoredAnalysis(
            id=uuid4(),
            clinic_id=caller.clinic.id,
            title=request.title,
            by=caller.name,
            request=request.model_dump(mode="json"),
            content=found.model_dump_json(),
        )
        db.add(stored)
        db.flush()
        rows = [{"analysis_id": stored.id, "screening_id": v.id} for v in chosen.visits]
        db.execute(insert(Analysed), rows)
        audit.record(db, caller, "Ran an analysis", detail=stored.title)
        return stored

    return keep


def _visible(db: Session, caller: Caller) -> Select[StoredAnalysis]:
    """The clinic's, but for those that a colleague ran under a grant of their own."""
    own = select(StoredAnalysis).filter_by(clinic_id=caller.clinic.id)
    if closed := reach.colleagues_only(db, caller):
        theirs = select(Analysed.analysis_id).join(Screening).where(Screening.clinic_id.in_(closed))
        return own.where(StoredAnalysis.id.not_in(theirs))
    return own


def saved(db: Session, caller: Caller) -> Sequence[StoredAnalysis]:
    newest_first = _visible(db, caller).order_by(StoredAnalysis.created_at.desc())
    return db.scalars(newest_first.limit(100)).all()


def get(db: Session, caller: Caller, analysis_id: UUID) -> StoredAnalysis:
    if (stored := db.scalar(_visible(db, caller).where(StoredAnalysis.id == analysis_id))) is None:
        raise NotFound("There is no such analysis.")
    return stored


def _with_leavers() -> Select[UUID]:
    everyone = select(Analysed.analysis_id).join(StoredAnalysis).join(Screening).join(Participant)
    shared = reach.open_to(Screening.clinic_id, StoredAnalysis.clinic_id)
    return everyone.where(~(may_be_studied() & shared))


def is_void(db: Session, stored: StoredAnalysis) -> bool:
    left = _with_leavers().where(Analysed.analysis_id == stored.id).limit(1)
    return db.scalar(left) is not None or stored.content is None


def read(db: Session, caller: Caller, stored: StoredAnalysis) -> Analysis:
    if is_void(db, stored):
        raise Conflict(SOMEONE_LEFT)
    audit.record_view(db, caller, "Viewed an analysis", detail=stored.title)
    return Analysis.model_validate_json(stored.content or "")


def forget_leavers(db: Session) -> None:
    """Reading is blocked from the moment that someone leaves. This deletes what was stored."""
    void = db.scalars(_with_leavers().distinct()).all()
    if void:
        db.execute(update(StoredAnalysis).where(StoredAnalysis.id.in_(void)).values(content=None))
        db.execute(delete(Analysed).where(Analysed.analysis_id.in_(void)))
