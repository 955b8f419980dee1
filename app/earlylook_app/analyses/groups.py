"""The categories by which a cohort can be split into two groups."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from earlylook_app.cohorts.members import without_private
from earlylook_app.cohorts.visits import Visit

MOST_VALUES = 12
FEWEST_EACH = 2


def _values(visit: Visit) -> dict[str, str]:
    own: dict[str, str | None] = {"label": visit.label, "sex": visit.sex, "setting": visit.setting}
    own |= {"clinic": visit.clinic} if visit.clinic else {}
    covariates = {
        name: f"{value:g}" if isinstance(value, float) else str(value)
        for name, value in visit.covariates.items()
        if value is not None and name not in own
    }
    return {name: value for name, value in own.items() if value} | covariates


def group_of(visit: Visit, category: str) -> str | None:
    return _values(visit).get(category)


def categories(visits: Sequence[Visit]) -> dict[str, list[str]]:
    """Each with the values that several people share, so that no note or id is listed."""
    people: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for visit in without_private(visits):
        for name, value in _values(visit).items():
            people[name].add((visit.pseudonym, value))
    found = {}
    for name in sorted(people, key=lambda name: (name != "label", name)):
        counts = Counter(value for _, value in people[name])
        shared = [value for value, count in counts.items() if count >= FEWEST_EACH]
        shared.sort(key=lambda value: value.zfill(9) if value.isdecimal() else value)  # 9 before 10
        if len(shared) >= 2 and len(counts) <= MOST_VALUES:
            found[name] = shared
    return found
