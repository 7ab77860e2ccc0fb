"""The JSON form of a review. Programs rely on these names."""

from smallboard import Review, ReviewedMove
from smallboard.cli.text.records import komi_record, position_record, value_record


def review_record(review: Review, komi: float) -> dict[str, object]:
    end = review.end
    return {
        **position_record(review.moves[0].position),
        **komi_record(komi or None),
        "moves": [_move_record(move) for move in review.moves],
        "end": {
            "position": str(end.position),
            "is_over": end.position.is_over,
            **value_record(end),
        },
        "losing_move": review.losing_move and review.losing_move.number,
        "losing_move_proven": review.losing_move_proven,
        "biggest_mistake": review.biggest_mistake and review.biggest_mistake.number,
    }


def _move_record(move: ReviewedMove) -> dict[str, object]:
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
