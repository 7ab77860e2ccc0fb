"""Words what the library says as the replies of solver.proto, for the server."""

from smallboard import Analysis, Answer, Move, Review, ReviewedMove, Side, TableInfo, Value
from smallboard.games.record import Record
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.wire.messages import OUTCOMES, SIDES, SOURCES, position_message


def evaluation_message(answer: Answer) -> pb.Evaluation:
    return pb.Evaluation(
        position=position_message(answer.position),
        to_move=SIDES[answer.position.to_move],
        is_over=answer.best_move is None,
        value=_value_message(answer),
        best_move=None if answer.best_move is None else str(answer.best_move),
        secured=answer.secured,
        line=map(str, answer.line),
        timed_out=answer.timed_out,
        source=SOURCES[answer.source],
        nodes=answer.nodes,
        seconds=answer.seconds,
    )


def analysis_message(analysis: Analysis) -> pb.AnalyzeResponse:
    return pb.AnalyzeResponse(
        evaluation=evaluation_message(analysis),
        moves=(
            pb.MoveValue(
                move=str(value.move), value=_value_message(value), line=map(str, value.line)
            )
            for value in analysis.moves
        ),
    )


def best_move_message(answer: Answer, move: Move | None) -> pb.BestMoveResponse:
    position = answer.position
    after = position if move is None else position.play(move)
    secured = _secured_by(answer, move)
    return pb.BestMoveResponse(
        move=None if move is None else str(move),
        proven=move is None or _is_proven_best(answer, secured),
        secured=secured,
        value=_value_message(answer),
        next_position=position_message(after),
        is_over=after.is_over,
    )


def review_message(review: Review, positions_left: int) -> pb.ReviewResponse:
    losing, biggest = review.losing_move, review.biggest_mistake
    return pb.ReviewResponse(
        moves=map(_reviewed_move_message, review.moves),
        end=evaluation_message(review.end),
        losing_move=losing.number if losing else None,
        losing_move_proven=review.losing_move_proven,
        biggest_mistake=biggest.number if biggest else None,
        positions_left=positions_left,
    )


def moves_message(record: Record) -> pb.ListMovesResponse:
    position = record.positions[-1]

    def points(side: Side) -> list[str]:
        cells = position.game.counted(position, side) if position.is_over else ()
        return sorted(map(str, cells))

    return pb.ListMovesResponse(
        position=position_message(position),
        to_move=SIDES[position.to_move],
        is_over=position.is_over,
        moves=map(str, position.moves()),
        recorded=map(str, record.moves),
        komi=record.komi,
        black_points=points(Side.BLACK),
        white_points=points(Side.WHITE),
    )


def table_message(info: TableInfo) -> pb.Table:
    return pb.Table(
        name=info.name,
        start=position_message(info.game.position(str(info.size))),
        size=str(info.size),
        plies=info.plies,
        strategy=None if info.strategy is None else SIDES[info.strategy],
        costliest=info.costliest,
        moves=info.moves,
        positions=info.positions,
        checksum=info.checksum,
        made_by=info.made_by,
        command=info.command,
    )


def _secured_by(answer: Answer, move: Move | None) -> int | None:
    if move == answer.best_move:
        return answer.secured
    is_black = answer.position.to_move is Side.BLACK
    values = answer.moves if isinstance(answer, Analysis) else []
    return next((v.lower if is_black else v.upper for v in values if v.move == move), None)


def _is_proven_best(answer: Answer, secured: int | None) -> bool:
    if answer.score is None:
        return len(answer.position.moves()) == 1
    return secured == answer.score


def _reviewed_move_message(move: ReviewedMove) -> pb.ReviewedMove:
    return pb.ReviewedMove(
        number=move.number,
        position=position_message(move.position),
        side=SIDES[move.position.to_move],
        move=str(move.move),
        before=_value_message(move.before),
        after=_value_message(move.after),
        better_move=None if move.better_move is None else str(move.better_move),
        cost_lower=move.cost_lower,
        cost_upper=move.cost_upper,
        cost=move.cost,
        cost_estimate=move.cost_estimate,
    )


def _value_message(value: Value) -> pb.Value:
    return pb.Value(
        lower=value.lower,
        upper=value.upper,
        score=value.score,
        estimate=value.estimate,
        outcome=OUTCOMES[value.outcome],
    )
