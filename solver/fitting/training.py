"""Fits one network to groups of labelled moves, and rounds it to the engine's integers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from samples import GROUP_SIZE, Group

from smallboard.engine.network import HIDDEN_UNITS, UNITS_PER_POINT

STEPS = 16_000
GROUPS_PER_STEP = 96
LEARNING_RATE = 0.01
WEIGHT_DECAY = 0.01
SIBLING_EMPHASIS = 3.0
"""Differences between siblings decide the order, so they count for more than the level."""

Array = NDArray[np.float32]
Layers = dict[str, Any]


def fit(groups: list[Group], rng: np.random.Generator) -> Layers:
    """One hidden layer, by Adam on a Huber loss."""
    padded = [[min(i, len(group.labels) - 1) for i in range(GROUP_SIZE)] for group in groups]
    pairs = list(zip(groups, padded, strict=True))
    inputs = np.array([[group.inputs[i] for i in moves] for group, moves in pairs], np.float32)
    labels = np.array([[group.labels[i] for i in moves] for group, moves in pairs], np.float32)
    real = (np.array(padded) == np.arange(GROUP_SIZE)).astype(np.float32)
    weights = np.array([[group.weight] for group in groups], np.float32)
    weights /= weights.mean()
    mean, spread = inputs.mean((0, 1)), inputs.std((0, 1)) + 0.3
    scaled = (inputs - mean) / spread

    layers = [
        rng.normal(0, 0.15, (len(mean), HIDDEN_UNITS)).astype(np.float32),
        np.full(HIDDEN_UNITS, 0.2, np.float32),
        rng.normal(0, 0.3, HIDDEN_UNITS).astype(np.float32),
        np.zeros(1, np.float32),
    ]
    momenta, variances = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    for step in range(STEPS):
        batch = rng.integers(len(groups), size=GROUPS_PER_STEP)
        gradients = _gradients(layers, scaled[batch], labels[batch], real[batch], weights[batch])
        rate = LEARNING_RATE * (1 - step / STEPS)
        for i, gradient in enumerate(gradients):
            momenta[i] = 0.9 * momenta[i] + 0.1 * gradient
            variances[i] = 0.99 * variances[i] + 0.01 * gradient**2
            decay = WEIGHT_DECAY * layers[i] if i % 2 == 0 else 0
            layers[i] -= rate * (momenta[i] / (np.sqrt(variances[i]) + 1e-7) + decay)

    # An input that never varied has learnt nothing.
    first = layers[0] * (np.ptp(inputs, (0, 1)) > 0)[:, None] / spread[:, None]
    bias = layers[1] - mean @ first
    return rounded(first, bias, layers[2], float(layers[3][0]), np.abs(inputs @ first + bias))


def rounded(first: Array, bias: Array, output: Array, offset: float, seen: Array) -> Layers:
    """Scale each hidden unit to use a quarter of its 16 bits on the activations `seen`."""
    largest = np.maximum(seen.reshape(-1, HIDDEN_UNITS).max(0), np.abs(bias) / 2)
    unit = UNITS_PER_POINT << 8
    scale = np.maximum(8000 / np.maximum(largest, 1), np.abs(output) * unit / 2000)
    *features, target = np.rint(first * scale).astype(int).tolist()
    return {
        "input": features,
        "target": target,
        "bias": np.rint(bias * scale).astype(int).tolist(),
        "output": np.rint(output / scale * unit).astype(int).tolist(),
        "offset": round(offset * UNITS_PER_POINT),
    }


def _gradients(
    layers: list[Array], inputs: Array, labels: Array, real: Array, weights: Array
) -> list[Array]:
    def centred(values: Array) -> Array:
        mean = (values * real).sum(1, keepdims=True) / real.sum(1, keepdims=True)
        return np.asarray(values - mean, np.float32)

    flat = inputs.reshape(labels.size, -1)
    hidden = np.maximum(flat @ layers[0] + layers[1], 0)
    errors = (hidden @ layers[2] + layers[3]).reshape(labels.shape) - labels
    slopes = errors.clip(-3, 3) + SIBLING_EMPHASIS * centred(centred(errors).clip(-2, 2))
    at_output = (slopes * real * weights).ravel() / labels.size
    at_hidden = np.outer(at_output, layers[2]) * (hidden > 0)
    return [
        flat.T @ at_hidden,
        at_hidden.sum(0),
        hidden.T @ at_output,
        at_output.sum(keepdims=True),
    ]
