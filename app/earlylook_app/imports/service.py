"""Importing participants: all or nothing, and nothing twice."""

from collections import Counter
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from sqlalchemy.orm import Session

from earlylook.sheets import BadRows, Problem
from earlylook.sheets.reader import Source
from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.consent.tables import ConsentDecision
from earlylook_app.imports import visits
from earlylook_app.imports.options import Options
from earlylook_app.imports.people import IDENTITY, Person, Understood, understand
from earlylook_app.imports.roster import Roster
from earlylook_app.imports.tables import Enrolment
from earlylook_app.jobs.queue import keep_in_background
from earlylook_app.kit.secrets import digest
from earlylook_app.kit.text import fold
from earlylook_app.participants.tables import Identity, LabelSource, Participant
from earlylook_app.screenings.ages import correct_ages

ATTESTED = "attested-at-import"
"""Stands for the consent text's version, since this site did not show the text."""


@dataclass(frozen=True)
class Outcome:
    understood: Understood
    added: int
    updated: int
    unchanged: int
    out_of_research: int

    def __str__(self) -> str:
        return (
            f"{self.added} added, {self.updated} updated, {self.unchanged} unchanged. "
            f"{self.out_of_research} without consent to research."
        )


def preview(db: Session, caller: Caller, source: Source, options: Options) -> Understood:
    """How the sheet is understood, with every problem. Changes nothing."""
    return _checked(Roster(db, caller), understand(source, options, caller.clinic.today))


def import_participants(db: Session, caller: Caller, source: Source, options: Options) -> Outcome:
    understood = understand(source, options, caller.clinic.today)
    roster, counts = Roster(db, caller), Counter[str]()
    if _checked(roster, understood).problems:
        raise BadRows(understood.problems)
    keep_in_background(db)
    attested = options.consented and all(c.meaning != "consent" for c in understood.columns)
    decisions = []
    for person in understood.people:
        known = roster.by_code.get(person.code.casefold())
        participant = known or _new(db, caller, person)
        changed = _apply(db, caller, roster, participant, person, new=known is None)
        # A blank in an earlier sheet's consent column is not overruled by a general statement.
        answer = person.facts.get("consent", "yes" if attested and not known else None)
        if decision := _decision(caller, roster, participant, answer):
            decisions.append(decision)
            roster.newest_decision[participant.id] = decision
        if known and (changed or decision):
            audit.record(db, caller, "Changed by an import", participant.id)
        counts["added" if not known else "updated" if changed or decision else "unchanged"] += 1
        counts["out"] += not roster.in_research(participant)
    db.flush()
    db.add_all(decisions)
    outcome = Outcome(understood, *(counts[n] for n in ("added", "updated", "unchanged", "out")))
    if outcome.added or outcome.updated:
        audit.record(db, caller, "Imported participants", detail=str(outcome))
    return outcome


def _checked(roster: Roster, understood: Understood) -> Understood:
    roster.read(person.code.casefold() for person in understood.people)
    for person in understood.people:
        code, born = person.code.casefold(), person.facts.get("birth_date")
        known, why = roster.by_code.get(code), None
        if known is None and code in roster.record_numbers:
            why = "The clinic uses this id. Use the pseudonym, or ask an administrator to import."
        elif known and born and known.id not in roster.enrolments and roster.may_identify(known):
            other = known.identity.birth_date not in (None, born)
            why = "A patient of the clinic has this id, and another birth date." if other else None
        if why:
            understood.problems.append(Problem(person.lines[0].number, "", why))
    understood.problems.sort()
    return understood


def _new(db: Session, caller: Caller, person: Person) -> Participant:
    clinic_id = caller.clinic.id
    identity = Identity(clinic_id=clinic_id, given_name="", family_name="")
    identity.record_number = person.code
    participant = Participant(id=uuid4(), clinic_id=clinic_id, identity=identity, covariates={})
    participant.sex = "unknown"
    db.add(participant)
    return participant


def _apply(
    db: Session, caller: Caller, roster: Roster, own: Participant, person: Person, *, new: bool
) -> bool:
    enrolment = roster.enrolments.get(own.id)
    if enrolment is None:
        enrolment = Enrolment(participant=own, clinic_id=own.clinic_id, last_import={})
        enrolment.code = person.code.casefold()
        db.add(enrolment)
    last, facts = enrolment.last_import, person.facts
    said: dict[str, Any] = {"covariates": last.get("covariates", {}) | person.covariates}
    if facts.get("sex", "unknown") != "unknown":
        said["sex"] = facts["sex"]
    if "label" in facts:
        said["label"] = [facts["label"], facts.get("label_source")]
    identity = {name: facts[name] for name in IDENTITY if name in facts}
    if new or (identity and roster.may_identify(own)):
        said["identity"] = digest(repr(identity))
    news = {name: value for name, value in said.items() if value != last.get(name, {})}

    if "identity" in news:
        for name, value in identity.items():
            setattr(own.identity, name, value)
        who, enrolment.brought_by = own.identity, caller.user_id
        who.search_text = fold(f"{who.name} {who.record_number or ''} {who.birth_date or ''}")
        if not new and "birth_date" in identity:
            correct_ages(db, own)
    if "label" in news:
        label, source = news["label"]
        # Neither `pending` nor a researcher overrules a clinician's entry.
        imported = own.label in (None, last.get("label", [None])[0])
        if imported or (source and roster.may_identify(own)):
            own.label, own.label_source = (label, LabelSource(source)) if source else (None, None)
    if news:
        own.sex, own.covariates = news.get("sex", own.sex), own.covariates | said["covariates"]
        enrolment.last_import = last | said
    kept = [visits.keep(db, own, roster.visits[own.id], line) for line in person.lines]
    return bool(news) or any(kept)


def _decision(
    caller: Caller, roster: Roster, participant: Participant, answer: str | None
) -> ConsentDecision | None:
    """An import can give a first yes, or a no. It never turns a no into a yes."""
    newest = roster.newest_decision.get(participant.id)
    if answer not in ("yes", "no") or (newest and (answer == "yes" or not newest.research)):
        return None
    return ConsentDecision(
        participant_id=participant.id,
        care=newest.care if newest else answer == "yes",
        research=answer == "yes",
        text_version=ATTESTED,
        recorded_by=caller.name,
    )
