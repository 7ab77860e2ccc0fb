"""The third stage: rounds a pair of networks to the 16-bit integers of kernels/layout.h."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from model import CELLS, OUTPUT_SCALE, TARGET_SCALE, Head, Inputs, Network, Pair
from smallboard.engine.networks.network import CONSTANTS
from smallboard.saving import writing

USUAL_RANGE = 8000
"""Each unit is scaled to stay within this on the samples, which leaves room for other positions."""
LARGEST_WEIGHT = 30_000
SAMPLES_SEEN = 20_000


def export(pair: Pair, inputs: Inputs, output: Path) -> None:
    seen = inputs.rows(torch.arange(0, len(inputs.cost), 1 + len(inputs.cost) // SAMPLES_SEEN))
    with torch.no_grad():
        weights = torch.cat([_network(network, seen) for network in (pair.small, pair.large)])
    if not weights.abs().max() < 1 << 15:
        raise OverflowError(f"the weights for {output} do not fit in 16 bits")
    _write(weights, output)


def export_blank(output: Path) -> None:
    """Networks that rate all moves alike."""
    _write(torch.zeros(CONSTANTS["file_weights"]), output)


def _write(weights: Tensor, output: Path) -> None:
    with writing(output) as file:
        file.write(weights.round().numpy().astype(np.dtype("<i2")).tobytes())


def _network(network: Network, seen: Inputs) -> Tensor:
    sums = network.sums(seen)
    counts = network.counts.weight.T * network.scale[:, None]
    planes = pad(torch.cat([network.stones.view(2, CELLS, -1), network.cells]), (0, 0, 0, 1))
    bias = network.counts.bias - network.mean @ counts
    scale = _scale(sums, torch.cat([bias[None], counts, planes.flatten(0, 1)]))
    counts = (counts * scale).round()
    # The bias takes up what the rounding adds to a usual position.
    bias = network.counts.bias * scale - network.mean @ counts
    heads = (
        _head(network.margin, sums.relu(), scale, None),
        _head(network.proof, sums.relu(), scale, seen.target),
    )
    return torch.cat([bias, counts.flatten(), (planes * scale).flatten(), *heads])


def _head(head: Head, units: Tensor, unit_scale: Tensor, target: Tensor | None) -> Tensor:
    rows = (1 << CONSTANTS["head_shift"]) * torch.cat(
        [
            head.hidden.weight.T / unit_scale[:, None],
            head.hidden.bias[None] / CONSTANTS["head_one"],
            head.target[None] * (target is not None) * TARGET_SCALE / CONSTANTS["target_unit"],
        ]
    )
    scale = _scale(head.sums(units, target).relu(), rows)
    in_pairs = (rows * scale).view(-1, 2, len(scale)).transpose(1, 2)
    point = OUTPUT_SCALE * CONSTANTS["point"]
    outputs = head.output.weight / scale * point * (1 << CONSTANTS["output_shift"])
    biases = pad(head.output.bias * point, (0, CONSTANTS["biases"] - 2))
    return torch.cat([in_pairs.flatten(), pad(outputs[..., None], (0, 1)).flatten(), biases])


def _scale(sums: Tensor, rows: Tensor) -> Tensor:
    """For each unit, the most that its sums and its weights may be multiplied by."""
    largest_sum = sums.abs().amax((0, 1)).clamp(min=0.1)
    return torch.minimum(USUAL_RANGE / largest_sum, LARGEST_WEIGHT / rows.abs().amax(0))
