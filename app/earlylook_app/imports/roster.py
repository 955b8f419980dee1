"""Finding participants by a sheet's or a file's id, without telling a researcher who they are."""

from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.tables import Role
from earlylook_app.cohorts.visits import in_batches
from earlylook_app.consent.service import in_research
from earlylook_app.consent.tables import ConsentDecision
from earlylook_app.imports.tables import Enrolment, Visit
from earlylook_app.participants import service as participants
from earlylook_app.participants.tables import Identity, Participant


class Roster:
    """The codes of the caller's clinic, in lower case, and the people who are asked for."""

    def __init__(self, db: Session, caller: Caller) -> None:
        self._db, self._caller = db, caller
        names = (Participant.pseudonym, Identity.record_number, Enrolment.code)
        everyone = participants.visible(caller).join(Identity).outerjoin(Enrolment)
        rows = db.execute(everyone.with_only_columns(Participant.id, in_research(), *names)).all()
        numbers = {number.casefold(): one for one, _, _, number, _ in rows if number}
        self.record_numbers = numbers.keys()
        self.codes = {} if caller.role is Role.researcher else dict(numbers)
        self.codes |= {name.casefold(): one for one, consents, name, _, _ in rows if consents}
        self.codes |= {code: one for one, _, _, _, code in rows if code is not None}

        self.by_code: dict[str, Participant] = {}
        self.enrolments: dict[UUID, Enrolment] = {}
        self.newest_decision: dict[UUID, ConsentDecision] = {}
        self.visits: dict[UUID, list[Visit]] = defaultdict(list)

    def read(self, codes: Iterable[str]) -> None:
        """Once, with every code that will be looked up. A clinic may hold a hundred thousand."""
        db, wanted = self._db, {code: self.codes[code] for code in codes if code in self.codes}
        people: dict[UUID, Participant] = {}
        for ids in in_batches(list(set(wanted.values()))):
            theirs = select(Participant).where(Participant.id.in_(ids))
            people |= {
                p.id: p for p in db.scalars(theirs.options(joinedload(Participant.identity)))
            }
            enrolments = select(Enrolment).where(Enrolment.participant_id.in_(ids))
            self.enrolments |= {one.participant_id: one for one in db.scalars(enrolments)}
            decisions = select(ConsentDecision).where(ConsentDecision.participant_id.in_(ids))
            self.newest_decision |= {
                one.participant_id: one
                for one in db.scalars(decisions.order_by(ConsentDecision.id))
            }
            for visit in db.scalars(select(Visit).where(Visit.participant_id.in_(ids))):
                self.visits[visit.participant_id].append(visit)
        self.by_code = {code: people[one] for code, one in wanted.items()}

    def in_research(self, participant: Participant) -> bool:
        decision = self.newest_decision.get(participant.id)
        return decision is not None and decision.research

    def may_identify(self, participant: Participant) -> bool:
        """Otherwise the name and birth date are not read, compared, changed or used for an age."""
        enrolment = self.enrolments.get(participant.id)
        brought = enrolment is not None and enrolment.brought_by == self._caller.user_id
        return self._caller.role is not Role.researcher or brought
