"""Training a net with early stopping. Only training people shape the scaling or the weights."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import numpy as np
import optax

from earlylook.progress import Progress, part
from earlylook.studies.conversation import forests
from earlylook.studies.conversation.forests import Mask
from earlylook.studies.conversation.nets import Net, Weights, initial_weights, logit
from earlylook.values import Floats

BATCH, EPOCHS, PATIENCE, WATCHED = 8, 50, 8, 0.2
"""The paper's batches of 32 and patience of 3 stop a net on 81 people after some 15 steps."""
_ADAM = optax.adam(0.001)
_logit = jax.jit(logit, static_argnums=0)


@partial(jax.jit, static_argnums=0)
def _add_gradient(
    net: Net, total: Weights, weights: Weights, x: jax.Array, kept: Floats, label: float
) -> Any:
    """One person at a time: a batch of any size then compiles once, and fits the CPU's cache."""

    def loss(weights: Weights) -> Any:
        return optax.sigmoid_binary_cross_entropy(logit(net, weights, x, kept), label)

    return jax.tree.map(jax.numpy.add, total, jax.grad(loss)(weights))


@jax.jit
def _step(weights: Weights, state: Any, total: Weights, count: int) -> tuple[Weights, Any]:
    updates, state = _ADAM.update(jax.tree.map(lambda one: one / count, total), state)
    return optax.apply_updates(weights, updates), state


def standardised(frames: Sequence[Floats], training: Mask) -> list[jax.Array]:
    """Each channel by the training people's mean and SD, and then 0 where it is missing."""
    moments = np.zeros((3, frames[0].shape[1]))
    for row in np.flatnonzero(training):
        known = np.isfinite(frames[row])
        values = np.where(known, frames[row], 0)
        moments += [one.sum(axis=0, dtype=float) for one in (known, values, values**2)]
    mean, square = moments[1:] / np.maximum(moments[0], 1)
    sd = np.sqrt(np.maximum(square - mean**2, 0))
    shift, scale = mean.astype(np.float32), np.where(sd > 1e-3, sd, 1).astype(np.float32)
    return [jax.device_put(np.where(np.isnan(x), 0, (x - shift) / scale)) for x in frames]


def logits(net: Net, weights: Weights, inputs: Sequence[jax.Array], rows: Mask) -> Floats:
    kept = np.ones(net.width, np.float32)
    return np.array(
        [_logit(net, weights, inputs[row], kept) for row in np.flatnonzero(rows)], float
    )


def log_loss(found: Floats, positive: Mask) -> float:
    return float(np.logaddexp(0, np.where(positive, -found, found)).mean())


def train(
    net: Net, inputs: Sequence[jax.Array], positive: Mask, training: Mask, progress: Progress
) -> Weights:
    """A fifth of each training group is only watched, to keep the weights that suit it best."""
    random, watched = np.random.default_rng(0), np.zeros_like(training)
    for group in (np.flatnonzero(training & side) for side in (positive, ~positive)):
        watched[random.choice(group, max(round(WATCHED * len(group)), 1), replace=False)] = True
    best = weights = initial_weights(net, inputs[0].shape[1], random)
    zeros, state = jax.tree.map(np.zeros_like, weights), jax.jit(_ADAM.init)(weights)
    losses: list[float] = []
    for epoch in range(EPOCHS):
        order = random.permutation(np.flatnonzero(training & ~watched))
        for batch in np.split(order, range(BATCH, len(order), BATCH)):
            total = zeros
            for row in batch:
                kept = (random.random(net.width) >= net.dropout) / (1 - net.dropout)
                person = inputs[row], kept.astype(np.float32), float(positive[row])
                total = _add_gradient(net, total, weights, *person)
            weights, state = _step(weights, state, total, len(batch))
        losses.append(log_loss(logits(net, weights, inputs, watched), positive[watched]))
        progress((epoch + 1) / EPOCHS)
        if (since := epoch - np.argmin(losses)) == 0:
            best = weights
        elif since >= PATIENCE:
            break
    return best


def fit_and_score(
    candidates: Sequence[Net],
    frames: Sequence[Floats],
    positive: Mask,
    held: Mask,
    progress: Progress,
) -> tuple[Floats, Net]:
    """The held-out people's probabilities, from the candidate of least inner log loss."""
    rows, chosen, refit = np.flatnonzero(~held), candidates[0], progress
    if len(candidates) > 1:
        own, labels = [frames[row] for row in rows], positive[rows]
        losses = np.empty((forests.INNER_FOLDS, len(candidates)))
        fits = losses.size + 1
        for fold, inner in enumerate(forests.fold_masks(labels, forests.INNER_FOLDS)):
            inputs = standardised(own, ~inner)
            for number, net in enumerate(candidates):
                done = fold * len(candidates) + number
                one = part(progress, done / fits, (done + 1) / fits)
                weights = train(net, inputs, labels, ~inner, one)
                losses[fold, number] = log_loss(logits(net, weights, inputs, inner), labels[inner])
        chosen, refit = candidates[forests.best(-losses)], part(progress, 1 - 1 / fits, 1)
    inputs = standardised(frames, ~held)
    found = logits(chosen, train(chosen, inputs, positive, ~held, refit), inputs, held)
    return (1 + np.tanh(found / 2)) / 2, chosen
