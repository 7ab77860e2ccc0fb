import random
from dataclasses import replace

import pytest

from smallboard import Ganymede, MoveError, Opponent, OptionError, PositionError, Side, Wong
from smallboard.answer import outcome_of
from smallboard.play.opponent import moves_within
from support import margin, searching_solver


def game(start, black, white):
    moves = []
    while not start.is_over:
        moves.append((black if start.to_move is Side.BLACK else white).choose(start))
        start = start.play(moves[-1])
    return moves, start.final_score


@pytest.mark.parametrize("start", [Wong().position("6x6"), Ganymede().position("5x5")], ids=repr)
@pytest.mark.parametrize("weaker", [1, 2, 3])
def test_each_strength_outscores_the_one_below(start, weaker):
    lead = 0
    for seed in range(5):
        weak, strong = Opponent(weaker, seed=seed), Opponent(weaker + 1, seed=seed)
        lead += game(start, strong, weak)[1] - game(start, weak, strong)[1]
    assert lead > 0


def test_the_strongest_plays_perfectly_where_it_can(late):
    opponent = Opponent(solver=searching_solver(), time_limit=None)
    for position in random.Random(1).sample([each for each in late if not each.is_over], 60):
        assert -margin(position.play(opponent.choose(position))) == margin(position)


@pytest.mark.parametrize("strength", [1, 2, 3])
def test_a_seed_fixes_the_game(strength):
    def moves(seed):
        opponent = Opponent(strength, seed=seed)
        return game(Wong().position("5x5"), opponent, opponent)[0]

    assert moves(1) == moves(1) != moves(2)


@pytest.mark.parametrize("slack", [0, 2, 5])
@pytest.mark.parametrize(
    "position", [Wong().position("3x3").play("a1"), Ganymede().position("3x3")], ids=repr
)
def test_slack_draws_among_all_the_moves_that_cost_no_more(position, slack):
    solver = searching_solver()

    def drawn():
        opponents = (
            Opponent(slack=slack, seed=n, solver=solver, time_limit=None) for n in range(60)
        )
        return [opponent.choose(position) for opponent in opponents]

    costs = {move: margin(position) + margin(position.play(move)) for move in position.moves()}
    assert set(drawn()) == {move for move, cost in costs.items() if cost <= slack}
    assert drawn() == drawn()


@pytest.mark.parametrize(
    ("lower", "komi", "expected"), [(1, 0.5, ["a1"]), (1, 5.5, ["b1", "c1"]), (3, 2, ["b1", "c1"])]
)
def test_slack_goes_by_estimate_until_a_move_proves_the_outcome(lower, komi, expected):
    analysis = searching_solver().analyze(Wong().position("3x3"))
    known = {"a1": (1, 2.0), "b1": (-9, 4.4), "c1": (-9, 3.4)}
    moves = [
        replace(value, lower=known[name][0], upper=9, estimate=known[name][1])
        for value in analysis.moves
        if (name := str(value.move)) in known
    ]
    outcome = outcome_of(lower, 9, komi)
    analysis = replace(analysis, lower=lower, upper=9, secured=1, outcome=outcome, moves=moves)
    assert list(map(str, moves_within(analysis, 1))) == expected


@pytest.mark.parametrize(("strength", "slack"), [(5, -1), (5, 0.5), (5, "2"), (5, True), (4, 2)])
def test_a_bad_slack_is_refused(strength, slack):
    with pytest.raises(OptionError, match="slack"):
        Opponent(strength, slack=slack)


@pytest.mark.parametrize("strength", [0, 6, 2.0, True, "3"])
def test_a_bad_strength_is_refused(strength):
    with pytest.raises(OptionError, match="strength"):
        Opponent(strength)


def test_a_finished_game_has_no_move():
    with pytest.raises(MoveError, match="over"):
        Opponent().choose(Ganymede().position("3x3").play("pass").play("pass"))


def test_text_in_place_of_a_position_is_refused():
    with pytest.raises(PositionError, match="expected a position"):
        Opponent().choose("5x5")
