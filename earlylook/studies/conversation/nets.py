"""The paper's two small convolutional nets, on one person's frames x channels."""

import math
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from earlylook.values import Floats

Weights = list[tuple[Any, Any]]
"""Each layer's weights and bias. The last two layers are dense."""
SEARCHED = 20
_SMALL_START = 0.01
_KERNELS = (2, 4, 8, 16, 32)
_DENSE = (8, 16, 32, 64, 128, 256)


@dataclass(frozen=True)
class Stacked:
    """Two stages of convolution and max-pooling over the whole conversation, then dropout."""

    parts: tuple[int, ...]
    """Frames in each."""
    filters: int = 4
    kernel: int = 8
    pool: int = 25
    dropout: float = 0.5
    dense: int = 32

    def __str__(self) -> str:
        return (
            f"{self.filters} filters, kernel {self.kernel}, pool {self.pool}, "
            f"dropout {self.dropout}, dense {self.dense}"
        )

    @property
    def width(self) -> int:
        """Of what reaches the dense layer."""
        return sum(self.parts) // self.pool // self.pool * self.filters

    def grid(self) -> list["Net"]:
        settings = product((1, 2, 4, 8), _KERNELS, (5, 25, 50), (0.25, 0.5), _DENSE)
        return [Stacked(self.parts, *one) for one in settings]

    def inputs(self, channels: int) -> list[int]:
        """The channels that each convolution takes."""
        return [channels, self.filters]

    def features(self, convolutions: Weights, x: jax.Array) -> jax.Array:
        for weights, bias in convolutions:
            whole = len(x) // self.pool
            x = convolve(x, weights, bias)[: whole * self.pool]
            x = x.reshape(whole, self.pool, self.filters).max(axis=1)
        return x.ravel()


@dataclass(frozen=True)
class Pooled:
    """A convolution for each part, and its maximum over that part."""

    parts: tuple[int, ...]
    filters: int = 4
    kernel: int = 8
    dense: int = 32
    dropout = 0.0

    def __str__(self) -> str:
        return f"{self.filters} filters, kernel {self.kernel}, dense {self.dense}"

    @property
    def width(self) -> int:
        return len(self.parts) * self.filters

    def grid(self) -> list["Net"]:
        settings = product((1, 2, 4, 6, 8, 10), _KERNELS, (4, *_DENSE))
        return [Pooled(self.parts, *one) for one in settings]

    def inputs(self, channels: int) -> list[int]:
        return [channels] * len(self.parts)

    def features(self, convolutions: Weights, x: jax.Array) -> jax.Array:
        parts = zip(pairwise(np.cumsum([0, *self.parts])), convolutions, strict=True)
        return jnp.concatenate([convolve(x[a:b], *own).max(axis=0) for (a, b), own in parts])


Net = Stacked | Pooled


def convolve(x: jax.Array, weights: jax.Array, bias: jax.Array) -> jax.Array:
    """With zero ("same") padding and ReLU. Weights are kernel x channels x filters.

    One matrix product and shifted sums, which suit a few filters on a CPU.
    """
    kernel, channels, filters = weights.shape
    taps = x @ weights.transpose(1, 0, 2).reshape(channels, -1)
    taps = jnp.pad(taps, (((kernel - 1) // 2, kernel // 2), (0, 0)))
    shifted = (taps[k : k + len(x), k * filters : (k + 1) * filters] for k in range(kernel))
    return jnp.maximum(sum(shifted, bias), 0)


def initial_weights(net: Net, channels: int, random: np.random.Generator) -> Weights:
    """Glorot-uniform, but far smaller in the convolutions.

    At full size, a maximum over thousands of frames is mostly the random filter's own doing, and
    the few steps that a small cohort allows cannot undo it. The convolutions' biases start above
    0, or their first step down could silence so small a layer for good.
    """

    def layer(*shape: int, size: float = 1, bias: float = 0) -> tuple[Floats, Floats]:
        limit = size * math.sqrt(6 / (math.prod(shape[:-2]) * sum(shape[-2:])))
        weights = random.uniform(-limit, limit, shape).astype(np.float32)
        return weights, np.full(shape[-1], bias, np.float32)

    convolutions = [
        layer(net.kernel, inputs, net.filters, size=_SMALL_START, bias=_SMALL_START)
        for inputs in net.inputs(channels)
    ]
    return [*convolutions, layer(net.width, net.dense), layer(net.dense, 1)]


def logit(net: Net, weights: Weights, x: jax.Array, kept: Floats) -> jax.Array:
    """`kept` multiplies what reaches the dense layer: dropout's mask, or ones."""
    *convolutions, (hidden, hidden_bias), (last, last_bias) = weights
    dense = jnp.maximum((net.features(convolutions, x) * kept) @ hidden + hidden_bias, 0)
    return jnp.squeeze(dense @ last + last_bias)


def drawn(net: Net) -> list[Net]:
    """The settings that the full form tries, from the fewest weights, which win a tie."""
    grid, random = net.grid(), np.random.default_rng(0)
    chosen = [grid[index] for index in random.choice(len(grid), SEARCHED, replace=False)]
    return sorted(chosen, key=lambda one: (one.filters * one.kernel, one.width * one.dense))
