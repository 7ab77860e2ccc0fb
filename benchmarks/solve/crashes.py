"""Stops a checkpointed solve three times, by Ctrl-C and then by SIGKILL, and counts the nodes.

\b
python benchmarks/solve/crashes.py wong:6x6 ganymede:6x6
python benchmarks/solve/crashes.py wong:6x6 --beside ../other/.venv/bin/python

The stops come after a quarter, a half and three quarters of an unbroken solve's nodes.
"""

import math
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import click

# It stops itself as it reports, so that a kill hides no nodes.
SOLVE = """
import os, signal, sys, threading
import smallboard

game, size, checkpoint, nodes, how = sys.argv[1:]
stop = threading.Event()
signal.signal(signal.SIGINT, lambda *_: stop.set())

def watch(progress):
    if progress.answer.nodes >= float(nodes):
        print(progress.answer.nodes, None, flush=True)
        os.kill(os.getpid(), int(how))

answer = smallboard.Solver(threads=1, tables=[]).solve(
    getattr(smallboard, game.title())().position(size),
    line=False, checkpoint=checkpoint or None, stop=stop, on_progress=watch,
)
print(answer.nodes, answer.score)
"""
STOPS = 3


def solve(python: str, board: str, file: str, nodes: float, how: int) -> tuple[int, str]:
    """The nodes searched, and the score or "None"."""
    command = [python, "-c", SOLVE, *board.split(":"), file, str(nodes), str(int(how))]
    *_, searched, score = subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout.split()
    return int(searched), score


def measure(python: str, board: str) -> None:
    whole, expected = solve(python, board, "", math.inf, 0)
    name = board if python == sys.executable else f"{board}, the other"
    click.echo(f"{name}, unbroken: score {expected}, {whole:,} nodes")
    for how in (signal.SIGINT, signal.SIGKILL):
        with tempfile.TemporaryDirectory() as folder:
            file, total = Path(folder, "checkpoint"), 0
            for moment in (*(whole * (n + 1) / (STOPS + 1) for n in range(STOPS)), math.inf):
                nodes, score = solve(python, board, str(file), moment - total, how)
                total += nodes
            click.echo(
                f"{name}, after {how.name}: {total / whole:.2f} times the nodes; "
                f"the checkpoint has {file.stat().st_size / 1e6:.0f} MB"
            )
        if score != expected:
            raise click.ClickException(f"the score is now {score}")


@click.command(help=__doc__)
@click.argument("boards", nargs=-1, required=True)
@click.option("--beside", metavar="PYTHON", help="Also measure this installation.")
def main(boards: tuple[str, ...], beside: str | None) -> None:
    for board in boards:
        for python in filter(None, (sys.executable, beside)):
            measure(python, board)


if __name__ == "__main__":
    main()
