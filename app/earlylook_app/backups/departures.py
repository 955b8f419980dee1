"""Erasures, requests for one, and ends to research. No restore may undo these."""

from datetime import datetime
from typing import Self
from uuid import UUID

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, func, inspect, select, update
from sqlalchemy.orm import Session, aliased

from earlylook_app.accounts.caller import Caller
from earlylook_app.audit.tables import AuditEvent
from earlylook_app.batches.report import forget_left_out
from earlylook_app.clinics.tables import Clinic
from earlylook_app.consent import service as consent
from earlylook_app.consent.tables import ConsentDecision
from earlylook_app.erasure import service as erasure
from earlylook_app.kit.clock import now
from earlylook_app.kit.store import Store
from earlylook_app.participants.tables import Participant
from earlylook_app.screenings.tables import Screening
from earlylook_app.sharing import service as sharing
from earlylook_app.sharing.tables import EndedShare, Share

Moments = dict[UUID, datetime]


def _latest(one: Moments, other: Moments) -> Moments:
    return one | {key: max(at, one.get(key, at)) for key, at in other.items()}


class Departures(BaseModel):
    """Only ids and times, and only things that happened, so any two can be joined."""

    erased: set[UUID] = set()
    due: Moments = {}
    """By screening, when a deletion that was asked for is to be carried out."""
    undone: Moments = {}
    """By participant, when a request was last taken back."""
    left_research: Moments = {}
    """By participant, their last no after a yes."""
    ended_shares: set[UUID] = set()

    def __or__(self, other: Self) -> "Departures":
        erased = self.erased | other.erased
        return Departures(
            erased=erased,
            due={key: at for key, at in _latest(self.due, other.due).items() if key not in erased},
            undone=_latest(self.undone, other.undone),
            left_research=_latest(self.left_research, other.left_research),
            ended_shares=self.ended_shares | other.ended_shares,
        )


def in_ledger(store: Store) -> Departures:
    # The folder may also hold what a file manager or an interrupted write left there.
    names = (name.rpartition("/")[2] for name in store.names(erasure.LEDGER))
    return Departures(erased={UUID(name) for name in names if len(name) == len(str(UUID(int=0)))})


def past_undoing() -> ColumnElement[bool]:
    """A deletion that is due counts as carried out."""
    return Screening.erased | (Screening.erase_at <= now())


def in_rows(connection: Connection) -> Departures:
    due = select(Screening.id, Screening.erase_at).where(Screening.erase_at > now())
    undone = select(AuditEvent.participant_id, func.max(AuditEvent.at))
    undone = undone.where(AuditEvent.action == erasure.UNDID).group_by(AuditEvent.participant_id)
    yes, no = aliased(ConsentDecision), ConsentDecision
    left = select(no.participant_id, func.max(no.at)).group_by(no.participant_id)
    left = left.join(yes, yes.participant_id == no.participant_id)
    left = left.where(~no.research, yes.research, yes.id < no.id)
    shares = inspect(connection).has_table(EndedShare.__tablename__)  # The first schema has none.
    return Departures.model_validate(
        {
            "due": dict(connection.execute(due.where(~Screening.erased)).all()),
            "erased": connection.scalars(select(Screening.id).where(past_undoing())).all(),
            "undone": dict(connection.execute(undone).all()),
            "left_research": dict(connection.execute(left).all()),
            "ended_shares": connection.scalars(select(EndedShare.id)).all() if shares else [],
        }
    )


def _replay_requests(db: Session, known: Departures) -> None:
    for screening_id, due in known.due.items():
        screening = db.get(Screening, screening_id)
        if screening is None or screening.erased:
            continue
        undone = known.undone.get(screening.participant_id)
        erase_at = None if undone and due - erasure.TIME_TO_UNDO < undone < due else due
        if erase_at and screening.erase_at is None:
            forget_left_out(db, screening.clinic_id)
        screening.erase_at = erase_at


def _replay_leavers(db: Session, known: Departures) -> None:
    for participant_id, left in known.left_research.items():
        if participant := db.get(Participant, participant_id):
            for newest in consent.history(db, participant)[:1]:
                if newest.research and newest.at < left:
                    system = Caller.automatic(db.get_one(Clinic, participant.clinic_id))
                    consent.leave_research(db, system, participant)


def _replay_revocations(db: Session, known: Departures) -> None:
    for share_id in known.ended_shares:
        if share := db.get(Share, share_id):
            sharing.revoke(db, Caller.automatic(share.clinic), share_id)


def replay(db: Session, known: Departures) -> list[UUID]:
    """Blocks those who have gone. Returns the screenings that have to be erased once more."""
    _replay_requests(db, known)
    _replay_leavers(db, known)
    _replay_revocations(db, known)
    db.flush()
    standing = db.scalars(
        select(Screening.id).where(~Screening.erased).execution_options(yield_per=1000)
    )
    again = [screening_id for screening_id in standing if screening_id in known.erased]
    for screening_id in again:
        db.execute(update(Screening).filter_by(id=screening_id).values(erase_at=now()))
    return again
