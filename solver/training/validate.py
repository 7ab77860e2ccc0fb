"""The fourth stage: runs exported networks in the engine, on samples that they never saw."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from model import Inputs, Outputs, Pair
from plans import Plan
from samples import GROUP, Samples, node_of
from smallboard import engine
from smallboard.engine.networks.network import CONSTANTS
from train import regret

MOST_ROUNDING_ERROR = 0.25
"""In points or bits, on average. More than this is a fault of the export."""


def validate(plan: Plan, pair: Pair, weights: Path, samples: Samples) -> dict[str, float]:
    """The mean errors of each network, and how much dearer its choice is than the best one."""
    inputs, report = Inputs.of(samples, plan.starts), dict[str, float]()
    for name, network in (("small", pair.small), ("large", pair.large)):
        outputs = _from_the_engine(plan, weights, samples, name == "large")
        with torch.no_grad():
            rounding = (torch.stack(network(inputs)) - torch.stack(outputs)).abs().mean()
        if rounding > MOST_ROUNDING_ERROR:
            raise ArithmeticError(f"the engine and the model differ by {rounding} in {weights}")
        figures = {**_figures(outputs, inputs), "rounding error": rounding}
        report |= {f"{name} {key}": round(float(value), 3) for key, value in figures.items()}
    return report


def _from_the_engine(plan: Plan, weights: Path, samples: Samples, closely: bool) -> Outputs:
    games = [engine.game_for(start, weights) for start in plan.starts]
    rows = []
    for sample in samples:
        game, node, codes = games[sample["board"]], node_of(sample), sample["codes"].tolist()
        margins = game.outputs(node, codes, closely)
        proofs = game.outputs(node, codes, closely, int(sample["target"]))
        rows.append([[margins[move][0], *proofs[move]] for move in range(GROUP)])
    return Outputs(*torch.tensor(rows).unbind(-1))


def _figures(outputs: Outputs, inputs: Inputs) -> dict[str, Tensor]:
    is_tested = ~inputs.cost[:, 0].isnan() & (inputs.chance.amax(1) > 0.5)
    cost, chance = inputs.cost[is_tested], inputs.chance[is_tested]
    chances = logsigmoid(outputs.odds * torch.tensor(2.0).log()).exp()
    ease = CONSTANTS["risk_aversion"] * chances.log2() - outputs.cost
    easiest, best = ease[is_tested].argmax(1, keepdim=True), outputs.margin.argmax(1, keepdim=True)
    return {
        "margin error": (outputs.margin - inputs.margin).abs().mean(),
        "points lost": (inputs.margin.amax(1, keepdim=True) - inputs.margin.gather(1, best)).mean(),
        "cost error": ((outputs.cost[is_tested] - cost).abs() * chance).sum() / chance.sum(),
        "cost of its choice": 2 ** regret(cost, chance).gather(1, easiest).mean(),
    }
