"""``smallboard review``"""

import json
from pathlib import Path

import click
from tqdm import tqdm

from smallboard import Move, Position, Solver, review_game
from smallboard.cli.options import (
    chosen_tables,
    json_option,
    memory_option,
    table_options,
    threads_option,
)
from smallboard.cli.played import game_arguments, komi_option, time_option
from smallboard.cli.progress import QUIET_SECONDS
from smallboard.cli.review_record import review_record
from smallboard.cli.review_text import review_text
from smallboard.cli.searching import _stop_on_interrupt


@click.command(short_help="Show what each move of a game cost.")
@game_arguments
@time_option("How long to search each position; inf proves every cost.")
@komi_option
@threads_option
@memory_option
@table_options
@json_option
def review(
    start: Position,
    moves: list[Move],
    time_limit: float,
    komi: float,
    threads: int | None,
    memory: str | None,
    table_files: tuple[Path, ...],
    no_tables: bool,
    as_json: bool,
) -> None:
    """Show what each of --moves cost, a better move, and the move that lost the game.

    GAME is wong or ganymede. POSITION is where the game began: a size, or a position. The game
    need not be over. A figure marked ~ is an estimate; all others are proven. Ctrl-C prints what
    is known so far.

    \b
    Examples:
      smallboard review wong 3x3 --moves "b2 a2 a1 c2 b1"
      smallboard review ganymede 8x8 --moves "d4 e6 c4,d4-d3" --time 5 --json
    """
    if not moves:
        raise click.UsageError('there is no game to review: give its moves, as in --moves "c3 b2"')
    solver = Solver(threads=threads, memory=memory, tables=chosen_tables(table_files, no_tables))
    bar = tqdm(
        total=len(moves) + 1, unit="position", leave=False, disable=None, delay=QUIET_SECONDS
    )
    with _stop_on_interrupt() as stop, bar:
        result = review_game(
            start,
            moves,
            solver=solver,
            time_limit=time_limit,
            komi=komi,
            stop=stop,
            on_position=lambda _: bar.update(),
        )
    if stop.is_set():
        click.echo("\nInterrupted. The earlier moves were not searched.", err=True)
    click.echo(json.dumps(review_record(result)) if as_json else review_text(result, komi))
    if stop.is_set():
        raise click.Abort


for _parameter in review.params:
    if isinstance(_parameter, click.Option) and _parameter.name == "moves":
        _parameter.help = 'The moves of the game, as in "c3 b2 pass". [required]'
