"""One child's result, as sections, figures and tables."""

from earlylook.display.presentation import Figure, Section, Table
from earlylook.measures import Measures
from earlylook.reference import Reference
from earlylook.studies.complexity.settings import REGIONS

TIMELINE = "timeline-"
WITHHELD = "–"

ENTROPY_COLUMNS = {
    "Brow entropy": ("integrated_entropy.eyebrows", "{:.1f}"),
    "Mouth entropy": ("integrated_entropy.mouth", "{:.1f}"),
    "Smile activity": ("positive_energy", "{:.1f}"),
}
ATTENTION_COLUMNS = {
    "Facing the screen": ("facing_fraction", "{:.0%}"),
    "Blinks a minute": ("blink_rate", "{:.0f}"),
    "Head movement, °/s": ("head_movement", "{:.0f}"),
}


def sections(
    measures: Measures, reference: Reference | None, age_months: float | None
) -> list[Section]:
    against = (
        "Grey bands hold the middle 50% and 80% of the reference's "
        f"{'simulated ' if reference.simulated else ''}typical children."
        if reference
        else "No reference group applies, so the tolerance is provisional and the values do not "
        "say whether this child is typical."
    )
    found = [
        Section(
            key="entropy",
            title="Entropy by scale",
            explanation="How unpredictably the brows and the mouth moved, from single frames "
            f"(scale 1) to whole seconds (scale 30). Higher is less predictable. {against}",
            figures=_curve_figures(measures),
        ),
        Section(
            key="conditions",
            title="Social against non-social movies",
            explanation="Each movie's entropy, summed over scales 1 to 20. In the published study, "
            "autistic toddlers were higher on average, most of all in movies with a person. "
            f"The groups overlapped. {against}",
            figures=_condition_figures(measures),
        ),
        Section(
            key="measures",
            title="Measures",
            explanation=_percentile_note(reference, age_months),
            tables=_tables(measures, reference, age_months),
        ),
        Section(
            key="timeline",
            title="Moment by moment",
            explanation="Movement, head pose and expression through each movie. Shaded stretches "
            "were left out. Expression is estimated from the shape of the face, and does not say "
            "what the child felt.",
            figures=_timeline_figures(measures),
            by_step=True,
        ),
    ]
    return [section for section in found if section.figures or section.tables]


def entropies(measures: Measures, step: str) -> dict[str, float | None]:
    return {region: measures.measures[f"{step}.integrated_entropy.{region}"] for region in REGIONS}


def _in_words(measures: Measures, step: str) -> str:
    return ", ".join(
        f"{REGIONS[region].lower()} {'withheld' if value is None else f'{value:.1f}'}"
        for region, value in entropies(measures, step).items()
    )


def _curve_figures(measures: Measures) -> tuple[Figure, ...]:
    return tuple(
        Figure(
            key=f"entropy-{key.replace('_', '-')}",
            title=step.title,
            description=f"Entropy of the brows and the mouth at scales 1 to 30 in {step.title}. "
            f"Summed over scales 1 to 20: {_in_words(measures, key)}.",
            step=key,
        )
        for key, step in measures.quality.items()
        if step.capture
    )


def _condition_figures(measures: Measures) -> tuple[Figure, ...]:
    measured = [
        key
        for key, step in measures.quality.items()
        if step.condition and any(v is not None for v in entropies(measures, key).values())
    ]
    if len(measured) < 2:
        return ()
    description = " ".join(
        f"{measures.quality[key].title} ({measures.quality[key].condition}): "
        f"{_in_words(measures, key)}."
        for key in measured
    )
    title = "Integrated entropy by movie"
    return (Figure(key="conditions", title=title, description=description, wide=True),)


def _timeline_figures(measures: Measures) -> tuple[Figure, ...]:
    return tuple(
        Figure(
            key=TIMELINE + key.replace("_", "-"),
            title=step.title,
            description=f"Brow and mouth movement, head angles and expression through "
            f"{step.title}, of which {step.valid_fraction:.0%} could be measured.",
            step=key,
            wide=True,
        )
        for key, step in measures.quality.items()
        if step.capture
    )


def _percentile_note(reference: Reference | None, age_months: float | None) -> str:
    if reference is None:
        return "Percentiles need a reference group that was recorded in the same way."
    if age_months is None:
        return "Percentiles need the child's age."
    if all(norm.percentile(0, age_months) is None for norm in reference.norms.values()):
        return "There are no percentiles, because the reference has no children of this age."
    return (
        "In brackets: the percentile among the reference's "
        f"{'simulated ' if reference.simulated else ''}typical children of the same age."
    )


def _tables(
    measures: Measures, reference: Reference | None, age_months: float | None
) -> tuple[Table, ...]:
    def cell(name: str, form: str) -> str:
        value = measures.measures[name]
        if value is None:
            return WITHHELD
        norm = reference.norms.get(name) if reference else None
        rank = norm.percentile(value, age_months) if norm and age_months is not None else None
        return form.format(value) + ("" if rank is None else f" ({_ordinal(round(rank))})")

    def by_movie(title: str, columns: dict[str, tuple[str, str]]) -> Table:
        rows, notes = [], []
        for key, step in measures.quality.items():
            names = {f"{key}.{name}": form for name, form in columns.values()}
            rows.append((step.title, *(cell(name, form) for name, form in names.items())))
            # The full reason for an unusable movie stands with the quality of the recording.
            why = next((measures.withheld[n] for n in names if n in measures.withheld), None)
            if why and step.usable:
                notes.append(f"{step.title}: {why}")
        if not all(step.usable for step in measures.quality.values()):
            notes.insert(0, "A movie that was not recorded or not usable has dashes.")
        return Table(
            title=title, columns=("Movie", *columns), rows=tuple(rows), note=" ".join(notes)
        )

    tables = (
        by_movie("Facial movement", ENTROPY_COLUMNS),
        by_movie("Attention and head movement", ATTENTION_COLUMNS),
    )
    if len(measures.quality) < 2:
        return tables
    summaries = {
        "Social entropy, z-score": ("social_entropy", "{:+.2f}"),
        "Range of entropy": ("entropy_range", "{:.1f}"),
    }
    reasons = []
    for title, (name, _) in summaries.items():
        whys = {said: measures.withheld.get(f"{name}.{key}") for key, said in REGIONS.items()}
        alike = len(set(whys.values())) == 1
        reasons += [
            f"{title}: {why}" if alike else f"{title} ({said.lower()}): {why}"
            for said, why in whys.items()
            if why
        ]
    overall = Table(
        title="Over all movies",
        columns=("Measure", *REGIONS.values()),
        rows=tuple(
            (title, *(cell(f"{name}.{region}", form) for region in REGIONS))
            for title, (name, form) in summaries.items()
        ),
        note=" ".join(dict.fromkeys(reasons)),
    )
    return (overall, *tables)


def _ordinal(number: int) -> str:
    endings = {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{'th' if 11 <= number <= 13 else endings.get(number % 10, 'th')}"
