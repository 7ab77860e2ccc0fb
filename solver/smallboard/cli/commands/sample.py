"""``smallboard sample``"""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import click

from smallboard import OptionError, Position, Solver
from smallboard.cli.options.output import force_option, json_option
from smallboard.cli.options.position import size_arguments
from smallboard.cli.options.solver import (
    chosen_tables,
    memory_option,
    table_options,
    threads_option,
    warn_of_unused_tables,
)
from smallboard.cli.text.stage_bars import stage_bars
from smallboard.errors import quoted
from smallboard.options import thread_count
from smallboard.sampling.recipe import Keep, Recipe

_PLIES = re.compile(r" *([0-9]{1,3})(?: *(?:[-:\N{EN DASH}]|\.\.) *([0-9]{1,3}))? *")
_SLACK = 1.0
_MOST_SLACK = 200


@click.command(short_help="Write positions from seeded games, with exact scores.")
@size_arguments
@click.option(
    "--count", type=click.IntRange(min=1), required=True, metavar="N", help="How many positions."
)
@click.option(
    "--plies",
    required=True,
    metavar="RANGE",
    help="The moves played to reach each, as in 16 or 12-20.",
)
@click.option(
    "--seed",
    type=int,
    default=0,
    metavar="S",
    show_default=True,
    help="Chooses the games.",
)
@click.option(
    "--play",
    type=click.Choice(["random", "near-best"], case_sensitive=False),
    default="random",
    show_default=True,
    help="How both sides choose their moves.",
)
@click.option(
    "--slack",
    type=float,
    metavar="POINTS",
    help=f"With near-best: what a move may cost, by the engine's estimate. [default: {_SLACK:g}]",
)
@click.option(
    "--keep",
    type=click.Choice([keep.value for keep in Keep], case_sensitive=False),
    default=Keep.ALL.value,
    show_default=True,
    help="decisive: only where the choice of move changes the outcome. "
    "puzzles: only where one move alone wins, with that move and a difficulty from 0 to 100.",
)
@click.option(
    "--exclude",
    type=click.Path(path_type=Path, readable=False),
    multiple=True,
    metavar="FILE",
    help="Leave out the positions of this earlier sample, however turned. May be repeated.",
)
@click.option("--every-move", is_flag=True, help="Score each legal move too.")
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path),
    required=True,
    metavar="FILE",
    help="The file to write: .npz, .parquet, .csv or .jsonl.",
)
@force_option
@threads_option
@memory_option
@table_options
@json_option
def sample(
    start: Position,
    count: int,
    plies: str,
    seed: int,
    play: str,
    slack: float | None,
    keep: str,
    exclude: tuple[Path, ...],
    every_move: bool,
    output: Path,
    force: bool,
    threads: int | None,
    memory: str | None,
    table_files: Sequence[Path],
    no_tables: bool,
    as_json: bool,
) -> None:
    """Write N distinct positions of GAME on a board of SIZE, each with its exact score.

    The same seed gives the same file, on any number of threads. Work is kept in the folder
    FILE.partial, and the same command resumes from it. FILE appears only when it is whole.

    \b
    Examples:
      smallboard sample wong 6x6 --count 10000 --plies 16-24 --seed 1 --output wong.npz
      smallboard sample ganymede 5x5 --count 100 --plies 6-10 --every-move --output moves.csv
      smallboard sample wong 6x6 --count 50 --plies 14-22 --keep puzzles --output puzzles.csv
      smallboard sample wong 6x6 --count 1000 --plies 16-24 --exclude wong.npz --output test.npz
    """
    from smallboard.sampling.sample import write_sample  # here, as it loads NumPy

    if not 0 <= seed < 2**64:
        raise OptionError(f"--seed must be a whole number from 0 and below 2^64, not {seed}")
    recipe = Recipe(
        start=start,
        count=count,
        plies=_read_plies(plies),
        seed=seed,
        slack=_slack_of(play, slack),
        every_move=every_move,
        keep=Keep(keep),
        exclude=exclude,
    )
    solver = Solver(threads=threads, memory=memory, tables=chosen_tables(table_files, no_tables))
    warn_of_unused_tables(solver, start)
    with stage_bars() as show:
        tally = write_sample(recipe, output, solver, thread_count(threads), show, force=force)
    if as_json:
        record = {"path": str(output), "positions": count, "command": recipe.command, "seed": seed}
        click.echo(json.dumps(record | tally._asdict()))
        return
    click.echo(f"Wrote {recipe.keep.counted(count)} to {output}, with seed {seed}.")
    if recipe.keep is not Keep.ALL:
        click.echo(f"The filter tried {Keep.ALL.counted(tally.tried)}.")
    if exclude:
        click.echo(f"--exclude ruled out {Keep.ALL.counted(tally.excluded)}.")


def _read_plies(text: str) -> range:
    match = _PLIES.fullmatch(text)
    if match is None:
        raise OptionError(f"cannot read --plies {quoted(text)}: write it like 16 or 12-20")
    least, most = int(match[1]), int(match[2] or match[1])
    if least > most:
        raise OptionError(f"--plies runs from the least to the most: write {most}-{least}")
    return range(least, most + 1)


def _slack_of(play: str, slack: float | None) -> float | None:
    if play == "random":
        if slack is not None:
            raise OptionError("--slack is for near-best play: add --play near-best")
        return None
    if slack is not None and not 0 <= slack <= _MOST_SLACK:
        raise OptionError(f"--slack must be from 0 to {_MOST_SLACK} points, not {slack:g}")
    return _SLACK if slack is None else slack
