"""Reads the replies of solver.proto back into the library's values, for the client."""

from typing import Any

from smallboard import (
    Analysis,
    Answer,
    MoveValue,
    Position,
    Review,
    ReviewedMove,
    TableInfo,
    Value,
)
from smallboard.games.notation import read_move
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.wire.messages import OUTCOMES, SIDES, SOURCES, decoded, read_position


def read_answer(message: pb.Evaluation, position: Position) -> Answer:
    """`position` is the one that was asked about, which saves reading it back."""
    return Answer(**_answer_fields(message, position))


def read_analysis(message: pb.AnalyzeResponse, position: Position) -> Analysis:
    moves = [
        MoveValue(
            move=read_move(each.move),
            line=list(map(read_move, each.line)),
            **_value_fields(each.value),
        )
        for each in message.moves
    ]
    return Analysis(moves=moves, **_answer_fields(message.evaluation, position))


def read_review(message: pb.ReviewResponse) -> Review:
    moves = list(map(_read_reviewed_move, message.moves))
    numbered = {move.number: move for move in moves}
    return Review(
        moves=moves,
        end=read_answer(message.end, read_position(message.end.position)),
        losing_move=numbered.get(message.losing_move),
        losing_move_proven=message.losing_move_proven,
        biggest_mistake=numbered.get(message.biggest_mistake),
    )


def read_table(message: pb.Table) -> TableInfo:
    start = read_position(message.start)
    return TableInfo(
        name=message.name,
        game=start.game,
        size=start.size,
        plies=message.plies if message.HasField("plies") else None,
        strategy=decoded(SIDES, message.strategy) if message.strategy else None,
        costliest=message.costliest,
        moves=tuple(message.moves),
        positions=message.positions,
        checksum=message.checksum,
        made_by=message.made_by,
        command=message.command,
    )


def _read_reviewed_move(message: pb.ReviewedMove) -> ReviewedMove:
    return ReviewedMove(
        number=message.number,
        position=read_position(message.position),
        move=read_move(message.move),
        before=Value(**_value_fields(message.before)),
        after=Value(**_value_fields(message.after)),
        better_move=read_move(message.better_move) if message.HasField("better_move") else None,
        cost_lower=message.cost_lower,
        cost_upper=message.cost_upper,
        cost_estimate=message.cost_estimate if message.HasField("cost_estimate") else None,
    )


def _value_fields(message: pb.Value) -> dict[str, Any]:
    return {
        "lower": message.lower,
        "upper": message.upper,
        "outcome": decoded(OUTCOMES, message.outcome),
        "estimate": message.estimate if message.HasField("estimate") else None,
    }


def _answer_fields(message: pb.Evaluation, position: Position) -> dict[str, Any]:
    return _value_fields(message.value) | {
        "position": position,
        "best_move": read_move(message.best_move) if message.HasField("best_move") else None,
        "secured": message.secured if message.HasField("secured") else None,
        "line": [read_move(move) for move in message.line],
        "timed_out": message.timed_out,
        "source": decoded(SOURCES, message.source),
        "nodes": message.nodes,
        "seconds": message.seconds,
    }
