"""A cohort's clips as one table, forests grown on some of its children, and the reference."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from earlylook.cohort import (
    Member,
    Rating,
    Source,
    UnfitCohort,
    assign_folds,
    only_source,
    sources_of,
)
from earlylook.progress import Progress, counted, part
from earlylook.protocol import Protocol, Step
from earlylook.reference import MIN_PARTICIPANTS, Folds, Norm, Reference
from earlylook.stats import Undefined
from earlylook.stats.forest import Forest
from earlylook.stats.forest_growing import Grown, Rules, grow
from earlylook.studies.posed import settings
from earlylook.studies.posed.clips import apexes
from earlylook.studies.posed.screening import child_values
from earlylook.studies.posed.settings import CHILD_MEASURES, EMOTIONS, FOLDS, Reading
from earlylook.values import Floats

Mask = NDArray[np.bool_]
RULES = Rules(trees=settings.TREES, max_depth=16, max_features=220, min_samples_split=40)


@dataclass(frozen=True)
class Clips:
    """One row for each usable clip."""

    members: Sequence[Member]
    member: NDArray[np.intp]
    """Its place in `members`."""
    steps: list[Step]
    x: Floats
    source: Source

    @classmethod
    def of(
        cls, members: Sequence[Member], protocol: Protocol, reading: Reading, progress: Progress
    ) -> Self:
        """One member's tracks are in memory at a time."""
        rows, sources = [], []
        for place, stored in enumerate(counted(members, len(members), progress)):
            member = stored.loaded()
            sources.append(sources_of(member))
            found = apexes(member.tracks, reading)
            played = sorted((member.protocol or protocol).steps, key=lambda step: step.key)
            trials = (step for step in played if step.key in found and step.condition in EMOTIONS)
            rows += [(place, s, x) for s in trials if (x := found[s.key].features) is not None]
        source = only_source(sources)
        if not rows:
            raise UnfitCohort("The cohort has no posed face that could be measured.")
        places, steps, features = zip(*rows, strict=True)
        return cls(members, np.array(places), list(steps), np.array(features), source)

    def only(self, places: Sequence[int]) -> Self:
        """With these members alone, in this order."""
        renumbered = np.full(len(self.members), -1)
        renumbered[list(places)] = np.arange(len(places))
        rows = np.flatnonzero(renumbered[self.member] >= 0)
        members, steps = [self.members[at] for at in places], [self.steps[row] for row in rows]
        return type(self)(members, renumbered[self.member[rows]], steps, self.x[rows], self.source)

    @cached_property
    def prompted(self) -> NDArray[np.intp]:
        return np.array([list(EMOTIONS).index(step.condition) for step in self.steps])

    @cached_property
    def participant(self) -> NDArray[np.str_]:
        return np.array([member.participant for member in self.members])[self.member]

    @cached_property
    def ratings(self) -> list[Sequence[Rating]]:
        return [
            self.members[at].ratings.get(step.key, ())
            for at, step in zip(self.member, self.steps, strict=True)
        ]

    @cached_property
    def quality(self) -> Floats:
        """`judge_quality`: the judges' mean on the prompted scale. NaN where no one rated."""
        return np.array(
            [
                np.mean([one.scores[step.condition] for one in given]) if given else np.nan
                for step, given in zip(self.steps, self.ratings, strict=True)
            ]
        )

    @cached_property
    def rated(self) -> bool:
        """Judging that has only begun would leave too little to learn from."""
        return bool(np.isfinite(self.quality).mean() >= 0.5)

    @cached_property
    def kept(self) -> Mask:
        """The clips that a forest may learn from."""
        return self.quality > settings.WELL_RATED if self.rated else np.ones(len(self.x), bool)

    def by_child(self, probabilities: Floats) -> Floats:
        """Members x `CHILD_MEASURES`."""
        owned = (self.member == place for place in range(len(self.members)))
        return np.array([child_values(self.prompted[own], probabilities[own]) for own in owned])


@dataclass
class Grower:
    clips: Clips
    trees: int
    grown: Callable[[], object]
    """Called after each forest, for progress."""

    def grow(self, rows: Mask, emotion: int | None = None) -> Grown:
        """On the kept clips among these: the four emotions, or one against the rest."""
        rows = rows & self.clips.kept
        labels, which = self.clips.prompted[rows], "well-rated" if self.clips.rated else "usable"
        if lacking := [name for at, name in enumerate(EMOTIONS) if at not in labels]:
            raise Undefined(f"There is no {which} clip of {' or '.join(lacking)} to learn from.")
        if len(labels) < 2 * RULES.min_samples_split:
            raise Undefined(
                f"A forest needs {2 * RULES.min_samples_split} {which} clips to learn from, "
                f"and there are {len(labels)}."
            )
        labels = labels if emotion is None else labels == emotion
        classes = len(EMOTIONS) if emotion is None else 2
        found = grow(self.clips.x[rows], labels, classes, RULES._replace(trees=self.trees))
        self.grown()
        return found

    def score(self, forest: Forest, rows: Mask) -> Floats:
        """Clips x emotions, NaN outside these rows."""
        probabilities = np.full((len(rows), len(EMOTIONS)), np.nan)
        probabilities[rows] = forest.predict(self.clips.x[rows])
        return probabilities

    def held_out(self, rows: Mask) -> tuple[Floats, Folds]:
        """Each of these clips' probabilities, from the one of ten forests without its child."""
        children = self.clips.participant
        fold_of = assign_folds(dict.fromkeys(children[rows].tolist()), FOLDS)
        if len(fold_of) < FOLDS:
            raise Undefined(f"{FOLDS} folds need {FOLDS} children, and there are {len(fold_of)}.")
        folds = np.where(rows, [fold_of.get(child, -1) for child in children], -1)
        forests = [self.grow(rows & (folds != fold)).forest for fold in range(FOLDS)]
        scored = [self.score(forest, folds == fold) for fold, forest in enumerate(forests)]
        return np.fmax.reduce(scored), Folds(of_participant=fold_of, forests=tuple(forests))


def counting(total: int, progress: Progress) -> Callable[[], object]:
    done = iter(range(1, 2**31))
    return lambda: progress(min(next(done) / total, 1))


def versions(source: Source) -> dict[str, str]:
    return {"tracker": source.tracker, "stimuli": source.stimuli, "study": settings.VERSION}


def fit_reference(
    cohort: Sequence[Member], protocol: Protocol, options: Mapping[str, float], progress: Progress
) -> Reference:
    """The typical children's forest, and norms from the folds that held each of them out."""
    members = [member for member in cohort if member.label == "typical"]
    needs = f"A reference needs at least {MIN_PARTICIPANTS} typical participants"
    if (count := len({member.participant for member in members})) < MIN_PARTICIPANTS:
        raise UnfitCohort(f"{needs}, and this cohort has {count}.")
    clips = Clips.of(members, protocol, Reading.of(options), part(progress, 0, 0.2))
    grower = Grower(clips, round(options["trees"]), counting(FOLDS + 1, part(progress, 0.2, 1)))
    everyone = np.ones(len(clips.x), bool)
    try:
        probabilities, folds = grower.held_out(everyone)
    except Undefined as why:
        raise UnfitCohort(str(why)) from None
    values = clips.by_child(probabilities)
    if (
        len({m.participant for m, own in zip(members, values, strict=True) if own[0] >= 0})
        < MIN_PARTICIPANTS
    ):
        raise UnfitCohort(
            f"{needs} with {settings.MIN_CLIPS} usable faces, "
            f"{settings.MIN_CLIPS_EACH} of each feeling."
        )
    norms = {name: Norm.fit(values[:, at], members) for at, name in enumerate(CHILD_MEASURES)}
    return Reference(
        study=settings.KEY,
        versions=versions(clips.source),
        simulated=clips.source.simulated,
        participants=len(folds.of_participant),
        step_seconds={
            s.key: s.seconds for one in members for s in (one.protocol or protocol).steps
        },
        settings={"trees": grower.trees, "rated": clips.rated, "clips": clips.kept.sum()},
        options=dict(options),
        norms={name: norm for name, norm in norms.items() if norm},
        bands={},
        forest=grower.grow(everyone).forest,
        training=folds,
    )
