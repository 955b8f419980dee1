"""A random forest as plain arrays, which can be stored as JSON and read from anyone."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from earlylook.values import Floats, Value

LEAF = -1
DEEPEST = 200


class Tree(NamedTuple):
    """Nodes in depth-first order, so that a node's left child is the next one."""

    feature: NDArray[Any]
    """`LEAF` at a leaf."""
    threshold: Floats
    """A value up to this goes left."""
    right: NDArray[Any]
    value: Floats
    """Nodes x outputs: the classes' shares, or a regression's mean."""


class Forest(Value):
    """All the trees' nodes in one run. Only splits have a threshold, and only leaves values."""

    features: int = Field(gt=0, lt=2**31)
    outputs: int = Field(gt=0)
    roots: tuple[int, ...] = Field(min_length=1, repr=False, fail_fast=True)
    feature: tuple[int, ...] = Field(repr=False, fail_fast=True)
    threshold: tuple[float, ...] = Field(repr=False, fail_fast=True)
    skip: tuple[int, ...] = Field(repr=False, fail_fast=True)
    """How many nodes after a split its right child comes."""
    values: tuple[float, ...] = Field(repr=False, fail_fast=True)

    @model_validator(mode="after")
    def _walkable(self) -> Self:
        nodes, leaves = len(self.feature), self.feature.count(LEAF)
        fits = (
            len(self.threshold) == len(self.skip) == nodes - leaves
            and len(self.values) == leaves * self.outputs
            and 0 <= min(self.roots) <= max(self.roots) < nodes
            and LEAF <= min(self.feature) <= max(self.feature) < self.features
            and 1 < min(self.skip, default=2) <= max(self.skip, default=2) < max(nodes, 3)
        )
        if not fits or (self._arrays.right >= nodes).any():
            raise ValueError("the forest's arrays do not form trees")
        return self

    @classmethod
    def of(cls, trees: Iterable[Tree], features: int) -> Self:
        """Leaf values keep four decimals."""
        grown = list(trees)
        feature, threshold, _, value = map(np.concatenate, zip(*grown, strict=True))
        skip = np.concatenate([tree.right - np.arange(len(tree.right)) for tree in grown])
        splits = feature != LEAF
        return cls(
            features=features,
            outputs=value.shape[1],
            roots=np.cumsum([0, *(len(tree.feature) for tree in grown[:-1])]).tolist(),
            feature=feature.tolist(),
            threshold=threshold[splits].tolist(),
            skip=skip[splits].tolist(),
            values=value[~splits].round(4).ravel().tolist(),
        )

    @classmethod
    def from_sklearn(cls, fitted: Any) -> Self:
        """A RandomForestClassifier or RandomForestRegressor, fitted without `max_leaf_nodes`."""
        trees = (
            Tree(np.maximum(t.feature, LEAF), t.threshold, t.children_right, t.value[:, 0])
            for t in (one.tree_ for one in fitted.estimators_)
        )
        return cls.of(trees, fitted.n_features_in_)

    @cached_property
    def _arrays(self) -> Tree:
        feature = np.array(self.feature, np.int32)
        splits = feature != LEAF
        threshold, right = np.zeros(len(feature)), np.arange(len(feature), dtype=np.int32)
        value = np.zeros((len(feature), self.outputs))
        threshold[splits] = self.threshold
        right[splits] += np.array(self.skip, np.int32)
        value[~splits] = np.reshape(self.values, (-1, self.outputs))
        return Tree(feature, threshold, right, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Forest) and self.model_dump() == other.model_dump()

    def __hash__(self) -> int:
        return hash(self.threshold)

    def predict(self, x: Floats) -> Floats:
        """Rows x outputs: the mean over the trees. `x` is rows x features, without gaps."""
        tree, rows = self._arrays, np.asarray(x, np.float32)
        nodes = np.tile(self.roots, len(rows))
        walking = np.arange(len(nodes))
        for _ in range(DEEPEST):
            walking = walking[tree.feature[nodes[walking]] != LEAF]
            if not len(walking):
                break
            at = nodes[walking]
            left = rows[walking // len(self.roots), tree.feature[at]] <= tree.threshold[at]
            nodes[walking] = np.where(left, at + 1, tree.right[at])
        reached = tree.value[nodes].reshape(len(rows), len(self.roots), self.outputs)
        return np.asarray(reached.mean(axis=1))
