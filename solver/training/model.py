"""The networks in floating point, as PyTorch trains them. kernels/network.h is their twin."""

from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from samples import Samples
from smallboard import Position
from smallboard.engine.networks.network import CONSTANTS, SHAPES, SIDE, places_of

CELLS = SIDE * SIDE
TARGET_SCALE = 0.5
OUTPUT_SCALE = 4.0
"""These bring the target and the outputs to the size of the other units."""


class Inputs(NamedTuple):
    """Samples as tensors. Cells are places on a 9x9 board, and CELLS is no cell."""

    stones: Tensor  # sample, side, place
    moves: Tensor  # sample, move, then the cells filled, left and filled
    counts: Tensor  # sample, move, count
    target: Tensor  # these two are less the lead
    margin: Tensor
    cost: Tensor
    chance: Tensor
    is_move: Tensor

    @classmethod
    def of(cls, samples: Samples, starts: list[Position]) -> Self:
        bits = np.unpackbits(samples["stones"], axis=2, bitorder="little")
        cells = samples["codes"][..., None] >> np.array([0, 8, 16], np.uint32) & 255
        stones = np.zeros((len(samples), 2, CELLS), np.uint8)
        moves = np.zeros(cells.shape, np.uint8)
        for board, start in enumerate(starts):
            rows, places = np.flatnonzero(samples["board"] == board), places_of(start.size)
            stones[np.ix_(rows, np.arange(2), np.array(places))] = bits[rows, :, : len(places)]
            moves[rows] = np.array(places + [CELLS] * (CELLS + 1 - len(places)))[cells[rows]]
        lead = samples["lead"][:, None]
        arrays = (
            *(stones, moves, samples["counts"]),
            *(samples["target"][:, None] - lead, samples["margin"] - lead),
            *(samples["cost"], samples["chance"]),
            np.arange(cells.shape[1]) < samples["size"][:, None],
        )
        return cls(*(torch.from_numpy(np.array(array)) for array in arrays))

    def rows(self, chosen: Tensor) -> "Inputs":
        return Inputs(*(column.index_select(0, chosen) for column in self))

    def turned(self, turn: int) -> "Inputs":
        """The same samples under one of the eight symmetries of the board."""
        places = torch.arange(CELLS, device=self.stones.device).view(SIDE, SIDE).rot90(turn)
        sources = (places.T if turn >= 4 else places).flatten()
        images = torch.cat([sources.argsort(), sources.new_tensor([CELLS])])
        return self._replace(stones=self.stones[..., sources], moves=images[self.moves.long()])


class Outputs(NamedTuple):
    margin: Tensor
    cost: Tensor
    odds: Tensor  # in bits


class Head(nn.Module):
    def __init__(self, units: int, head_units: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(units, head_units)
        self.target = nn.Parameter(torch.empty(head_units).uniform_(-0.5, 0.5))
        self.output = nn.Linear(head_units, 2)

    def sums(self, units: Tensor, target: Tensor | None) -> Tensor:
        sums: Tensor = self.hidden(units)
        return sums if target is None else sums + TARGET_SCALE * target[..., None] * self.target

    def forward(self, units: Tensor, target: Tensor | None) -> Tensor:
        outputs: Tensor = self.output(self.sums(units, target).relu())
        return OUTPUT_SCALE * outputs


class Network(nn.Module):
    mean: Tensor
    scale: Tensor

    def __init__(self, units: int, head_units: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(CONSTANTS["features"]))
        self.register_buffer("scale", torch.zeros(CONSTANTS["features"]))
        self.counts = nn.Linear(CONSTANTS["features"], units)
        self.stones = nn.Parameter(0.02 * torch.randn(2 * CELLS, units))
        self.cells = nn.Parameter(0.02 * torch.randn(2, CELLS, units))  # filled, and left
        self.margin, self.proof = Head(units, head_units), Head(units, head_units)

    def centre_on(self, counts: Tensor) -> None:
        """A count that never varies is ignored, as nothing could be learnt of it."""
        spread, mean = torch.std_mean(counts.flatten(0, 1).float(), 0)
        self.mean, self.scale = mean, (spread > 0) / (0.5 * spread + 0.5)

    def sums(self, inputs: Inputs) -> Tensor:
        parent = inputs.stones.flatten(1).float() @ self.stones
        rows = nn.functional.pad(self.cells, (0, 0, 0, 1)).flatten(0, 1)
        cells = inputs.moves.long() + inputs.moves.new_tensor([0, CELLS + 1, 0])
        move = nn.functional.embedding_bag(cells.flatten(0, 1), rows, mode="sum")
        sums: Tensor = self.counts((inputs.counts - self.mean) * self.scale)
        return sums + parent[:, None] + move.view_as(sums)

    def forward(self, inputs: Inputs) -> Outputs:
        units = self.sums(inputs).relu()
        cost, odds = self.proof(units, inputs.target).unbind(-1)
        return Outputs(self.margin(units, None)[..., 0], cost, odds)


class Pair(nn.Module):
    """The two networks of one file of weights."""

    def __init__(self) -> None:
        super().__init__()
        self.small, self.large = (Network(*shape) for shape in SHAPES)
