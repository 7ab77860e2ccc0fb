"""The arguments that say what a command is about: the game, its rules, a position and moves."""

from functools import wraps
from typing import Any, NamedTuple

import click
from click.core import ParameterSource

from smallboard.cli.options.input_file import encoding_option, opened_input
from smallboard.cli.options.stacking import Callback, Decorator, stacked
from smallboard.errors import quoted
from smallboard.games import GAMES, game_named
from smallboard.games.ganymede import SLIDE_RULES
from smallboard.games.notation import read_size
from smallboard.games.notation.records import is_link
from smallboard.games.record import Record, replay, start_of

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


def _rules(others: dict[str, Any]) -> dict[str, Any]:
    """The rule options, which are taken out of `others`."""
    return {name: others.pop(name) for name in _RULE_OPTIONS}


def _given_komi(others: dict[str, Any]) -> float | None:
    source = click.get_current_context().get_parameter_source("komi")
    return None if source is ParameterSource.DEFAULT else others.get("komi")


def _record(
    game: str, position: str | None, moves: str, source: str, others: dict[str, Any]
) -> Record:
    """The game so far. A komi that its record states goes into `others`, unless one was given."""
    start = start_of(moves, game, position, _rules(others))
    if start is None:
        click.get_current_context().fail(
            "Missing argument 'POSITION'. Give the size, or the position where the game began."
        )
    record = replay(start, moves, source)
    if "komi" in others:
        others["komi"] = record.komi_unless(_given_komi(others))
    return record


def _reading_position(callback: Callback) -> Callback:
    @wraps(callback)
    def with_position(game: str, position: str, moves: str, **others: Any) -> None:
        record = _record(game, position, moves, "--moves", others)
        callback(record.positions[-1], **others)

    return with_position


def _reading_game(callback: Callback) -> Callback:
    @wraps(callback)
    def with_game(
        game: str,
        position: str | None,
        moves: str,
        file: str | None = None,
        encoding: str | None = None,
        **others: Any,
    ) -> None:
        ctx, source = click.get_current_context(), "--moves"
        if file is not None:
            from smallboard.files.game_record import read_record_text  # here, as chardet is slow

            if moves:
                ctx.fail("--moves and --file contradict each other: leave one out")
            with opened_input(file) as stream:
                moves, source = read_record_text(stream, encoding), "the file"
        elif encoding is not None:
            ctx.fail("--encoding is for a file: add --file FILE")
        elif position is not None and is_link(position) and not moves:
            moves, source = position, "the link"
            position = None
        record = _record(game, position, moves, source, others)
        callback(record.positions[0], record.moves, **others)

    return with_game


class FileOfPositions(NamedTuple):
    """--file, and what the command line says of each position in it."""

    path: str
    game: str | None
    options: dict[str, int | str | None]
    moves: str
    komi: float | None
    columns: list[str] | None
    """None leaves it to what each row holds."""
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
            names = " ".join(columns).lower().replace(",", " ").split()
            chosen = [] if names == ["none"] else names or None
            rules, komi = _rules(others), _given_komi(others)
            callback(FileOfPositions(file, game, rules, moves, komi, chosen, encoding), **others)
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
        start = game_named(game, **_rules(others)).position(str(read_size(size)))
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


def _file_option(file_help: str) -> Decorator:
    path = click.Path(allow_dash=True, readable=False)
    return click.option(
        "--file", type=path, metavar="FILE", help=f"{file_help} - is standard input."
    )


def game_arguments(moves_help: str, file_help: str | None = None) -> Decorator:
    """As `position_arguments`, but the command gets POSITION itself, and then the legal --moves.

    With `file_help`, the moves may be in a --file.
    """
    return stacked(
        _game_argument,
        click.argument("position", required=False),
        _position_options(moves_help),
        *([_file_option(file_help), encoding_option] if file_help else []),
        _reading_game,
    )


position_arguments = stacked(
    _game_argument, click.argument("position"), _position_options(), _reading_position
)
"""GAME, POSITION and what modifies them. The command gets one `Position`, as its first argument."""

position_or_file_arguments = stacked(
    click.argument("game", type=_GAME, metavar="GAME", required=False),
    click.argument("position", metavar="POSITION", required=False),
    _file_option(
        "Many positions instead of POSITION: one a line, or CSV, TSV or JSON Lines "
        "with a position column."
    ),
    click.option(
        "--columns",
        multiple=True,
        metavar="NAMES",
        help="With --file: apply just these columns of each row: moves, komi, moves,komi or none. "
        "[default: komi, and moves on an empty board]",
    ),
    encoding_option,
    _position_options(),
    _reading_position_or_file,
)
"""As `position_arguments`, but with --file the command gets a `FileOfPositions`."""
