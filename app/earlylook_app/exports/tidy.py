"""The tables of an export. A measure or curve named `step.rest` belongs to that step."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest

from earlylook.studies.base import Study
from earlylook_app.cohorts.selection import Flow
from earlylook_app.exports import columns
from earlylook_app.exports.columns import KEYS, OLDEST_MONTHS, Column, named_plainly
from earlylook_app.exports.records import Record, public_id
from earlylook_app.kit.database import Json
from earlylook_app.participants.tables import Identity

Row = Sequence[object]
UNDEFINED = "The curve is undefined here."
NOT_PLAYED = "The protocol that was played has no such step."


class Tidy:
    """Declares the columns from a first look at the results, then gives each screening's rows."""

    def __init__(
        self,
        study: Study,
        measured: Iterable[Json],
        covariates: Sequence[Column],
        identities: Mapping[str, Identity] | None,
        *,
        spans_clinics: bool = False,
    ) -> None:
        """`identities` are by pseudonym, and None for a de-identified export."""
        measures: Json = {}
        curves: Json = {}
        steps: Json = {}
        for one in measured:
            measures |= one["measures"]
            curves |= one["curves"]
            steps |= one["quality"]

        def split(name: str) -> tuple[str, str]:
            step, _, rest = name.partition(".")
            return (step, rest) if rest and step in steps else ("", name)

        def declare(name: str) -> Column:
            step, rest = split(name)
            text, unit = study.describe(rest)
            where = f" Step: {step}." if step else ""
            return Column(name, text + where, "number", unit, source=name)

        by_step = dict.fromkeys(rest for step, rest in map(split, measures) if step)
        self._measures, self._by_step = list(measures), list(by_step)
        self._curves = list(dict.fromkeys(split(name)[1] for name in curves))
        self._covariates, self._identities = [one.source for one in covariates], identities
        self._visits: Counter[str] = Counter()
        self._sites: dict[str, str] = {}
        who = (*KEYS, *(() if identities is None else columns.IDENTIFIERS), *columns.SCREENING)
        self._clinics: dict[str, str] = {}
        who += (columns.CLINIC,) if spans_clinics else ()
        declared = {
            "cohort": (*who, *map(declare, measures), *covariates),
            "movies": (*KEYS, *columns.STEP_FACTS, *map(declare, by_step)),
            "scales": (
                *KEYS,
                columns.STEP,
                columns.SCALE,
                *map(declare, self._curves),
                columns.WHY,
            ),
            "missing": columns.MISSING,
            "inputs": columns.INPUTS,
            "flow": columns.FLOW,
        }
        self._scales_rated = list(study.scales)
        self._judges: dict[str, str] = {}
        if study.scales:
            scales = (
                Column(key, f"{title}, as the judge saw it.", "integer", "0 to 10")
                for key, title in study.scales.items()
            )
            declared["ratings"] = (*columns.RATINGS, *scales)
        self.columns = {table: named_plainly(found) for table, found in declared.items()}
        self._names = [one.name for one in self.columns["cohort"][len(who) :]][: len(measures)]

    def rows(self, record: Record) -> dict[str, Iterable[Row]]:
        keys = (public_id(record.visit), record.visit.pseudonym)
        values, withheld = record.measured["measures"], record.measured["withheld"]
        cells = (*map(values.get, self._measures), *map(record.covariates.get, self._covariates))
        return {
            "cohort": [
                (
                    *keys,
                    *self._identifiers(record),
                    *self._screening(record),
                    *self._clinic(record),
                    *cells,
                )
            ],
            "movies": [
                (
                    *keys,
                    step,
                    quality["condition"],
                    int(quality["usable"]),
                    quality["reason"],
                    (quality["capture"] or {}).get("frame_rate"),
                    *(values.get(f"{step}.{name}") for name in self._by_step),
                )
                for step, quality in record.measured["quality"].items()
            ],
            "scales": self._scales(keys, record.measured),
            "missing": [
                (*keys, column, withheld.get(name, NOT_PLAYED))
                for column, name in zip(self._names, self._measures, strict=True)
                if values.get(name) is None
            ],
            "inputs": [(*keys, *one) for one in record.inputs],
            **({"ratings": self._ratings(keys, record)} if self._scales_rated else {}),
        }

    def _ratings(self, keys: Row, record: Record) -> Iterator[Row]:
        for step, given in sorted(record.ratings.items()):
            for one in given:
                judge = self._judges.setdefault(one.judge, f"judge_{len(self._judges) + 1}")
                yield (
                    *keys,
                    step,
                    judge,
                    one.seconds,
                    *(int(one.scores[s]) for s in self._scales_rated),
                )

    def _identifiers(self, record: Record) -> Row:
        if self._identities is None:
            return ()
        who = self._identities[record.visit.pseudonym]
        return who.record_number, who.birth_date, record.visit.day

    def _clinic(self, record: Record) -> Row:
        if (name := record.visit.clinic) is None:
            return ()
        return (self._clinics.setdefault(name, f"clinic_{len(self._clinics) + 1}"),)

    def _screening(self, record: Record) -> Row:
        visit, estimate = record.visit, record.estimated
        self._visits[visit.pseudonym] += 1
        site, age, why = visit.site, int(visit.age_months), estimate.get("reason")
        if site and self._identities is None:
            site = self._sites.setdefault(site, f"site_{len(self._sites) + 1}")
        if age >= OLDEST_MONTHS:
            # The reason may quote the age.
            age, why = OLDEST_MONTHS, why and "The model could not score this screening."
        return (
            self._visits[visit.pseudonym],
            age,
            visit.sex,
            visit.label,
            visit.label_source if visit.label else None,
            site,
            visit.setting,
            int(visit.simulated),
            sum(step["usable"] for step in record.measured["quality"].values()),
            visit.tracker,
            visit.stimuli,
            record.measured["versions"].get("reference"),
            estimate.get("versions", {}).get("model"),
            estimate.get("outcome"),
            estimate.get("probability"),
            *(estimate.get("interval") or (None, None)),
            estimate.get("prevalence"),
            next(iter(estimate.get("scores", {}).values()), None),
            int(estimate["out_of_fold"]) if estimate else None,
            why,
        )

    def _scales(self, keys: Row, measured: Json) -> Iterator[Row]:
        """The curves of a recording that cannot be used are withheld."""
        for step, quality in (("", {"usable": True}), *measured["quality"].items()):
            prefix = f"{step}." if step else ""
            curves = [measured["curves"].get(prefix + name, ()) for name in self._curves]
            for scale, points in enumerate(zip_longest(*curves), start=1):
                if quality["usable"]:
                    yield *keys, step, scale, *points, UNDEFINED if None in points else None
                else:
                    yield *keys, step, scale, *[None] * len(points), quality["reason"]


def flow_rows(flow: Flow, *, identified: bool) -> Iterator[Row]:
    """A reviewer's reasons are free text, so de-identified they are counted together."""
    counts: Counter[tuple[str, str]] = Counter({("Screenings of the study", "all"): flow.started})
    for step in (*flow.excluded, flow.included):
        title = step.title if identified else step.title.partition(":")[0]
        for group, count in {"all": step.total, **step.by_group}.items():
            counts[title, group] += count
    return ((*key, count) for key, count in counts.items())
