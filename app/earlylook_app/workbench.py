"""A site's research tools for a notebook or a script. Work is done here and now, with no worker."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar
from uuid import UUID

from sqlalchemy.orm import Session

from earlylook.analysis import Analysis
from earlylook.cohort import Member
from earlylook.progress import Progress, silent
from earlylook.studies import get_study
from earlylook.studies.base import DEFAULT_GROUPS
from earlylook_app.analyses import service as analyses
from earlylook_app.analyses.files import all_files
from earlylook_app.audit import service as audit
from earlylook_app.clinics.directory import at_command_line, named
from earlylook_app.cohorts import selection
from earlylook_app.cohorts import service as cohorts
from earlylook_app.cohorts.filter import Filter
from earlylook_app.cohorts.requests import Source
from earlylook_app.commands.options import open_existing_site
from earlylook_app.exports import service as exports
from earlylook_app.exports.writing import write_folder
from earlylook_app.kit.checking import checked
from earlylook_app.references import exchanging, learning, remeasuring, validating
from earlylook_app.references import service as references
from earlylook_app.references.tables import StoredReference, StoredValidation

Kept = TypeVar("Kept")
Which = str | Filter
"""A saved cohort's name, or a filter."""


class Workbench:
    """Whoever can open the data folder acts as its administrator, and is audited."""

    def __init__(
        self, data: str | Path, clinic: str | None = None, progress: Progress = silent
    ) -> None:
        self.site, self._progress = open_existing_site(Path(data)), progress
        self.caller = self._commit(lambda db: at_command_line(db, clinic))

    def _commit(self, work: Callable[[Session], Kept]) -> Kept:
        with self.site.sessions.begin() as db:
            return work(db)

    def _source(self, cohort: Which) -> Source:
        if isinstance(cohort, Filter):
            return Source(name="Unsaved cohort", filter=cohort)
        return self._commit(lambda db: Source.of(cohorts.named(db, self.caller, cohort)))

    def cohorts(self) -> dict[str, Filter]:
        return {c.name: c.filter for c in self._commit(lambda db: cohorts.saved(db, self.caller))}

    def save_cohort(self, name: str, **conditions: Any) -> str:
        """The conditions are the fields of `Filter`. `clinics` may be given by name."""
        if names := conditions.get("clinics"):
            conditions["clinics"] = self._commit(lambda db: [named(db, str(n)).id for n in names])
        entry = checked(cohorts.NewCohort, conditions | {"name": name})
        return self._commit(lambda db: cohorts.save(db, self.caller, entry)).name

    def flow(self, cohort: Which) -> selection.Flow:
        wanted = self._source(cohort).filter
        return self._commit(lambda db: selection.apply(self.site, db, self.caller, wanted)).flow

    def members(self, cohort: Which) -> list[Member]:
        """By pseudonym. Each track is read from the store when it is asked for."""
        source = self._source(cohort)
        self._commit(lambda db: audit.record(db, self.caller, "Read a cohort", detail=source.name))
        return source.read(self.site, self.caller, "Reading in a script")[1]

    def analyse(
        self,
        cohort: Which,
        groups: Sequence[str] = DEFAULT_GROUPS,
        by: str = "label",
        out: str | Path | None = None,
        **options: float,
    ) -> Analysis:
        """It also appears on the site's pages. `out` is a folder for its PDF, SVGs and CSVs."""
        asked = {"cohort": self._source(cohort), "groups": groups, "by": by, "options": options}
        request = checked(analyses.Request, asked)
        stored = self._commit(analyses.analyse(self.site, self.caller, request, self._progress))
        found = self._commit(lambda db: analyses.read(db, self.caller, stored))
        if out:
            write_folder(all_files(found), Path(out))
        return found

    def export(self, cohort: Which, out: str | Path, **options: Any) -> None:
        """The options are `layout`, `frames` and `identified`."""
        wanted, chosen = self._source(cohort).filter, checked(exports.Options, options)
        write_folder(exports.export(self.site, self.caller, wanted, chosen), Path(out))

    def _learn(self, cohort: Which, **asked: object) -> StoredReference:
        request = checked(learning.Request, asked | {"cohort": self._source(cohort)})
        return self._commit(learning.learn(self.site, self.caller, request, self._progress))

    def freeze(self, cohort: Which, **options: float) -> StoredReference:
        return self._learn(cohort, options=options)

    def train(
        self, cohort: Which, include: Sequence[str] = (), **options: float
    ) -> StoredReference:
        return self._learn(cohort, model=True, include=include, options=options)

    def versions(self, study: str) -> Sequence[StoredReference]:
        """Newest first."""
        return self._commit(lambda db: references.versions(db, self.caller, get_study(study).key))

    def in_use(self, study: str) -> StoredReference | None:
        with self.site.sessions() as db:
            if stored := references.active(db, self.caller.clinic.id, study):
                db.refresh(stored, ["model_json"])
            return stored

    def _on(self, version: UUID, work: Callable[[Session, StoredReference], Kept]) -> Kept:
        return self._commit(lambda db: work(db, references.get(db, self.caller, version)))

    def card(self, version: UUID, which: str = validating.TRAINING) -> Analysis:
        return self._on(version, lambda db, stored: validating.card(db, stored, which))

    def validate(self, version: UUID, cohort: Which) -> StoredValidation:
        request = validating.Request(version=version, cohort=self._source(cohort))
        return self._commit(validating.validate(self.site, self.caller, request, self._progress))

    def approve(self, version: UUID) -> None:
        self._on(version, lambda db, stored: references.approve(db, self.caller, stored))

    def use(self, version: UUID, prevalence_percent: float | None = None) -> None:
        """Returns when every unsigned screening has been remeasured."""
        asked = {"version": version, "prevalence_percent": prevalence_percent}
        choice, site = checked(references.Choice, asked), self.site
        self._on(version, lambda db, v: references.activate(site, db, self.caller, v.study, choice))
        remeasuring.catch_up(site)

    def roll_back(self, study: str) -> None:
        self._commit(lambda db: references.roll_back(self.site, db, self.caller, study))
        remeasuring.catch_up(self.site)

    def export_version(self, version: UUID) -> bytes:
        return self._on(version, lambda db, stored: exchanging.give_out(db, self.caller, stored))

    def import_version(self, content: bytes) -> StoredReference:
        return self._commit(lambda db: exchanging.take_in(db, self.caller, content))
