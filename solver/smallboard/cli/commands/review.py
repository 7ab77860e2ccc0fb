"""``smallboard review``"""

import json
from typing import TYPE_CHECKING

import click
from tqdm import tqdm

from smallboard import Move, Position, Solver, review_game
from smallboard.cli.options.output import json_option
from smallboard.cli.options.position import game_arguments
from smallboard.cli.options.search import komi_option, limit_options
from smallboard.cli.options.solver import solver_or_server_options, warn_of_unused_tables
from smallboard.cli.searching import stop_on_interrupt
from smallboard.cli.text.progress import QUIET_SECONDS
from smallboard.cli.text.records import review_record
from smallboard.cli.text.review import review_text
from smallboard.play.adviser import UNSET

if TYPE_CHECKING:
    from smallboard_service import Client


@click.command(short_help="Show what each move of a game cost.")
@game_arguments(
    'The moves of the game, as in "c3 b2 pass", or its link.',
    "The game is in this file: its moves, its link or a Ludii trial.",
)
@limit_options(
    "How long to search each position; inf proves every cost. [default: 1]",
    "Search each for about this many nodes instead.",
)
@komi_option
@solver_or_server_options
@json_option
def review(
    start: Position,
    moves: list[Move],
    time_limit: float | None,
    node_limit: int | None,
    komi: float,
    solver: "Solver | Client",
    as_json: bool,
) -> None:
    """Show what each move of a game cost, a better move, and the move that lost the game.

    GAME is wong or ganymede. POSITION is where the game began: a size, or a position. A link or
    a Ludii trial needs none. The game need not be over. A figure marked ~ is an estimate; all
    others are proven. Ctrl-C prints what is known so far.

    \b
    Examples:
      smallboard review wong 3x3 --moves "b2 a2 a1 c2 b1"
      smallboard review ganymede 8x8 --moves "d4 e6 c4,d4-d3" --time 5 --json
      smallboard review wong 5x5 --file game.txt
    """
    if not moves:
        raise click.UsageError(
            'there is no game to review: give --moves "c3 b2", or a --file of moves'
        )
    warn_of_unused_tables(solver, start)
    bar = tqdm(
        total=len(moves) + 1, unit="position", leave=False, disable=None, delay=QUIET_SECONDS
    )
    with stop_on_interrupt() as stop, bar:
        result = review_game(
            start,
            moves,
            solver=solver,
            time_limit=UNSET if time_limit is None else time_limit,
            node_limit=node_limit,
            komi=komi,
            stop=stop,
            on_position=lambda _: bar.update(),
        )
    if stop.is_set():
        click.echo("\nInterrupted. The earlier moves were not searched.", err=True)
    click.echo(json.dumps(review_record(result, komi)) if as_json else review_text(result, komi))
    if stop.is_set():
        raise click.Abort
