"""The positions and enums of solver.proto, which both the server and the client translate."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar

from smallboard import Game, InputError, OptionError, Outcome, Position, PositionError, Side, Source
from smallboard.games import game_named
from smallboard.games.notation import read_move
from smallboard.games.record import Record, replay
from smallboard_service.v1 import solver_pb2 as pb

Key = TypeVar("Key")

_GAMES = {"wong": pb.GAME_WONG, "ganymede": pb.GAME_GANYMEDE}
_SLIDES = {
    "required": pb.SLIDE_REQUIRED,
    "if-able": pb.SLIDE_IF_ABLE,
    "optional": pb.SLIDE_OPTIONAL,
}
SIDES = {Side.BLACK: pb.SIDE_BLACK, Side.WHITE: pb.SIDE_WHITE}
SOURCES = {Source.TABLE: pb.SOURCE_TABLE, Source.SEARCH: pb.SOURCE_SEARCH}
OUTCOMES = {
    Outcome.BLACK: pb.OUTCOME_BLACK,
    Outcome.WHITE: pb.OUTCOME_WHITE,
    Outcome.DRAW: pb.OUTCOME_DRAW,
    Outcome.UNKNOWN: pb.OUTCOME_UNKNOWN,
}


def position_message(position: Position) -> pb.Position:
    return pb.Position(text=str(position), **_rules_fields(position.game))


def read_position(message: pb.Position) -> Position:
    """The position after the message's moves. An InputError names the field at fault."""
    return _played(message).positions[-1]


def read_game(message: pb.Position) -> tuple[Position, list[str]]:
    """The position before the message's moves, and the moves, which are legal."""
    record = _played(message)
    return record.positions[0], list(map(str, record.moves))


def read_record(request: pb.ListMovesRequest) -> Record:
    """The request's record, played from its position."""
    start = read_position(request.position)
    with blaming("record"):
        return replay(start, request.record)


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Put the name of a request's field before the message of an InputError."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{field}: {error}") from None


def decoded(numbers: dict[Key, Any], number: int, mend: str = "upgrade smallboard") -> Key:
    for key, known in numbers.items():
        if known == number:
            return key
    raise InputError(f"{f'unknown value {number}' if number else 'not set'}: {mend}")


@lru_cache
def _rules_fields(game: Game) -> dict[str, Any]:
    options: dict[str, Any] = game.options
    if "slide" in options:
        options["slide"] = _SLIDES[options["slide"]]
    return {"game": _GAMES[game.name], **options}


def _read_start(message: pb.Position) -> Position:
    drops = message.drops if message.HasField("drops") else None
    game = _read_rules(message.game, message.slide, drops)
    try:
        return game.position(message.text)
    except (OptionError, PositionError) as error:
        field = "drops" if isinstance(error, OptionError) else "text"
        raise type(error)(f"position.{field}: {error}") from None


@lru_cache
def _read_rules(game: int, slide: int, drops: int | None) -> Game:
    with blaming("position.game"):
        name = decoded(_GAMES, game, "choose GAME_WONG or GAME_GANYMEDE")
    with blaming("position.slide"):
        mend = "choose SLIDE_REQUIRED, SLIDE_IF_ABLE or SLIDE_OPTIONAL"
        rule = decoded(_SLIDES, slide, mend) if slide else None
        game_named(name, slide=rule)
    with blaming("position.drops"):
        return game_named(name, slide=rule, drops=drops)


def _played(message: pb.Position) -> Record:
    record = Record([_read_start(message)], [])
    for index, move in enumerate(message.moves):
        with blaming(f"position.moves[{index}]"):
            record.add(read_move(move))
    return record
