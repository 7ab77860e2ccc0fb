"""Builds the complete Ganymede 5x5 table, and holds it to the search on random positions."""

import random
import resource
import subprocess
import sys
import time
from pathlib import Path

import click

from smallboard import Ganymede, Solver, Table

POSITIONS = 10_000
CHANCE_OF_A_PASS = 0.1


def build(path):
    command = ["table", "build", "ganymede", "5x5", "--threads", "2", "--output", path]
    began = time.monotonic()
    subprocess.run([sys.executable, "-m", "smallboard", *command], check=True)
    seconds = time.monotonic() - began
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"{seconds:.0f} s, {peak:.0f} MiB of memory, {path.stat().st_size / 1e6:.1f} MB on disk")


def random_positions(rng):
    found = {}
    while len(found) < POSITIONS:
        position = Ganymede().position("5x5")
        while moves := position.moves():
            found[position] = None
            position = position.play(
                "pass" if rng.random() < CHANCE_OF_A_PASS else rng.choice(moves)
            )
    return list(found)[:POSITIONS]


def compare(path):
    table, solver = Table.open(path), Solver(tables=[])
    positions = random_positions(random.Random(0))
    began = time.monotonic()
    scores = [table.lookup(position).score for position in positions]
    print(f"{(time.monotonic() - began) / POSITIONS * 1e3:.2f} ms a look-up")
    wrong = [
        position
        for position, score in zip(positions, scores, strict=True)
        if solver.solve(position, line=False).score != score
    ]
    print(f"the search agrees on {POSITIONS - len(wrong):,} of {POSITIONS:,} positions")
    if wrong:
        sys.exit(f"it differs on {wrong[0]}")


@click.command(help=f"{__doc__} If PATH exists, it is not built again.")
@click.argument("path", type=Path)
@click.option("--build-only", is_flag=True)
def main(path, build_only):
    if not path.exists():
        build(path)
    if not build_only:
        compare(path)


if __name__ == "__main__":
    main()
