"""The arguments and options that several commands share."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from smallboard import OptionError, Table
from smallboard.errors import quoted
from smallboard.games import GAMES, game_named
from smallboard.games.ganymede import SLIDE_RULES
from smallboard.games.notation import read_size
from smallboard.games.position import after_moves

Callback = Callable[..., None]
Decorator = Callable[[Callback], Callback]


def _stacked(*decorators: Decorator) -> Decorator:
    def decorate(callback: Callback) -> Callback:
        for decorator in reversed(decorators):
            callback = decorator(callback)
        return callback

    return decorate


# The rule options of every game, by the name of the game's field.
_RULE_OPTIONS: dict[str, Decorator] = {
    "drops": click.option(
        "--drops",
        type=int,
        metavar="N",
        help="Wong: the stones each side places freely. [default: the shorter side less 1]",
    ),
    "slide": click.option(
        "--slide",
        type=click.Choice(SLIDE_RULES),
        metavar="RULE",
        help="Ganymede: whether a slide after the placement is required, if-able or optional. "
        "[default: required]",
    ),
}


def _refuse_extra_words(ctx: click.Context, _: click.Parameter, words: tuple[str, ...]) -> None:
    if words:
        ctx.fail(f"unexpected {quoted(words[0])}: put quotes round a position or a list of moves")


def _reading_position(callback: Callback) -> Callback:
    @wraps(callback)
    def with_position(game: str, position: str, moves: str, **others: Any) -> None:
        rules = {name: others.pop(name) for name in _RULE_OPTIONS}
        start = game_named(game, **rules).position(position)
        callback(after_moves(start, moves, "--moves"), **others)

    return with_position


class FileOfPositions(NamedTuple):
    """--file, and what the command line says of each position in it."""

    path: str
    game: str | None
    options: dict[str, int | str | None]
    moves: str


def _reading_position_or_file(callback: Callback) -> Callback:
    @wraps(callback)
    def with_either(
        game: str | None, position: str | None, file: str | None, moves: str, **others: Any
    ) -> None:
        ctx = click.get_current_context()
        if file is not None:
            if position is not None:
                ctx.fail("POSITION and --file contradict each other: leave one out")
            rules = {name: others.pop(name) for name in _RULE_OPTIONS}
            callback(FileOfPositions(file, game, rules, moves), **others)
        elif game is None:
            ctx.fail(f"Missing argument 'GAME'. Choose from: {', '.join(GAMES)}")
        elif position is None:
            ctx.fail("Missing argument 'POSITION'. Give one, or many with --file.")
        else:
            _reading_position(callback)(game, position, moves, **others)

    return with_either


def _reading_size(callback: Callback) -> Callback:
    @wraps(callback)
    def with_size(size: str, **others: Any) -> None:
        _reading_position(callback)(position=str(read_size(size)), moves="", **others)

    return with_size


_GAME = click.Choice(GAMES, case_sensitive=False)
_game_argument = click.argument("game", type=_GAME, metavar="GAME")

size_arguments = _stacked(
    _game_argument, click.argument("size"), *_RULE_OPTIONS.values(), _reading_size
)
"""GAME, SIZE and the rule options. The command gets the empty board, as its first argument."""

_position_options = _stacked(
    click.argument("extra", nargs=-1, metavar="", callback=_refuse_extra_words, expose_value=False),
    *_RULE_OPTIONS.values(),
    click.option(
        "--moves", default="", metavar="MOVES", help='Play these first, as in "c3 b2 pass".'
    ),
)

position_arguments = _stacked(
    _game_argument, click.argument("position"), _position_options, _reading_position
)
"""GAME, POSITION and what modifies them. The command gets one `Position`, as its first argument."""

position_or_file_arguments = _stacked(
    click.argument("game", type=_GAME, metavar="GAME", required=False),
    click.argument("position", metavar="POSITION", required=False),
    click.option(
        "--file",
        type=click.Path(allow_dash=True, readable=False),
        metavar="FILE",
        help="Solve many positions instead of POSITION: one a line, or CSV, TSV or JSON Lines "
        "with a position column. - is standard input.",
    ),
    _position_options,
    _reading_position_or_file,
)
"""As `position_arguments`, but with --file the command gets a `FileOfPositions`."""

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")

threads_option = click.option(
    "--threads",
    type=int,
    metavar="N",
    help="Work on this many threads. [default: the cores this process may use]",
)

memory_option = click.option(
    "--memory",
    metavar="SIZE",
    help="The most to use for the transposition table, as in 512M or 4G. "
    "[default: what the job needs, up to a quarter of the machine's]",
)

# These are the arguments of `chosen_tables`.
table_options = _stacked(
    click.option(
        "--table",
        "table_files",
        type=click.Path(path_type=Path),
        multiple=True,
        metavar="FILE",
        help="Use this table of solved positions as well as the installed ones. May be repeated.",
    ),
    click.option("--no-tables", is_flag=True, help="Use no tables, not even the installed ones."),
)


def chosen_tables(table_files: Sequence[Path], no_tables: bool) -> list[Table]:
    if no_tables and table_files:
        raise OptionError("--table and --no-tables contradict each other: leave one out")
    return [] if no_tables else [*map(Table.open, table_files), *Table.installed()]


# These are the arguments of `searching.Search`.
search_options = _stacked(
    click.option(
        "--time",
        "time_limit",
        type=float,
        metavar="SECONDS",
        help="Answer by then with what is known.",
    ),
    click.option(
        "--komi",
        type=float,
        default=0.0,
        metavar="K",
        help="Points given to White, whole or half. Changes the outcome, never a score.",
    ),
    click.option(
        "--outcome-only",
        is_flag=True,
        help="Stop once the winner is proven, which costs far less than the score.",
    ),
    threads_option,
    memory_option,
    table_options,
    click.option(
        "--checkpoint",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Keep finished work in this file, and resume from it.",
    ),
    click.option(
        "--server",
        metavar="HOST:PORT",
        help="Ask a running service instead of searching here. "
        "Its token, if any, is read from SMALLBOARD_TOKEN.",
    ),
    click.option(
        "--tls-ca",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Reach --server over TLS, trusting the certificates in this PEM file.",
    ),
)
