"""``smallboard table``: the commands for tables of solved positions."""

import json
import re
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from smallboard import OptionError, Position, Side, Solver, Table
from smallboard.cli.commands.publish import publish
from smallboard.cli.options.output import force_option, json_option
from smallboard.cli.options.position import size_arguments
from smallboard.cli.options.solver import cluster_option, memory_option, threads_option
from smallboard.cli.text.stage_bars import stage_bars
from smallboard.cli.text.table import (
    certified_text,
    claim_record,
    list_text,
    report_text,
    statistics_text,
    table_record,
    table_text,
    verification_record,
)
from smallboard.games.record import replay
from smallboard.tables.coverage import Coverage

# The commands import what they need when they run, as `smallboard --help` should not load NumPy.

_PATH = click.Path(path_type=Path)
_file_argument = click.argument("file", type=_PATH)
_output_option = click.option(
    "--output", "-o", type=_PATH, required=True, metavar="FILE", help="The file to write."
)


@click.group(short_help="Build, check, export and publish tables of solved positions.")
def table() -> None:
    """Tables of solved positions.

    A FILE to read may also be the name of an installed table.

    \b
    Examples:
      smallboard table build ganymede 5x5 --output ganymede-5x5.npz
      smallboard table verify wong-4x4.npz
      smallboard table export wong-4x4.npz --output wong-4x4.csv
    """


@table.command(short_help="Solve positions and write them to a table.")
@size_arguments
@_output_option
@force_option
@click.option("--plies", type=int, metavar="N", help="A book: the positions within N moves.")
@click.option(
    "--costliest",
    default=0,
    metavar="N",
    help="Go on beyond --plies, to the N positions that would take longest to search.",
)
@click.option("--moves", default="", metavar="MOVES", help='Start after these, as in "c3 b2".')
@click.option(
    "--strategy",
    type=click.Choice([side.value for side in Side]),
    help="A strategy: follow one best move for this side, and every reply.",
)
@click.option(
    "--time",
    "time_limit",
    type=float,
    metavar="SECONDS",
    help="Store bounds for a position that takes longer than this.",
)
@click.option(
    "--at-least",
    type=int,
    metavar="SCORE",
    help="A strategy: prove or refute that the score is at least this, and keep the moves that "
    "show it.",
)
@click.option("--check", is_flag=True, help="Have smallboard-check verify every entry.")
@click.option(
    "--table",
    "table_files",
    type=_PATH,
    multiple=True,
    metavar="FILE",
    help="Take bounds from this table. May be repeated.",
)
@threads_option
@click.option("--memory", metavar="SIZE", help="The most to use, as in 512M or 4G.")
@cluster_option
@json_option
def build(
    start: Position,
    output: Path,
    force: bool,
    plies: int | None,
    costliest: int,
    moves: str,
    strategy: str | None,
    time_limit: float | None,
    at_least: int | None,
    check: bool,
    table_files: tuple[Path, ...],
    cluster: str | None,
    as_json: bool,
    **machine: Any,
) -> None:
    """Solve every reachable position of GAME on a board of SIZE. With --plies or --costliest,
    build a book or a strategy instead, which holds early positions.

    Work is kept in the folder FILE.partial, and the same command resumes from it. FILE appears only
    when it is whole. No other table is used, unless --table names it.

    \b
    Examples:
      smallboard table build wong 4x4 --output wong-4x4.npz
      smallboard table build wong 5x5 --plies 3 --strategy white --output white.npz
      smallboard table build wong 6x5 --costliest 1000 --check --output book.npz
      smallboard table build ganymede 6x5 --costliest 1000 --at-least 1 --output black-wins.npz
    """
    from smallboard.building.listing import build_listing
    from smallboard.building.retrograde import build_complete

    if plies is None and costliest:
        plies = 0
    listing_flags = {
        "--time": time_limit,
        "--at-least": at_least,
        "--check": check or None,
        "--table": table_files or None,
        "--cluster": cluster,
    }
    for flag, value in listing_flags.items():
        if plies is None and value is not None:
            raise OptionError(f"{flag} is for a book or a strategy: add --plies N or --costliest N")
    if at_least is not None and (strategy or time_limit is not None):
        raise OptionError("--at-least runs one proof to its end: leave out --strategy and --time")
    if table_files and (check or at_least is not None):
        flag = "--check" if check else "--at-least"
        raise OptionError(f"{flag} proves every bound from the rules: leave out --table")
    if check and cluster is not None:
        raise OptionError(
            "--check is for a search here: leave it out with --cluster, "
            "and then run 'table verify --check --cluster'"
        )
    played = tuple(map(str, replay(start, moves, "--moves").moves))
    side = Side(strategy) if strategy else None
    coverage = Coverage(start.game, start.size, plies, side, costliest, played)
    run = None
    with stage_bars() as show:
        if plies is None:
            build_complete(coverage, output, force=force, on_progress=show, **machine)
        else:
            solver = Solver(tables=list(map(Table.open, table_files)), cluster=cluster, **machine)
            run = build_listing(
                coverage, output, solver, force=force,
                at_least=at_least, time_limit=time_limit, check=check, on_progress=show,
            )  # fmt: skip
    built = Table.open(output)
    if run is None or run.checker is None:
        _describe(built, as_json)
    elif as_json:
        cost = {"nodes": run.nodes, "resumed": run.resumed}
        click.echo(json.dumps(table_record(built) | claim_record(built, run.checker) | cost))
    else:
        click.echo(f"{table_text(built)}\n{certified_text(run.checker)}")


@table.command("list", short_help="List the installed tables.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each table.")
def list_installed(as_json: bool) -> None:
    """List the installed tables, which solve, analyze and serve use by default.

    \b
    Examples:
      smallboard table list
      smallboard table list --json
    """
    tables = Table.installed()
    if as_json:
        for each in tables:
            click.echo(json.dumps(table_record(each)))
    else:
        click.echo(list_text(tables))


@table.command(short_help="Say what a table holds.")
@_file_argument
@json_option
def info(file: Path, as_json: bool) -> None:
    """Say what the table in FILE holds, and how it was made.

    \b
    Examples:
      smallboard table info wong-4x4.npz
    """
    _describe(Table.open(file), as_json)


def _read_part(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:/|of)\s*([0-9]{1,9})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("give a part from 1 and the number of parts, as in 3/64")
    return int(match[1]), int(match[2])


@table.command(short_help="Check that a table is undamaged and right.")
@_file_argument
@click.option(
    "--sample",
    type=click.IntRange(min=1),
    default=1000,
    show_default=True,
    metavar="N",
    help="Check this many entries, and search afresh for one in a hundred.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses the sample.")
@click.option("--all", "everything", is_flag=True, help="Check every entry, and every edge.")
@click.option(
    "--check", is_flag=True, help="As --all, and have smallboard-check verify every entry."
)
@click.option(
    "--part",
    callback=_read_part,
    metavar="K/N",
    help="With --check: check only the Kth of N parts, and take the parts before it as true.",
)
@click.option(
    "--checkpoint",
    type=_PATH,
    metavar="FOLDER",
    help="With --check: keep finished work here, and trust what is here. "
    "[default: under ~/.local/state, until the check ends]",
)
@threads_option
@memory_option
@cluster_option
@json_option
def verify(
    file: Path,
    sample: int,
    seed: int,
    everything: bool,
    check: bool,
    part: tuple[int, int] | None,
    checkpoint: Path | None,
    as_json: bool,
    **machine: Any,
) -> None:
    """Check the table in FILE: its checksums, entries against their children by the plain rules,
    entries at its edge by a fresh search, and that search against plain minimax.

    The exit status is 2 if the table is damaged or wrong. With --check each core, or each thread of
    a cluster, has a checker of its own, and after a stop the same command resumes.

    \b
    Examples:
      smallboard table verify wong-4x4.npz
      smallboard table verify wong-5x5-opening.npz --all
      smallboard table verify wong-7x5-black.npz --check
      smallboard table verify wong-7x5-white.npz --check --part 3/8
    """
    from smallboard.building.verifying.progress import progress_for
    from smallboard.building.verifying.verify import WHOLE, Part, verify

    for flag, value in {"--part": part, "--checkpoint": checkpoint}.items():
        if value is not None and not check:
            raise OptionError(f"{flag} is for a run of the checker: add --check")
    opened, solver = Table.open(file), Solver(tables=[], **machine)
    share = Part(*part) if part else WHOLE
    suffix = "" if share == WHOLE else "-{}-of-{}".format(*share)
    with (
        stage_bars() as show,
        progress_for(opened, checkpoint, suffix) if check else nullcontext() as progress,
    ):
        report = verify(
            opened, solver, sample=None if everything else sample, seed=seed,
            check=check, part=share, progress=progress, on_progress=show,
        )  # fmt: skip
    if as_json:
        click.echo(json.dumps(verification_record(opened, report, seed)))
    else:
        click.echo(report_text(opened, report, seed))


@table.command(short_help="Count a table's reachable positions, by stones and by score.")
@_file_argument
@threads_option
@json_option
def stats(file: Path, threads: int | None, as_json: bool) -> None:
    """Count the positions in FILE that play from the empty board can reach, by stones and by score.

    A complete Ganymede table holds other positions too, so shares taken from all of it mislead.
    Its zugzwangs are also counted: positions whose mover can place, and does better to pass.

    \b
    Examples:
      smallboard table stats ganymede-4x4-required.npz
      smallboard table stats wong-4x4.npz --json
    """
    from smallboard.tables.statistics import statistics

    opened = Table.open(file)
    with stage_bars() as show:
        counts = statistics(opened, threads=threads, on_progress=show)
    if as_json:
        click.echo(json.dumps(table_record(opened) | vars(counts)))
    else:
        click.echo(statistics_text(opened, counts))


@table.command(short_help="Write a table as CSV, JSON Lines or Parquet.")
@_file_argument
@_output_option
@force_option
@click.option(
    "--unfold",
    is_flag=True,
    help="Write every turn and reflection of each position, with a column that names its class.",
)
def export(file: Path, output: Path, force: bool, unfold: bool) -> None:
    """Write the table in FILE with a row for each class of symmetric positions.

    The output's suffix chooses the format: .csv, .jsonl or .parquet.

    \b
    Examples:
      smallboard table export wong-4x4.npz --output wong-4x4.csv
      smallboard table export wong-3x3.npz --unfold --output wong-3x3.parquet
    """
    from smallboard.tables.export import export

    with stage_bars() as show:
        export(Table.open(file), output, unfold=unfold, force=force, on_progress=show)


table.add_command(publish)


def _describe(opened: Table, as_json: bool) -> None:
    click.echo(json.dumps(table_record(opened)) if as_json else table_text(opened))
