"""What every piece of work on a cohort is asked with."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from earlylook.cohort import Member, UnfitCohort
from earlylook.studies import get_study
from earlylook.studies.base import Study
from earlylook_app.accounts.caller import Caller
from earlylook_app.cohorts import selection
from earlylook_app.cohorts.filter import Filter
from earlylook_app.cohorts.members import members
from earlylook_app.cohorts.tables import Cohort
from earlylook_app.kit.text import Entry, Line
from earlylook_app.site import Site


class Options(Entry):
    options: dict[Line, float] = Field(default_factory=dict, max_length=50)
    """Values for any of the study's options, such as another tolerance."""


class Source(Entry):
    """A copy of the cohort's definition, which outlives the cohort."""

    name: str
    filter: Filter

    @classmethod
    def of(cls, cohort: Cohort) -> "Source":
        return cls(name=cohort.name, filter=cohort.filter)

    def study(self, options: Mapping[str, float]) -> Study:
        return get_study(self.filter.study).with_options(**options)

    def read(
        self, site: Site, caller: Caller, purpose: str
    ) -> tuple[selection.Selection, list[Member]]:
        """A clinic that shares its screenings is told the `purpose`."""
        with site.sessions() as db:
            chosen = selection.apply(site, db, caller, self.filter)
            if not chosen.visits:
                empty = f"No screening is in the cohort “{self.name}”."
                raise UnfitCohort(" ".join([empty, *chosen.flow.warnings]))
            selection.record_use(db, caller, chosen, purpose)
            db.commit()
            return chosen, members(site, db, chosen.visits)


def from_form(typed: Mapping[str, str]) -> dict[str, Any]:
    """Gathers the fields that a form spells `option.NAME` and `include.NAME`."""

    def under(prefix: str) -> dict[str, str]:
        return {k.removeprefix(prefix): v for k, v in typed.items() if k.startswith(prefix)}

    return {**typed, "options": under("option."), "include": list(under("include."))}
