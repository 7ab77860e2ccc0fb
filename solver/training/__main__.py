"""Trains the networks of PLAN, keeping each stage's files in FOLDER.

Run it again to resume. The networks in use are replaced only with --install, and only if the new
ones pass the gate. docs/internals/training.md explains the stages.
"""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import click

from pipeline import Run
from plans import PLANS
from smallboard.errors import OptionError

SHIPPED = Path(__file__).parents[1] / "smallboard/engine/networks/weights"
A_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("plan", type=click.Choice(list(PLANS)), metavar="PLAN")
@click.argument("folder", type=A_FOLDER)
@click.option("--seed", default=1)
@click.option("--scale", type=click.FloatRange(0.001), default=1.0, help="More or fewer samples.")
@click.option("--rounds", type=click.IntRange(1), help="Stop after this round.")
@click.option(
    "--from-round",
    "first",
    type=click.IntRange(1),
    default=1,
    help="Skip the rounds before this, and start from the networks in use.",
)
@click.option("--processes", type=click.IntRange(1), help="For sampling.  [default: one a core]")
@click.option("--weights", type=A_FOLDER, help="The networks in use.  [default: the shipped ones]")
@click.option("--install", is_flag=True, help="Replace them if the new ones pass the gate.")
def main(
    plan: str,
    folder: Path,
    seed: int,
    scale: float,
    rounds: int | None,
    first: int,
    processes: int | None,
    weights: Path | None,
    install: bool,
) -> None:
    run = Run(plan, folder, seed, scale, click.echo, first)
    weights = weights or SHIPPED / run.plan.folder
    last = len(run.plan.lines[:rounds])
    if first > last:
        raise click.UsageError(f"--from-round is {first}, and the last round is {last}")
    for network in run.plan.networks:
        if not (weights / f"{network}.bin").is_file():
            raise click.UsageError(f"{weights} has no {network}.bin for the gate to compare with")
    try:
        run.begin(weights)
    except OptionError as error:
        raise click.UsageError(str(error)) from error
    with ProcessPoolExecutor(processes, get_context("spawn")) as workers:
        for number in range(first, last + 1):
            run.sample(number, workers)
            run.learn(number)
    verdict = run.judge(last, weights)
    if verdict.figure is None:
        raise click.ClickException(
            f"only {verdict.trials} of the gate's trials finished, which is too few for a verdict, "
            "and the old networks stay: a larger --scale, up to 1, gives the trials more work"
        )
    click.echo(f"The {verdict.measure} is {verdict.figure:.3f}, over {verdict.trials} trials.")
    if not verdict.passes:
        raise click.ClickException("the new networks fail the gate, and the old ones stay")
    if install:
        run.install(last, weights)
    click.echo(f"They pass the gate{f', and are now in {weights}' if install else ''}.")


if __name__ == "__main__":
    main()
