"""Fits the powers of a game's `proof_shape` to the proofs that results/checked.jsonl records.

python benchmarks/solve/fit_estimator.py GAME

It samples the tree of each proof under the default rules, and fits by least squares on the
logarithms. No proof is run again, so it takes a few minutes.
"""

import json
import statistics
from collections.abc import Iterator
from pathlib import Path
from random import Random

import click
import numpy as np

from smallboard import Game, Position, engine
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.games import game_named
from smallboard.games.proof_shape import UNSHARED_WORK
from smallboard.solving.cost.tree_size import Hypothesis, tree_work

CHECKED = Path(__file__).parents[2] / "results/checked.jsonl"
LEAST_NODES = 400_000


def proofs(game: Game) -> Iterator[tuple[str, Position, list[int], int]]:
    """Each with its position, the bounds on the mover's margin, and its nodes."""
    for record in map(json.loads, CHECKED.read_text().splitlines()):
        claim, is_deep_book = record["claim"], record["kind"] == "book" and record["plies"]
        if claim["game"] != game.name or is_deep_book or record["nodes"] < LEAST_NODES:
            continue
        position = game.position(claim["position"])
        if position.game.options.items() <= claim.items() and not is_resumed(record):
            margins = sorted(position.to_move.sign * claim[end] for end in ("lower", "upper"))
            yield record["name"], position, margins, record["nodes"]


def is_resumed(record: dict) -> bool:
    """The nodes of its earlier runs are then missing."""
    return bool(json.loads(record["checker"]["said"])["resumed"])


def sample(position: Position, margins: list[int], samples: int) -> tuple[float, float]:
    """The work of the proof's tree, and the work of a node."""
    (lower, upper), area = margins, position.size.area
    trees, work, nodes = [], 0, 0
    for number in range(samples):
        search = Search(engine.game_for(position), TranspositionTable(1 << 28))
        node, random = search.game.node(position), Random(f"0 {number}")
        tests = [Hypothesis(node, lower, True)] * (lower > -area)
        tests += [Hypothesis(node, upper + 1, False)] * (upper < area)
        trees.append(sum(tree_work(search, test, random) for test in tests))
        work, nodes = work + search.work, nodes + search.nodes
    return statistics.fmean(trees), work / nodes


@click.command(help=__doc__)
@click.argument("game", type=game_named)
@click.option("--samples", default=6, show_default=True)
def main(game: Game, samples: int) -> None:
    shape, trees, works = game.proof_shape, [], []
    click.echo(f"{'':32}{'tree':>9}{'work':>9}  estimated, over that")
    for name, position, margins, nodes in proofs(game):
        tree, work_of_a_node = sample(position, margins, samples)
        trees.append(tree)
        works.append(work := nodes * work_of_a_node)
        click.echo(f"{name:32}{tree:9.1e}{work:9.1e}{shape.solve_work(tree) / work:7.2f}")

    growth = np.log(np.array(trees) / UNSHARED_WORK)
    beyond = np.maximum(np.log(np.array(trees) / shape.large_tree), 0)
    parts = np.column_stack([growth - beyond, beyond])
    (power, large_power), *_ = np.linalg.lstsq(parts, np.log(np.array(works) / UNSHARED_WORK))
    fitted = shape._replace(power=round(power, 2), large_power=round(large_power, 2))
    errors = np.exp(np.abs(np.log(np.array([fitted.solve_work(tree) for tree in trees]) / works)))
    click.echo(
        f"power={fitted.power}, large_power={fitted.large_power}: over {len(errors)} proofs, "
        f"off by x{np.median(errors):.1f} at the median and x{errors.max():.1f} at worst"
    )


if __name__ == "__main__":
    main()
