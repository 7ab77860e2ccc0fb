import random

import pytest

from smallboard import Ganymede, MoveError, Opponent, OptionError, PositionError, Side, Wong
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
