"""Translates between the library's values and the messages of solver.proto."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from smallboard import (
    Analysis,
    Answer,
    InputError,
    MoveValue,
    OptionError,
    Outcome,
    Position,
    PositionError,
    Side,
    Source,
    TableInfo,
)
from smallboard.answer import Value
from smallboard.games import game_named
from smallboard.games.notation import read_move
from smallboard_service.v1 import solver_pb2 as pb

Key = TypeVar("Key")

_GAMES = {"wong": pb.GAME_WONG, "ganymede": pb.GAME_GANYMEDE}
_SLIDES = {
    "required": pb.SLIDE_REQUIRED,
    "if-able": pb.SLIDE_IF_ABLE,
    "optional": pb.SLIDE_OPTIONAL,
}
_SIDES = {Side.BLACK: pb.SIDE_BLACK, Side.WHITE: pb.SIDE_WHITE}
_SOURCES = {Source.TABLE: pb.SOURCE_TABLE, Source.SEARCH: pb.SOURCE_SEARCH}
_OUTCOMES = {
    Outcome.BLACK: pb.OUTCOME_BLACK,
    Outcome.WHITE: pb.OUTCOME_WHITE,
    Outcome.DRAW: pb.OUTCOME_DRAW,
    Outcome.UNKNOWN: pb.OUTCOME_UNKNOWN,
}


def position_message(position: Position) -> pb.Position:
    options: dict[str, Any] = position.game.options
    if "slide" in options:
        options["slide"] = _SLIDES[options["slide"]]
    return pb.Position(game=_GAMES[position.game.name], text=str(position), **options)


def evaluation_message(answer: Answer) -> pb.Evaluation:
    return pb.Evaluation(
        position=position_message(answer.position),
        to_move=_SIDES[answer.position.to_move],
        is_over=answer.best_move is None,
        value=_value_message(answer),
        best_move=None if answer.best_move is None else str(answer.best_move),
        line=map(str, answer.line),
        timed_out=answer.timed_out,
        source=_SOURCES[answer.source],
        nodes=answer.nodes,
        seconds=answer.seconds,
    )


def analysis_message(analysis: Analysis) -> pb.AnalyzeResponse:
    return pb.AnalyzeResponse(
        evaluation=evaluation_message(analysis),
        moves=(
            pb.MoveValue(move=str(value.move), value=_value_message(value))
            for value in analysis.moves
        ),
    )


def best_move_message(answer: Answer) -> pb.BestMoveResponse:
    position, move = answer.position, answer.best_move
    after = position if move is None else position.play(move)
    return pb.BestMoveResponse(
        move=None if move is None else str(move),
        proven=answer.score is not None or len(position.moves()) == 1,
        value=_value_message(answer),
        next_position=position_message(after),
        is_over=after.is_over,
    )


def moves_message(position: Position) -> pb.ListMovesResponse:
    return pb.ListMovesResponse(
        position=position_message(position),
        to_move=_SIDES[position.to_move],
        is_over=position.is_over,
        moves=map(str, position.moves()),
    )


def table_message(info: TableInfo) -> pb.Table:
    return pb.Table(
        name=info.name,
        start=position_message(info.game.position(str(info.size))),
        size=str(info.size),
        plies=info.plies,
        strategy=None if info.strategy is None else _SIDES[info.strategy],
        positions=info.positions,
        checksum=info.checksum,
    )


def read_position(message: pb.Position) -> Position:
    """The position after the message's moves. An InputError names the field at fault."""
    with blaming("position.game"):
        name = _decoded(_GAMES, message.game, "choose GAME_WONG or GAME_GANYMEDE")
    with blaming("position.slide"):
        mend = "choose SLIDE_REQUIRED, SLIDE_IF_ABLE or SLIDE_OPTIONAL"
        slide = _decoded(_SLIDES, message.slide, mend) if message.slide else None
        game_named(name, slide=slide)
    with blaming("position.drops", OptionError):
        drops = message.drops if message.HasField("drops") else None
        game = game_named(name, slide=slide, drops=drops)
        with blaming("position.text", PositionError):
            position = game.position(message.text)
    for index, move in enumerate(message.moves):
        with blaming(f"position.moves[{index}]"):
            position = position.play(move)
    return position


def read_answer(message: pb.Evaluation) -> Answer:
    return Answer(**_answer_fields(message))


def read_analysis(message: pb.AnalyzeResponse) -> Analysis:
    moves = [
        MoveValue(move=read_move(each.move), **_value_fields(each.value)) for each in message.moves
    ]
    return Analysis(moves=moves, **_answer_fields(message.evaluation))


@contextmanager
def blaming(field: str, kind: type[InputError] = InputError) -> Iterator[None]:
    """Put the name of a request's field before the message of an error of this kind."""
    try:
        yield
    except kind as error:
        raise type(error)(f"{field}: {error}") from None


def _decoded(numbers: dict[Key, Any], number: int, mend: str = "upgrade smallboard") -> Key:
    for key, known in numbers.items():
        if known == number:
            return key
    raise InputError(f"{f'unknown value {number}' if number else 'not set'}: {mend}")


def _value_message(value: Value) -> pb.Value:
    return pb.Value(
        lower=value.lower,
        upper=value.upper,
        score=value.score,
        estimate=value.estimate,
        outcome=_OUTCOMES[value.outcome],
    )


def _value_fields(message: pb.Value) -> dict[str, Any]:
    return {
        "lower": message.lower,
        "upper": message.upper,
        "outcome": _decoded(_OUTCOMES, message.outcome),
        "estimate": message.estimate if message.HasField("estimate") else None,
    }


def _answer_fields(message: pb.Evaluation) -> dict[str, Any]:
    return _value_fields(message.value) | {
        "position": read_position(message.position),
        "best_move": read_move(message.best_move) if message.HasField("best_move") else None,
        "line": [read_move(move) for move in message.line],
        "timed_out": message.timed_out,
        "source": _decoded(_SOURCES, message.source),
        "nodes": message.nodes,
        "seconds": message.seconds,
    }
