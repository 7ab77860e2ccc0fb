"""Times `solve_batch` and `solve` beside the bare engine.

The bare engine runs MTD(f) from the network's guess, on nodes made beforehand. Every run starts
with an empty transposition table. A machine's speed drifts, so the runs are short and take turns,
and each figure is the median of the rounds.
"""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import click
import numpy as np

from smallboard import Solver, engine
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.games import game_named
from smallboard.tables.batch import Batch, notation_of

# The game, the moves played, and positions enough for about a third of a second.
CASES = [("wong", 12, 800), ("wong", 16, 3_500), ("wong", 22, 30_000), ("ganymede", 16, 5_000)]
MOST_SOLVED_SINGLY = 200
MEMORY = 1 << 30
ROUNDS = 7


def bare_engine(game, batch):
    search = Search(engine.game_for(game.position("6x6")), TranspositionTable(MEMORY))
    cells = batch.boards[:, ::-1].reshape(-1, 36) * batch.sides[:, None]
    movers, others = (((cells == owner) @ (1 << np.arange(36))).tolist() for owner in (1, -1))
    nodes, margins = list(zip(movers, others, batch.passes.tolist(), strict=True)), []
    began = time.perf_counter()
    for node in nodes:
        lower, upper, guess = -100, 100, round(search.guess(node, 1))
        while lower < upper:
            target = min(max(guess, lower + 1), upper)
            bound = search.test(node, target, 1 << 60)
            lower, upper = (bound, upper) if bound >= target else (lower, bound)
        margins.append(lower)
    return time.perf_counter() - began, batch.sides * margins


def single_solves(game, batch):
    count = min(len(batch.sides) // 10, MOST_SOLVED_SINGLY)
    positions = [game.position(text) for text in notation_of(batch)[:count]]
    solver = Solver(threads=1, memory=MEMORY)
    began = time.perf_counter()
    scores = [solver.solve(position, line=False).score for position in positions]
    return time.perf_counter() - began, np.array(scores)


def whole_batch(game, batch, threads):
    solver = Solver(threads=threads, memory=MEMORY)
    began = time.perf_counter()
    solved = solver.solve_batch(game, batch.boards, batch.sides, passes=batch.passes)
    return time.perf_counter() - began, solved.lower


WAYS = [single_solves, bare_engine, *(partial(whole_batch, threads=n) for n in (1, 2))]


def seconds_each(way, game, batch):
    seconds, scores = way(game, batch)
    if not np.array_equal(scores, batch.lower[: len(scores)]):
        sys.exit("a score disagrees with the sample")
    return seconds / len(scores)


def compare(game, plies, count, path):
    flags = ["--count", str(count), "--plies", str(plies), "--seed", "1", "--output", path]
    command = [sys.executable, "-m", "smallboard", "sample", game, "6x6", *flags]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    with np.load(path) as file:
        batch = Batch(*(file[name] for name in ("boards", "sides", "scores", "scores", "passes")))
    rounds = np.array(
        [[seconds_each(way, game_named(game), batch) for way in WAYS] for _ in range(ROUNDS)]
    )
    solve, bare, one, two = np.median(1 / rounds, axis=0)
    overhead = np.median(rounds[:, 2] / rounds[:, 1])
    gain = np.median(rounds[:, 2] / rounds[:, 3])
    is_met = overhead <= 1.3 and gain >= 1.7
    print(
        f"{game} 6x6 at {plies}, positions a second: the bare engine {bare:,.0f}, "
        f"solve {solve:,.0f}, solve_batch {one:,.0f} and on two threads "
        f"{two:,.0f}\n  {overhead:.2f} times the engine's time (target: 1.3), "
        f"{gain:.2f} times faster on two (target: 1.7){'' if is_met else '  MISSED'}",
        flush=True,
    )
    return is_met


@click.command(help=__doc__)
def main():
    with tempfile.TemporaryDirectory() as folder:
        met = [compare(*case, str(Path(folder, "sample.npz"))) for case in CASES]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
