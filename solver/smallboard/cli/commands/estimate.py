"""``smallboard estimate``"""

import json
from typing import Any

import click

from smallboard import Position, Solver
from smallboard.cli.options.output import json_option
from smallboard.cli.options.position import position_arguments
from smallboard.cli.options.search import komi_option
from smallboard.cli.options.solver import memory_option, threads_option
from smallboard.cli.searching import stop_on_interrupt
from smallboard.cli.text.answer import signed
from smallboard.cli.text.records import position_record
from smallboard.solving.cost.estimate import CostEstimate


@click.command(short_help="Estimate what a solve will cost, by sampling its proof.")
@position_arguments
@click.option(
    "--time",
    "time_limit",
    type=float,
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="Stop sampling by then.",
)
@click.option(
    "--samples", default=32, show_default=True, metavar="N", help="Stop after this many samples."
)
@click.option("--outcome-only", is_flag=True, help="The cost of proving only the winner.")
@komi_option
@click.option(
    "--score",
    type=int,
    metavar="N",
    help="The score that you expect, Black minus White. [default: the engine's guess]",
)
@click.option("--seed", default=0, show_default=True, metavar="N", help="Chooses the samples.")
@threads_option
@memory_option
@json_option
def estimate(
    position: Position, threads: int | None, memory: str | None, as_json: bool, **options: Any
) -> None:
    """Estimate the nodes and core-hours that solving POSITION would take, without tables.

    Nothing that this prints is proven. Ctrl-C gives the estimate from the samples so far.

    \b
    Examples:
      smallboard estimate wong 6x6
      smallboard estimate ganymede 7x7 --outcome-only --time 120 --json
    """
    solver = Solver(threads=threads, memory=memory, tables=[])
    with stop_on_interrupt() as stop:
        try:
            cost = solver.estimate_cost(position, stop=stop, **options)
            click.echo(_json(cost) if as_json else _text(cost, options["outcome_only"]))
        finally:
            if stop.is_set():
                raise click.Abort


def _json(cost: CostEstimate) -> str:
    figures = {
        "assumed_score": cost.assumed_score,
        "estimated_nodes": _rounded(cost.nodes),
        "estimated_core_hours": _rounded(cost.core_hours),
        "uncertainty": _rounded(cost.uncertainty),
        "samples": cost.samples,
    }
    return json.dumps(position_record(cost.position) | figures)


def _text(cost: CostEstimate, outcome_only: bool) -> str:
    hours, factor = cost.core_hours, cost.uncertainty
    goal = "outcome" if outcome_only else "score"
    return (
        f"{cost.position.game.heading(cost.position.size)}. "
        f"The cost of proving the {goal}: an estimate, not a measurement.\n\n"
        f"About {duration(hours)} on this machine, and {_rounded(cost.nodes):,.12g} nodes.\n"
        f"Likely range: {duration(hours / factor)} to {duration(hours * factor)}.\n"
        f"From {cost.samples} sample{'' if cost.samples == 1 else 's'}, "
        f"assuming a score of {signed(cost.assumed_score)} (not proven)."
    )


def duration(hours: float) -> str:
    if hours >= 1:
        amount, unit = hours, "hours"
    else:
        amount, unit = (hours * 60, "minutes") if hours * 60 >= 2 else (hours * 3600, "seconds")
    return f"{_rounded(max(amount, 0.001)):,.10g} core-{unit}"


def _rounded(figure: float) -> float:
    return float(f"{figure:.2g}")
