"""Leave-one-out scores of a small Gini tree, fast enough for a hundred thousand trees.

One pass over a node finds its best split for every row that might be held out, and rows whose trees
agree go down together, so time grows about as the number of rows does. The rules are those of
scikit-learn's DecisionTreeClassifier, except that of two equally good predictors the first is
taken, where scikit-learn draws one at random.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from earlylook.values import Floats

Whole = NDArray[np.int64]
SAME = 1e-7
"""No split falls between values that are this close."""


def leave_one_out(x: Floats, positive: NDArray[np.bool_], depth: int, leaf: int) -> Floats:
    """For each row of `x`, the share of positives in its leaf of a tree grown on the others."""
    columns = np.ascontiguousarray(x.T.astype(np.float32), dtype=np.float64)
    scores = np.empty(len(x))
    _descend(columns, np.argsort(columns, axis=1), positive.astype(np.int64), depth, leaf, scores)
    return scores


@njit(cache=True, nogil=True, error_model="numpy")
def _descend(
    columns: Floats, order: Whole, labels: Whole, depth: int, leaf: int, scores: Floats
) -> None:
    """A node is its rows, sorted by each predictor, and those of them that are held out in turn."""
    count = len(labels)
    least, branch = np.empty(count), np.empty(count, np.int64)
    inside = np.zeros(count, np.bool_)
    nodes = [(order, np.arange(count), depth)]
    while nodes:
        rows, held, levels = nodes.pop()
        size, cases = rows.shape[1], labels[rows[0]].sum()
        for row in held:
            scores[row] = (cases - labels[row]) / (size - 1)
        if levels == 0 or cases in (0, size):
            continue
        # Rows of the node that are not held out here must keep what another node found for them.
        for row in rows[0]:
            least[row] = -np.inf
        for row in held:
            least[row], branch[row] = np.inf if 0 < scores[row] < 1 else -np.inf, -1
        for feature in range(len(columns)):
            _improve(columns[feature], rows[feature], labels, leaf, feature, least, branch)
        for key in set(branch[held]):
            if key < 0:
                continue
            feature, at = divmod(key // 2, size)
            side = rows[feature, at:] if key % 2 else rows[feature, :at]
            child = _among(rows, side, inside)
            nodes.append((child, held[branch[held] == key], levels - 1))


@njit(cache=True, nogil=True, error_model="numpy")
def _among(rows: Whole, kept: Whole, inside: NDArray[np.bool_]) -> Whole:
    for row in kept:
        inside[row] = True
    child = np.empty((len(rows), len(kept)), np.int64)
    for feature in range(len(rows)):
        place = 0
        for row in rows[feature]:
            if inside[row]:
                child[feature, place] = row
                place += 1
    for row in kept:
        inside[row] = False
    return child


@njit(cache=True, nogil=True, error_model="numpy")
def _improve(
    column: Floats,
    rows: Whole,
    labels: Whole,
    leaf: int,
    feature: int,
    least: Floats,
    branch: Whole,
) -> None:
    """Where this predictor splits a row's tree better, note the impurity and the row's branch.

    A branch is numbered by its predictor, the place in `rows` where it parts, and its side.
    """
    size, values = len(rows), column[rows]
    before = np.zeros(size + 1, np.int64)
    for place in range(size):
        before[place + 1] = before[place] + labels[rows[place]]
    later, later_at = np.empty(size + 2), np.empty(size + 2, np.int64)
    for label in range(2):
        rest = (size - 1, before[size] - label, leaf)
        # The best split at or after each place, with a row of this label missing on its left.
        later[size:] = np.inf
        for at in range(size - 1, 1, -1):
            mixed = _mixed(at - 1, before[at] - label, rest, values[at - 1], values[at])
            later[at] = min(mixed, later[at + 1])
            later_at[at] = at if mixed <= later[at + 1] else later_at[at + 1]
        earlier, earlier_at = np.inf, 0
        for place in range(size):
            row = rows[place]
            if labels[row] == label:
                best, at = earlier, earlier_at
                if 0 < place < size - 1:
                    low, high = values[place - 1], values[place + 1]
                    mixed = _mixed(place, before[place], rest, low, high)
                    if mixed < best:
                        best, at = mixed, place + (values[place] <= low / 2 + high / 2)
                if later[place + 2] < best:
                    best, at = later[place + 2], later_at[place + 2]
                if best < least[row]:
                    least[row], branch[row] = best, 2 * (feature * size + at) + (place >= at)
            if place:
                mixed = _mixed(place, before[place], rest, values[place - 1], values[place])
                if mixed < earlier:
                    earlier, earlier_at = mixed, place


@njit(cache=True, nogil=True, error_model="numpy")
def _mixed(
    left: int, left_cases: int, node: tuple[int, int, int], low: float, high: float
) -> float:
    """The impurity after a split between two values, or infinity where none may fall."""
    size, cases, leaf = node
    if leaf <= left <= size - leaf and high > low + SAME:
        return _gini(left, left_cases) + _gini(size - left, cases - left_cases)
    return np.inf


@njit(cache=True, nogil=True, error_model="numpy")
def _gini(size: int, cases: int) -> float:
    return size * (1 - (cases * cases + (size - cases) * (size - cases)) / (size * size))
