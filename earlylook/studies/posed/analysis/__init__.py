"""A cohort's tables and figures, in the order in which they are read."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from earlylook.analysis import SIMULATED, WHY, Analysis, Chart, DataTable, column, with_interval
from earlylook.cohort import Member
from earlylook.comparison import Comparison, attempt, in_groups, with_q
from earlylook.display.flow import flow_chart
from earlylook.progress import Progress, part
from earlylook.protocol import Protocol
from earlylook.stats import Undefined
from earlylook.stats.accuracy import auc
from earlylook.stats.groups import spearman
from earlylook.studies.posed.analysis import drawings, importance, ratings, recognition
from earlylook.studies.posed.learning import Clips, Grower, Mask, counting, versions
from earlylook.studies.posed.settings import (
    CHILD_MEASURES,
    EMOTIONS,
    FOLDS,
    TREES,
    WELL_RATED,
    Reading,
)
from earlylook.values import Floats

UNRATED = (
    "Fewer than half of the clips have been judged, so the forests are unrated: they learnt from "
    "all usable clips."
)


def analyse(
    cohort: Sequence[Member],
    names: tuple[str, str],
    protocol: Protocol,
    options: Mapping[str, float],
    progress: Progress,
) -> Analysis:
    members, reading = in_groups(cohort, names), Reading.of(options)
    clips = Clips.of(members, protocol, reading, part(progress, 0, 0.1))
    groups = Comparison.of(cohort, names, np.isin(range(len(members)), clips.member).tolist())
    clips, simulated = clips.only(groups.rows), clips.source.simulated
    forests = recognition.MOST_FORESTS + 3 * importance.FORESTS_EACH
    grower = Grower(clips, round(options["trees"]), counting(forests, part(progress, 0.1, 0.97)))
    warnings = [SIMULATED] * simulated + [UNRATED] * (not clips.rated)
    if grower.trees != TREES:
        warnings.append(f"Each forest has {grower.trees} trees, and the method has {TREES}.")
    try:
        subgroups = recognition.matched(clips, groups.first)
    except Undefined as why:
        subgroups = []
        warnings.append(f"There are no matched controls. {why}")

    trials = recognition.main_trials(grower, groups)
    # Every child is scored by a forest of the second group that never saw them.
    unseen = np.full((len(clips.x), len(EMOTIONS)), np.nan)
    for trial in (trials[0], trials[2]):
        if trial.probabilities is None:
            warnings.append(f"“{trial.tested_on}” has no measures per child. {trial.why_not}")
        else:
            unseen = np.fmax(unseen, trial.probabilities)
    target = unseen[np.arange(len(unseen)), clips.prompted]
    outcome = clips.quality if clips.rated else 10 * target
    controls = list(recognition.matched_trials(grower, groups, subgroups))
    mapped: dict[str, Mask] = groups.sides | ({"matched 1": subgroups[0]} if subgroups else {})

    items: list[DataTable | Chart] = [
        flow_chart(groups.stages, simulated=simulated),
        *groups.demographics(),
        ratings.clips_kept(clips, groups),
        *([ratings.agreement(clips, groups)] if any(clips.ratings) else []),
        *([drawings.rating_boxes(clips, groups, outcome)] if np.isfinite(outcome).any() else []),
        ratings.mixed_models(clips, groups, protocol, outcome),
        *_recognition("recognition", "Recognition", clips, trials),
        *_recognition("matched", "Matched controls", clips, controls),
        *_by_child(clips, groups, unseen, target),
        importance.feature_share(grower, mapped),
        *drawings.face_maps(importance.maps(grower, mapped), simulated),
    ]
    progress(1)
    return Analysis(
        title=f"Posed expressions: {names[0]} against {names[1]}",
        methods=_methods(clips, grower.trees, reading),
        warnings=tuple(warnings),
        simulated=simulated,
        versions=versions(clips.source),
        settings=dict(options),
        items=tuple(items),
    )


def _methods(clips: Clips, trees: int, reading: Reading) -> str:
    which = (
        f"clips that judges rated above {WELL_RATED} of 10" if clips.rated else "all usable clips"
    )
    change = ", taken as changes from the child's relaxed face" * reading.from_rest
    return (
        "Each child posed a neutral face, joy, anger and sadness, by imitation and on request. "
        f"Each clip's apex frame gave {clips.x.shape[1]:,} features at 49 points{change}. "
        f"Class-balanced random forests of {trees} trees (depth 16, 220 features and at least 40 "
        f"clips to a split) learnt the prompted emotion from {which}, and were tested in {FOLDS} "
        "folds split by child. They recognise emotions, and not autism. Each child counts once. "
        "Tests are two-sided. The method follows Grossard et al. (2020)."
    )


def _recognition(
    key: str, title: str, clips: Clips, trials: list[recognition.Trial]
) -> Iterator[DataTable | Chart]:
    if trials:
        yield recognition.accuracy_table(key, title, clips, trials)
    shares = recognition.confusion_table(f"{key}-confusions", f"{title}: confusions", clips, trials)
    if shares.rows:
        yield drawings.confusion_matrices(shares, clips.source.simulated)


def _by_child(
    clips: Clips, groups: Comparison, unseen: Floats, target: Floats
) -> Iterator[DataTable]:
    values = clips.by_child(unseen)
    values[clips.member[np.isnan(target)]] = np.nan
    measures = dict(zip((title for title, _ in CHILD_MEASURES.values()), values.T, strict=True))

    def area(one: Floats) -> list[float]:
        known = np.isfinite(one)
        found = auc(groups.first[known], one[known])
        return [found.value, *found.interval]

    yield DataTable.of(
        "children",
        "Measures per child",
        [column("measure", "Measure"), *with_interval("auc", "AUC", "2"), *groups.test_columns],
        with_q(
            [title, *attempt(3, area, one)[:3], *groups.test(one)]
            for title, one in measures.items()
        ),
        f"From forests of “{groups.names[1]}” that never saw the child. AUC is the chance that "
        f"a child of “{groups.names[0]}” has the higher value. {groups.test_note}",
    )
    both = np.isfinite(target + clips.quality)
    if both.any():
        counts, *sums = (
            np.bincount(clips.member[both], w[both], len(values))
            for w in (both, target, clips.quality)
        )
        x, y = np.divide(sums, np.where(counts, counts, np.nan))
        yield DataTable.of(
            "model-and-judges",
            "The model's probability against the judges' rating",
            [
                ratings.GROUP,
                column("n", "Children", "count"),
                column("rho", "ρ", "2"),
                column("p", "p", "p"),
                WHY,
            ],
            (
                [name, np.isfinite(x[own]).sum(), *attempt(2, spearman, x[own], y[own])]
                for name, own in ({"Both": counts >= 0} | groups.sides).items()
            ),
            "Spearman's correlation of each child's means.",
        )
