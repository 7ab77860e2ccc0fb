"""The JSON form of positions, answers and reviews. Programs rely on these names."""

import json

from smallboard import Analysis, Answer, MoveValue, Position, Review, ReviewedMove, Value


def position_record(position: Position) -> dict[str, object]:
    return {"game": position.game.name, **position.game.options, "position": str(position)}


def komi_record(komi: float | None) -> dict[str, object]:
    return {} if komi is None else {"komi": komi}


def value_record(value: Value) -> dict[str, object]:
    return {
        "lower": value.lower,
        "upper": value.upper,
        "score": value.score,
        "outcome": value.outcome,
        "estimate": value.estimate,
    }


def move_record(value: MoveValue, lines: bool) -> dict[str, object]:
    record = {"move": str(value.move), **value_record(value)}
    return {**record, "line": [str(move) for move in value.line]} if lines else record


def answer_record(
    answer: Answer, lines: bool = False, komi: float | None = None
) -> dict[str, object]:
    record = {
        **position_record(answer.position),
        **komi_record(komi),
        **value_record(answer),
        "best_move": None if answer.best_move is None else str(answer.best_move),
        "secured": answer.secured,
        "line": [str(move) for move in answer.line],
        "timed_out": answer.timed_out,
        "source": answer.source,
        "nodes": answer.nodes,
        "seconds": round(answer.seconds, 6),
    }
    if answer.certified:
        record |= {"certified": True, "resumed": answer.resumed}
    if isinstance(answer, Analysis):
        record["moves"] = [move_record(value, lines) for value in answer.moves]
    return record


def answer_json(answer: Answer, komi: float, lines: bool = False) -> str:
    return json.dumps(answer_record(answer, lines, komi or None))


def review_record(review: Review, komi: float) -> dict[str, object]:
    end = review.end
    return {
        **position_record(review.moves[0].position),
        **komi_record(komi or None),
        "moves": [_reviewed_move_record(move) for move in review.moves],
        "end": {
            "position": str(end.position),
            "is_over": end.position.is_over,
            **value_record(end),
        },
        "losing_move": review.losing_move and review.losing_move.number,
        "losing_move_proven": review.losing_move_proven,
        "biggest_mistake": review.biggest_mistake and review.biggest_mistake.number,
    }


def _reviewed_move_record(move: ReviewedMove) -> dict[str, object]:
    return {
        "number": move.number,
        "side": move.position.to_move,
        "position": str(move.position),
        "move": str(move.move),
        "before": value_record(move.before),
        "after": value_record(move.after),
        "cost": move.cost,
        "cost_lower": move.cost_lower,
        "cost_upper": move.cost_upper,
        "cost_estimate": move.cost_estimate,
        "better_move": None if move.better_move is None else str(move.better_move),
    }
