"""The arguments that say what a command is about: the game, its rules, a position and moves."""

from functools import wraps
from typing import Any, NamedTuple

import click

from smallboard.cli.options.stacking import Callback, Decorator, stacked
from smallboard.errors import quoted
from smallboard.games import GAMES, game_named
from smallboard.games.ganymede import SLIDE_RULES
from smallboard.games.notation import read_size
from smallboard.games.position import Position
from smallboard.games.record import after_moves, replay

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
        type=click.Choice(SLIDE_RULES, case_sensitive=False),
        metavar="RULE",
        help="Ganymede: whether a slide after the placement is required, if-able or optional. "
        "[default: required]",
    ),
}


def _refuse_extra_words(ctx: click.Context, _: click.Parameter, words: tuple[str, ...]) -> None:
    if words:
        ctx.fail(f"unexpected {quoted(words[0])}: put quotes round a position or a list of moves")


def _start(game: str, position: str, others: dict[str, Any]) -> Position:
    """POSITION under the rule options, which are taken out of `others`."""
    rules = {name: others.pop(name) for name in _RULE_OPTIONS}
    return game_named(game, **rules).position(position)


def _reading_position(callback: Callback) -> Callback:
    @wraps(callback)
    def with_position(game: str, position: str, moves: str, **others: Any) -> None:
        start = _start(game, position, others)
        callback(after_moves(start, moves, "--moves"), **others)

    return with_position


def _reading_game(callback: Callback) -> Callback:
    @wraps(callback)
    def with_game(game: str, position: str, moves: str, **others: Any) -> None:
        start = _start(game, position, others)
        callback(start, replay(start, moves, "--moves").moves, **others)

    return with_game


class FileOfPositions(NamedTuple):
    """--file, and what the command line says of each position in it."""

    path: str
    game: str | None
    options: dict[str, int | str | None]
    moves: str
    columns: list[str]
    encoding: str | None


def _reading_position_or_file(callback: Callback) -> Callback:
    @wraps(callback)
    def with_either(
        game: str | None,
        position: str | None,
        file: str | None,
        moves: str,
        columns: tuple[str, ...],
        encoding: str | None,
        **others: Any,
    ) -> None:
        ctx = click.get_current_context()
        if file is not None:
            if position is not None:
                ctx.fail("POSITION and --file contradict each other: leave one out")
            rules = {name: others.pop(name) for name in _RULE_OPTIONS}
            names = " ".join(columns).lower().replace(",", " ").split()
            callback(FileOfPositions(file, game, rules, moves, names, encoding), **others)
        elif columns or encoding is not None:
            ctx.fail(f"{'--columns' if columns else '--encoding'} is for a file: add --file FILE")
        elif game is None:
            ctx.fail(f"Missing argument 'GAME'. Choose from: {', '.join(GAMES)}")
        elif position is None:
            ctx.fail("Missing argument 'POSITION'. Give one, or many with --file.")
        else:
            _reading_position(callback)(game, position, moves, **others)

    return with_either


def _reading_size(callback: Callback) -> Callback:
    @wraps(callback)
    def with_size(game: str, size: str, **others: Any) -> None:
        start = _start(game, str(read_size(size)), others)
        callback(start, **others)

    return with_size


_GAME = click.Choice(GAMES, case_sensitive=False)
_game_argument = click.argument("game", type=_GAME, metavar="GAME")

size_arguments = stacked(
    _game_argument, click.argument("size"), *_RULE_OPTIONS.values(), _reading_size
)
"""GAME, SIZE and the rule options. The command gets the empty board, as its first argument."""


def _position_options(moves_help: str = 'Play these first, as in "c3 b2 pass".') -> Decorator:
    return stacked(
        click.argument(
            "extra", nargs=-1, metavar="", callback=_refuse_extra_words, expose_value=False
        ),
        *_RULE_OPTIONS.values(),
        click.option("--moves", default="", metavar="MOVES", help=moves_help),
    )


def game_arguments(moves_help: str) -> Decorator:
    """As `position_arguments`, but the command gets POSITION itself, and then the legal --moves."""
    return stacked(
        _game_argument, click.argument("position"), _position_options(moves_help), _reading_game
    )


position_arguments = stacked(
    _game_argument, click.argument("position"), _position_options(), _reading_position
)
"""GAME, POSITION and what modifies them. The command gets one `Position`, as its first argument."""

position_or_file_arguments = stacked(
    click.argument("game", type=_GAME, metavar="GAME", required=False),
    click.argument("position", metavar="POSITION", required=False),
    click.option(
        "--file",
        type=click.Path(allow_dash=True, readable=False),
        metavar="FILE",
        help="Many positions instead of POSITION: one a line, or CSV, TSV or JSON Lines "
        "with a position column. - is standard input.",
    ),
    click.option(
        "--columns",
        multiple=True,
        metavar="NAMES",
        help="With --file: apply these columns of each row: moves, komi, or moves,komi.",
    ),
    click.option(
        "--encoding",
        metavar="NAME",
        help="With --file: read it as this, as in cp1252. [default: what its bytes suggest]",
    ),
    _position_options(),
    _reading_position_or_file,
)
"""As `position_arguments`, but with --file the command gets a `FileOfPositions`."""
