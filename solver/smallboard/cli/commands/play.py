"""``smallboard play``"""

from functools import partial
from typing import TYPE_CHECKING

import click

from smallboard import Move, Opponent, Position, Side, Solver
from smallboard.cli.options.position import game_arguments
from smallboard.cli.options.search import komi_option, limit_options
from smallboard.cli.options.solver import solver_or_server_options, warn_of_unused_tables
from smallboard.cli.play_dialogue import Dialogue
from smallboard.cli.text.play import welcome
from smallboard.play.adviser import UNSET, move_limits
from smallboard.play.opponent import STRONGEST

if TYPE_CHECKING:
    from smallboard_service import Client


@click.command(short_help="Play against the solver.")
@game_arguments('Play on after these, as in "c3 b2 pass".')
@click.option(
    "--colour",
    "--color",
    type=click.Choice([side.value for side in Side], case_sensitive=False),
    default=Side.BLACK.value,
    show_default=True,
    help="Your side. Black moves first.",
)
@click.option(
    "--strength",
    type=int,
    default=STRONGEST,
    show_default=True,
    metavar="1-5",
    help="1 is for a first game, 2 moves at random, and 5 is the solver's best.",
)
@click.option(
    "--slack",
    type=int,
    metavar="POINTS",
    help="Let strength 5 play any move that costs at most this much. 0 varies among the best.",
)
@click.option("--seed", type=int, metavar="N", help="Make the random choices repeat.")
@limit_options(
    "The most that a hint may take, and a move at strength 5. "
    "[default: 1, or longer to keep what a table proves]",
    "Limit them to about this many nodes instead, so that the load does not change the play.",
)
@komi_option
@solver_or_server_options
def play(
    start: Position,
    moves: list[Move],
    colour: str,
    strength: int,
    slack: int | None,
    seed: int | None,
    time_limit: float | None,
    node_limit: int | None,
    komi: float,
    solver: "Solver | Client",
) -> None:
    """Play against the solver, typing a move or a command on each line.

    GAME is wong or ganymede. POSITION is a size, or a position to play from. The commands are
    hint, undo, moves, board, resign, quit and help. However the game ends, its moves are printed,
    and --moves takes it up again.

    \b
    Examples:
      smallboard play wong 9x9
      smallboard play ganymede 8x8 --colour white --strength 2
      smallboard play wong 6x6 --slack 2
    """
    warn_of_unused_tables(solver, start)
    seconds = UNSET if time_limit is None else time_limit
    opponent = Opponent(
        strength, slack=slack, seed=seed, komi=komi, solver=solver,
        time_limit=seconds, node_limit=node_limit,
    )  # fmt: skip
    advise = partial(solver.solve, komi=komi, line=False, **move_limits(seconds, node_limit))
    click.echo(welcome(start, Side(colour), strength, slack, komi))
    Dialogue(start, moves, Side(colour), opponent, advise, komi).run()
