"""Resumes from a checkpoint whose graph has a million positions, and gives the time and memory.

The positions are random ones of Wong 7x7, and their bounds are made up: the file is thrown away.
"""

import multiprocessing
import random
import resource
import tempfile
import time
from pathlib import Path

import click

from smallboard import Solver, Wong
from smallboard.proof.checkpoints.store import file_of, rules_name
from smallboard.proof.graph import Changes, Vertex

START = Wong().position("7x7")


def write(file: Path, count: int) -> None:
    rng, vertices = random.Random(1), {}
    while len(vertices) < count:
        *stones, move = (1 << cell for cell in rng.sample(range(START.size.area), 10))
        mover, other = sum(stones[:4]), sum(stones[4:])
        vertices[mover, other, 0] = Vertex(-30, 30, (other, mover | move, 0), rng.randrange(10**7))
    file.write_bytes(file_of(rules_name(START), Changes(vertices, {}), []))


@click.command(help=__doc__)
@click.option("--positions", default=1_000_000, show_default=True)
def main(positions: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "checkpoint")
        writer = multiprocessing.Process(target=write, args=(file, positions))
        writer.start()
        writer.join()
        began = time.monotonic()
        Solver(tables=[]).solve_at_least(START, -START.size.area, checkpoint=file)
        click.echo(
            f"{positions:,} positions, {file.stat().st_size / 1e6:.0f} MB on disk: resumed in "
            f"{time.monotonic() - began:.1f} s, with "
            f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MiB at most"
        )


if __name__ == "__main__":
    main()
