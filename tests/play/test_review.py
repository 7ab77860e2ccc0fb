import random
import threading
from dataclasses import replace
from itertools import accumulate, pairwise

import pytest

from smallboard import Ganymede, MoveError, Position, PositionError, Wong, review_game
from smallboard.answer import outcome_of
from smallboard.play.review import Reviewer
from support import minimax, searching_solver

STARTS = [Wong().position("3x3"), Wong(3).position("4x2"), Ganymede().position("3x3")]


def random_moves(position, rng):
    """Of a game that is finished two times in three."""
    moves = []
    while legal := position.moves():
        moves.append(rng.choice(legal))
        position = position.play(moves[-1])
    return moves if rng.random() < 2 / 3 else moves[: rng.randint(1, len(moves))]


def true_cost(position, move):
    return position.to_move.sign * (minimax(position) - minimax(position.play(move)))


def true_losing_move(start, moves, komi):
    positions = list(accumulate(moves, Position.play, initial=start))
    leads = [minimax(position) - komi for position in positions]
    open_games = [number for number, lead in enumerate(leads, start=1) if lead * leads[-1] <= 0]
    return open_games[-1] if open_games and leads[-1] else None


def likely(exact, estimate):
    return exact if estimate is None else estimate


def assert_adds_up(review):
    assert all(first.after == second.before for first, second in pairwise(review.moves))
    assert vars(review.moves[-1].after).items() <= vars(review.end).items()
    costs = [likely(each.cost, each.cost_estimate) for each in review.moves]
    for each, cost in zip(review.moves, costs, strict=True):
        before, after = (likely(v.score, v.estimate) for v in (each.before, each.after))
        assert each.position.to_move.sign * (before - after) == pytest.approx(cost)
        assert each.cost_lower <= cost <= each.cost_upper
    costliest = review.moves[costs.index(max(costs))]
    assert review.biggest_mistake == (costliest if max(costs) else None)


class VagueSolver:
    """Gives sound bounds that are often loose, and estimates that may be anywhere between them."""

    def __init__(self, rng):
        self.rng, self.solver = rng, searching_solver()

    def solve(self, position, **options):
        answer = self.solver.solve(position, **{**options, "time_limit": None})
        if position.is_over or self.rng.random() < 0.4:
            return answer
        sign, move = position.to_move.sign, self.rng.choice(position.moves())
        secured = minimax(position.play(move)) - sign * self.rng.randint(0, 1)
        vouched = self.rng.choice([secured, secured, answer.score])
        lower, upper = sorted((vouched, answer.score + sign * self.rng.randint(0, 2)))
        return replace(
            answer,
            lower=lower,
            upper=upper,
            outcome=outcome_of(lower, upper, options["komi"]),
            estimate=None if lower == upper else round(self.rng.uniform(lower, upper), 1),
            best_move=move,
            secured=secured,
        )


@pytest.mark.parametrize("start", STARTS, ids=repr)
def test_without_a_limit_everything_is_proven(start):
    rng, solver = random.Random(1), searching_solver()
    for komi in (0, 0.5, -1, 2) * 5:
        moves = random_moves(start, rng)
        review = review_game(start, moves, solver=solver, time_limit=None, komi=komi)
        assert [each.move for each in review.moves] == moves
        for each in review.moves:
            assert (each.cost, each.cost_estimate) == (true_cost(each.position, each.move), None)
            assert (each.better_move is None) == (each.cost == 0)
            assert true_cost(each.position, each.better_move or each.move) == 0
        assert_adds_up(review)
        expected = true_losing_move(start, moves, komi)
        assert (review.losing_move and review.losing_move.number) == expected
        assert review.losing_move_proven == (expected is not None)


@pytest.mark.parametrize("start", STARTS, ids=repr)
def test_loose_bounds_and_wild_estimates_never_yield_a_false_proof(start):
    rng = random.Random(2)
    solver, kinds_of_blame = VagueSolver(rng), set()
    for komi in (0, 0.5, -1, 2) * 25:
        moves = random_moves(start, rng)
        review = review_game(start, moves, solver=solver, komi=komi)
        assert_adds_up(review)
        for each in review.moves:
            cost, after = true_cost(each.position, each.move), each.position.play(each.move)
            assert 0 <= each.cost_lower <= cost <= each.cost_upper
            assert (each.cost is None) != (each.cost_estimate is None)
            for value, position in ((each.before, each.position), (each.after, after)):
                assert value.lower <= minimax(position) <= value.upper
                assert value.estimate is None or value.lower <= value.estimate <= value.upper
            if each.cost_lower:
                assert true_cost(each.position, each.better_move) <= cost - each.cost_lower
        if review.losing_move_proven:
            assert review.losing_move.number == true_losing_move(start, moves, komi)
        if review.losing_move:
            assert likely(review.losing_move.cost, review.losing_move.cost_estimate) > 0
            kinds_of_blame.add(review.losing_move_proven)
    assert kinds_of_blame == {True, False}


def test_the_last_position_is_searched_first():
    seen = []
    review = review_game(Wong().position("3x3"), "b2 a1", on_position=seen.append)
    expected = [review.end.position, *(each.position for each in reversed(review.moves))]
    assert [answer.position for answer in seen] == expected


def test_there_is_a_whole_review_after_each_search():
    start, moves = Wong().position("4x3"), "a1 b2 d3 c2"
    reviewer, reviews = Reviewer(start, moves, searching_solver(), komi=0), []
    while reviewer.unsearched:
        reviews.append(reviewer.review())
        reviewer.search_next(None)
    assert [len(review.moves) for review in reviews] == [4] * 5
    for review in reviews:
        assert_adds_up(review)
    assert reviews[0].moves[0].cost is None
    whole = review_game(start, moves, solver=searching_solver(), time_limit=None)
    assert reviewer.review().moves == whole.moves


def test_a_position_that_a_glance_settles_needs_no_search():
    reviewer = Reviewer(Ganymede().position("8x8"), "pass pass", searching_solver(), komi=0)
    reviewer.review()
    assert not reviewer.needs_search
    while reviewer.unsearched > 1:
        reviewer.search_next(0)
    assert reviewer.needs_search


def test_a_stopped_review_still_lists_every_move():
    stop = threading.Event()
    stop.set()
    start, solver = Wong().position("9x9"), searching_solver()
    review = review_game(start, "e5 a1 d4", solver=solver, time_limit=None, stop=stop)
    assert [each.cost for each in review.moves] == [None] * 3


def test_bad_input_is_named():
    with pytest.raises(MoveError, match="move 2: b2 is illegal"):
        review_game(Wong().position("3x3"), ["b2", "b2"])
    with pytest.raises(PositionError):
        review_game("3x3", "b2")
