"""Games and reviews keep the caller's limits, and otherwise what the tables claim."""

import pytest

from smallboard import Opponent, OptionError, Wong, review_game
from support import searching_solver

START = Wong().position("5x5")  # its score is +1


class Listener:
    """A solver that notes the limits that it is given."""

    def __init__(self):
        self.heard = []

    def solve(self, position, **options):
        self.heard.append({k: v for k, v in options.items() if "limit" in k and v is not None})
        return searching_solver().solve(position, time_limit=0)


@pytest.mark.parametrize(
    ("given", "for_a_move", "for_a_review"),
    [
        ({}, {"soft_time_limit": 1}, {"time_limit": 1}),
        ({"time_limit": None}, {}, {}),
        ({"time_limit": 2}, {"time_limit": 2}, {"time_limit": 2}),
        ({"node_limit": 5}, {"node_limit": 5}, {"node_limit": 5}),
    ],
    ids=str,
)
def test_the_usual_time_is_only_for_a_caller_with_no_limit(given, for_a_move, for_a_review):
    solver = Listener()
    Opponent(solver=solver, **given).choose(START)
    review_game(START, "c3", solver=solver, **given)
    assert solver.heard == [for_a_move, for_a_review, for_a_review]


def test_a_bad_node_limit_is_refused_before_any_search():
    with pytest.raises(OptionError, match="node limit"):
        Opponent(2, node_limit=-1)


def test_a_review_credits_an_unproven_move_with_nothing(vouch):
    vouch(START, 1, 25)
    advised = searching_solver().solve(START, node_limit=0).best_move
    (move,) = review_game(START, [advised], solver=searching_solver(), node_limit=0).moves
    assert move.after.lower < move.before.lower == 1
    vouch(START.play("a1"), -25, -1)
    review = review_game(START, "a1", solver=searching_solver(), node_limit=0)
    assert (review.moves[0].cost_lower, review.losing_move_proven) == (0, False)
