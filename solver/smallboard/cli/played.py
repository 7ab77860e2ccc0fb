"""What `play` and `review` share: the moves of a game, from the command line and back to it."""

import shlex
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import click

from smallboard import Move, Position
from smallboard.cli.options import Callback, position_arguments
from smallboard.games.notation import read_moves


def game_arguments(callback: Callback) -> Callback:
    """As `position_arguments`, but the command gets POSITION itself, and then the legal --moves."""

    @wraps(callback)
    def with_moves(end: Position, **others: Any) -> None:
        given = click.get_current_context().params
        callback(end.game.position(given["position"]), read_moves(given["moves"]), **others)

    return position_arguments(with_moves)


def time_option(purpose: str) -> Callable[[Callback], Callback]:
    return click.option(
        "--time", "time_limit", default=1.0, metavar="SECONDS", show_default=True, help=purpose
    )


komi_option = click.option(
    "--komi", default=0.0, metavar="K", help="Points given to White, whole or half."
)


def command_line(command: str, start: Position, moves: Sequence[Move], komi: float) -> str:
    """The shell command that gives this game to `command`."""
    empty = start.game.position(str(start.size))
    words = ["smallboard", command, start.game.name, str(start.size if start == empty else start)]
    defaults = type(start.game)().position(str(start.size)).game.options
    for name, value in start.game.options.items():
        if value != defaults[name]:
            words += [f"--{name}", str(value)]
    if komi:
        words += ["--komi", f"{komi:g}"]
    return shlex.join([*words, "--moves", " ".join(map(str, moves))])
