"""A SIMULATION of many workers, from a proof that is recorded on one thread.

\b
python benchmarks/cluster/simulation.py ganymede 7x6 --at-least 1 --recording 7x6.pickle

tests/support/simulation.py says what is simulated, and what is left out.
"""

import pickle
import sys
from pathlib import Path

import click

from smallboard.games import game_named

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from support.simulation import record, simulate


@click.command(help=__doc__)
@click.argument("game")
@click.argument("size")
@click.option("--at-least", "score", type=int, required=True, help="The score to test for.")
@click.option("--workers", default=64, show_default=True)
@click.option("--memory", help="For the recording, as for solve.")
@click.option("--transit", default=0.015, show_default=True, help="Seconds, for each job.")
@click.option("--handling", default=0.003, show_default=True, help="Seconds, for each job.")
@click.option(
    "--recording", "file", type=click.Path(path_type=Path), help="Replay this, or else write it."
)
def main(
    game: str,
    size: str,
    score: int,
    workers: int,
    memory: str | None,
    transit: float,
    handling: float,
    file: Path | None,
) -> None:
    if file and file.exists():
        recording = pickle.loads(file.read_bytes())
    else:
        recording = record(game_named(game).position(size), score, workers, memory)
        if file:
            file.write_bytes(pickle.dumps(recording))
    click.echo(f"recorded: {recording.seconds:.0f} CPU s, {len(recording.results):,} tests")
    for count in (workers // 4, workers, 1000):
        run = simulate(recording, count, transit, handling)
        speed_up = run.useful_seconds / run.seconds
        click.echo(
            f"SIMULATED, {count} workers: {run.seconds:.1f} s for {run.useful_seconds:.0f} s of "
            f"the recording, {speed_up:.1f} times as fast, efficiency {speed_up / count:.0%}. "
            f"Measured: {1000 * run.cpu_seconds / run.jobs:.2f} ms for each of {run.jobs:,} jobs"
        )


if __name__ == "__main__":
    main()
