"""The second stage: fits a small and a large network to samples, from where they last stood."""

import math
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, huber_loss

from model import Inputs, Network, Outputs, Pair
from smallboard.engine.networks.network import CONSTANTS
from smallboard.saving import writing

BATCH = 256
BATCH_ON_A_GPU = 2048
"""There a step takes as long as it takes to launch, whatever its size."""
LEARNING_RATE = 0.005
WEIGHT_DECAY = 0.05
SIBLING_EMPHASIS = 3.0
"""Differences between siblings decide the order, so they count for more than the level."""
COST_OF_FAILURE = 3.5
"""In bits. A move that fails is paid for, and then so are others, until one succeeds."""
RANKING_EMPHASIS = 2.0


def _device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def batch_size() -> int:
    return BATCH if _device().type == "cpu" else BATCH_ON_A_GPU


def train(inputs: Inputs, before: Path | None, steps: int, seed: int, output: Path) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # these batches are too small to share, and threads change the sums
    pair = Pair() if before is None else load(before)
    if before is None:
        pair.small.centre_on(inputs.counts)
        pair.large.centre_on(inputs.counts)
    device = _device()
    inputs = Inputs(*(column.to(device) for column in inputs))
    for network in (pair.large, pair.small):
        _fit(network.to(device), inputs, steps)
    with writing(output) as file:
        torch.save(pair.cpu().state_dict(), file)


def load(path: Path) -> Pair:
    pair = Pair()
    pair.load_state_dict(torch.load(path, weights_only=True))
    return pair


def _fit(network: Network, inputs: Inputs, steps: int) -> None:
    optimiser = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.99), weight_decay=WEIGHT_DECAY, fused=True
    )
    size = batch_size()
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min((step + 1) / 50, 1 - step / steps)
        rows = torch.randint(len(inputs.cost), (size,), device=inputs.cost.device)
        batch = inputs.rows(rows).turned(step % 8)
        optimiser.zero_grad()
        torch.autograd.backward(_loss(network(batch), batch))
        optimiser.step()


def _loss(outputs: Outputs, batch: Inputs) -> Tensor:
    is_move = batch.is_move.float()
    is_tested = is_move * ~batch.cost.isnan()
    cost, chance = batch.cost.nan_to_num(), batch.chance
    logits = outputs.odds * math.log(2)
    losses = (
        _regression(outputs.margin - batch.margin, is_move)
        + _regression(outputs.cost - cost, is_tested * chance)
        + 2 * is_tested * binary_cross_entropy_with_logits(logits, chance, reduction="none")
    )
    ease = CONSTANTS["risk_aversion"] * torch.nn.functional.logsigmoid(logits) / math.log(2)
    choice = (2 * (ease - outputs.cost) - 1e4 * (1 - is_move)).softmax(1)
    waste = (choice * is_tested * regret(cost, chance)).sum(1)
    return losses.mean() + RANKING_EMPHASIS * waste.mean()


def regret(cost: Tensor, chance: Tensor) -> Tensor:
    """How many bits dearer than its best sibling each move is expected to make a proof."""
    cheapest = (cost + 100 * (1 - chance).square()).min(1, keepdim=True)
    least, hope = cost.gather(1, cheapest.indices), chance.amax(1, keepdim=True)
    excess = chance * (cost - least).clamp(-2, 5) + (hope - chance) * COST_OF_FAILURE
    return hope * (excess - excess.amin(1, keepdim=True))


def _regression(errors: Tensor, weights: Tensor) -> Tensor:
    level = (errors * weights).sum(1, keepdim=True) / (weights.sum(1, keepdim=True) + 1e-3)
    zeros = torch.zeros_like(errors)
    return weights * (
        0.5 * huber_loss(errors, zeros, reduction="none")
        + 0.5 * SIBLING_EMPHASIS * huber_loss(errors - level, zeros, reduction="none")
    )
