"""Dealing clips to judges, blind to who is in them and what was asked for, and taking ratings."""

from collections import defaultdict
from typing import Annotated, Self
from uuid import UUID

from pydantic import Field, model_validator
from sqlalchemy import ColumnElement, Select, exists, func, insert, select, update
from sqlalchemy.orm import Session

from earlylook.studies import STUDIES
from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.tables import User
from earlylook_app.audit import service as audit
from earlylook_app.cohorts.tables import Exclusion
from earlylook_app.cohorts.visits import may_be_studied
from earlylook_app.jobs.tables import JobState
from earlylook_app.judging import clips
from earlylook_app.judging.tables import Turn
from earlylook_app.kit.clock import now
from earlylook_app.kit.database import changed
from earlylook_app.kit.errors import Conflict, NotFound, Refusal
from earlylook_app.kit.text import Entry, View
from earlylook_app.participants.tables import Participant
from earlylook_app.recordings import takes
from earlylook_app.recordings.tables import Recording, RecordingState
from earlylook_app.screenings.tables import Screening, ScreeningState
from earlylook_app.site import Site

AHEAD = 3
"""Clips that are cut before the judge gets to them."""
Seconds = Annotated[float, Field(ge=0, le=3600)]


class Verdict(Entry):
    scores: dict[str, Annotated[int, Field(ge=0, le=10, strict=True)]] = Field(max_length=20)
    start_s: Seconds | None = None
    end_s: Seconds | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.end_s is not None and self.end_s <= (self.start_s or 0):
            raise ValueError("the expression must end after it starts")
        return self


class Next(View):
    rated: int
    waiting: int
    id: UUID | None = None
    """Null when nothing waits."""
    ready: bool = False
    scales: dict[str, str] = Field(default_factory=dict)


def open_turns(clinic_id: UUID) -> Select[Turn]:
    """Consent is checked at each use, since it may have ended after the clip was dealt."""
    joined = select(Turn).join(Recording).join(Screening).join(Participant)
    return joined.where(Screening.clinic_id == clinic_id, may_be_studied(), ~_excluded())


def _excluded() -> ColumnElement[bool]:
    return exists().where(Exclusion.screening_id == Screening.id)


def own_turns(caller: Caller) -> Select[Turn]:
    return open_turns(caller.clinic.id).where(Turn.judge == str(caller.user_id))


def to_judge(db: Session, clinic_id: UUID) -> list[Recording]:
    """The takes that count, of finished screenings in research, in which a face was filmed."""
    filmed = (
        select(Screening, Recording)
        .join_from(Screening, Recording)
        .join(Participant)
        .where(Screening.clinic_id == clinic_id, may_be_studied(), ~_excluded())
        .where(Screening.study.in_([key for key, study in STUDIES.items() if study.scales]))
        .where(Screening.state == ScreeningState.done, Recording.chunk_count > 0)
    )
    by_screening = defaultdict(list)
    for screening, take in db.execute(filmed):
        by_screening[screening].append(take)
    return [
        take
        for screening, own in by_screening.items()
        for prompted in [{step.key for step in screening.protocol.steps if step.condition}]
        for take in takes.tracked(own)
        # Another tracker's export has no light, and no picture to show.
        if take.step in prompted
        and take.face_found
        and (take.capture or {}).get("light") is not None
    ]


def deal(db: Session, caller: Caller) -> None:
    """Give the judge a turn at every clip that is new to them, and drop those at replaced takes."""
    judge = str(caller.user_id)
    # A write to the judge's row makes a second tab wait for the first.
    db.execute(update(User).filter_by(id=caller.user_id).values(active=User.active))
    dealt = {turn.recording_id: turn for turn in db.scalars(select(Turn).filter_by(judge=judge))}
    wanted = {take.id for take in to_judge(db, caller.clinic.id)}
    for turn in dealt.values():
        if turn.rated_at is None and turn.recording_id not in wanted:
            db.delete(turn)
    if new := wanted - set(dealt):
        db.execute(insert(Turn), [{"recording_id": one, "judge": judge} for one in new])


def count(db: Session, turns: Select[Turn]) -> int:
    return db.scalar(select(func.count()).select_from(turns.subquery())) or 0


def next_clip(db: Session, caller: Caller) -> Next:
    own = own_turns(caller)
    waiting = own.where(
        Turn.rated_at.is_(None), ~Turn.unplayable, Recording.state == RecordingState.tracked
    )
    if not count(db, waiting):
        deal(db, caller)
    found = Next(rated=count(db, own.where(Turn.rated_at.is_not(None))), waiting=count(db, waiting))
    turns = db.scalars(waiting.order_by(Turn.id).limit(AHEAD)).all()
    jobs = [clips.ask_for(db, turn.recording) for turn in turns]
    if turns:
        turns[0].unplayable = jobs[0].state is JobState.failed
        found.id, found.ready = turns[0].id, jobs[0].state is JobState.done
        found.scales = dict(STUDIES[turns[0].recording.screening.study].scales)
    return found


def get(db: Session, caller: Caller, turn_id: UUID) -> Turn:
    if (turn := db.scalar(own_turns(caller).where(Turn.id == turn_id))) is None:
        raise NotFound("This clip is not open for judging.")
    return turn


def watch(site: Site, db: Session, caller: Caller, turn: Turn) -> bytes:
    if turn.rated_at:
        raise NotFound("This clip has been rated, and is closed.")
    try:
        clip = clips.read(site, turn.recording)
    except FileNotFoundError:
        raise NotFound("This clip is not ready yet.") from None
    audit.record_view(
        db, caller, "Watched a clip to judge it", turn.recording.screening.participant_id
    )
    return clip


def rate(db: Session, caller: Caller, turn: Turn, verdict: Verdict) -> None:
    """Final, so that nothing learnt later can change it. Sending the same again is harmless."""
    screening = turn.recording.screening
    scales, step = (
        STUDIES[screening.study].scales,
        screening.protocol.step(turn.recording.step or ""),
    )
    if set(verdict.scores) != set(scales):
        raise Refusal(f"Give one rating for each of: {', '.join(scales)}.")
    seconds = None
    if step and (verdict.start_s, verdict.end_s) != (None, None):
        seconds = max(min(verdict.end_s or step.seconds, step.seconds) - (verdict.start_s or 0), 0)
    unrated = update(Turn).where(Turn.id == turn.id, Turn.rated_at.is_(None))
    if changed(db, unrated.values(scores=verdict.scores, seconds=seconds, rated_at=now())):
        audit.record(db, caller, "Rated a clip", screening.participant_id)
    elif turn.scores != verdict.scores:
        raise Conflict("This clip has been rated already.")
