"""Each rule, ruling and refusal of Wong's Game."""

import pytest

from smallboard import MoveError, OptionError, PositionError, Side, Wong


def legal(text, drops=2):
    return {str(move) for move in Wong(drops=drops).position(text).moves()}


def test_drops_go_anywhere_and_alternate_one_at_a_time_from_black():
    position = Wong(drops=2).position("3x3")
    turns = []
    for move in ("a1", "c3", "c1", "a3"):
        turns.append((position.to_move, len(position.moves())))
        position = position.play(move)
    assert turns == [(Side.BLACK, 9), (Side.WHITE, 8), (Side.BLACK, 7), (Side.WHITE, 6)]
    assert set(map(str, position.moves())) == {"b1", "b2"}


def test_growth_needs_two_of_the_movers_stones_among_eight_neighbours():
    assert legal("..oo/..../.x../x... x") == {"a2", "b1"}
    assert legal("..oo/..../.x../x... o") == {"c3", "d3"}


def test_a_player_passes_only_when_stuck_while_the_other_can_move():
    assert legal("xo./xxx/oxx o") == {"pass"}
    assert legal("xo./xxx/oxx x") == {"c3"}
    assert str(Wong().position("xo./xxx/oxx o").play("pass")) == "xo./xxx/oxx x"


@pytest.mark.parametrize(
    ("text", "score"),
    [("xox/xxx/oxx o", 5), ("oxo/ooo/xoo x", -5), ("x..o/..../..../o..x x", 0)],
)
def test_the_game_ends_when_neither_can_move_and_stones_are_counted(text, score):
    position = Wong(drops=2).position(text)
    assert (position.is_over, position.moves(), position.final_score) == (True, [], score)


@pytest.mark.parametrize(("size", "drops"), [("2x2", 1), ("9x9", 8), ("7x4", 3), ("4x7", 3)])
def test_drops_default_to_the_shorter_side_less_one(size, drops):
    assert Wong().position(size).game == Wong(drops=drops)


def test_drops_may_be_up_to_half_the_cells():
    assert Wong(drops=4).position("3x3").game.options == {"drops": 4}
    with pytest.raises(OptionError, match="at most half the cells: 4 on 3x3"):
        Wong(drops=5).position("3x3")


@pytest.mark.parametrize("drops", [0, -1, 1.5, "2", True])
def test_drops_are_a_positive_whole_number(drops):
    with pytest.raises(OptionError, match="drops must be a whole number"):
        Wong(drops=drops)


@pytest.mark.parametrize(
    "text",
    [".../.../... o", "x../.../... x", "o../.../... x", "xo./.../... o", "xxx/.../o.. o"],
)
def test_a_position_that_placement_cannot_reach_is_refused(text):
    with pytest.raises(PositionError, match="placement cannot lead"):
        Wong(drops=2).position(text)


@pytest.mark.parametrize("text", ["xx./.../oo. o", "xx./.oo/ooo x", "xxx/xx./oo. x"])
def test_any_position_is_accepted_once_both_have_their_drops(text):
    assert str(Wong(drops=2).position(text)) == text


def test_a_pass_suffix_is_refused():
    with pytest.raises(PositionError, match="takes no 'pass' suffix"):
        Wong().position("xo./xxx/oxx x pass")


@pytest.mark.parametrize(
    ("text", "move", "reason"),
    [
        ("x../.../... o", "a3", "a3 is taken"),
        ("3x3", "d1", "d1 is off the 3x3 board"),
        ("3x3", "pass", "a player who can move must"),
        ("xx./.../oo. x", "c3", "needs two black stones"),
        ("xx./.../oo. x", "a2,b3-c3", "do not slide"),
        ("xox/xxx/oxx o", "pass", "the game is over"),
    ],
)
def test_an_illegal_move_is_refused_with_the_reason(text, move, reason):
    with pytest.raises(MoveError, match=f"^{move} is illegal: .*{reason}"):
        Wong().position(text).play(move)
