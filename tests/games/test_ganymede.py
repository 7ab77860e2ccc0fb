"""Each rule, ruling and refusal of Ganymede."""

import pytest

from smallboard import Ganymede, MoveError, OptionError, PositionError


def legal(text, slide="required"):
    return {str(move) for move in Ganymede(slide=slide).position(text).moves()}


def test_a_player_with_no_disk_only_places_and_not_beside_the_enemy():
    assert legal(".../.x./... o") == {"a1", "a3", "c1", "c3", "pass"}


def test_a_turn_places_one_disk_and_slides_another():
    after = Ganymede().position("...o/..../..../x... x").play("b1,a1-a4")
    assert str(after) == "x..o/..../..../.x.. o"


def test_a_disk_slides_like_a_queen():
    slides = {move for move in legal("..../..../.x../.... x") if move.startswith("d1,")}
    ends = ["a1", "a2", "a3", "b1", "b3", "b4", "c1", "c2", "c3", "d2", "d4"]
    assert slides == {f"d1,b2-{end}" for end in ends}


def test_the_new_disk_blocks_the_slide_so_only_one_of_two_like_moves_may_be_legal():
    moves = legal("..../..../..../x... x")
    assert {"a4,a1-a2", "a2,a1-a4"} & moves == {"a4,a1-a2"}
    assert {"a2,a1-b1", "b1,a1-a2"} <= moves


def test_a_slide_may_cross_a_cell_beside_the_enemy_but_not_end_there():
    assert {"d4,a1-a2", "d4,a1-a3"} & legal("..../..../.o../x... x") == {"d4,a1-a3"}


@pytest.mark.parametrize(
    ("slide", "alone"), [("required", set()), ("if-able", {"b1"}), ("optional", {"b1", "c1"})]
)
def test_the_slide_option_says_when_a_placement_alone_is_legal(slide, alone):
    # Placing on b1 shuts off every slide; placing on c1 leaves one.
    assert legal("ooo/.../x.. x", slide) == {"c1,a1-b1", "pass"} | alone


def test_passing_is_always_allowed_and_two_in_a_row_end_the_game():
    once = Ganymede().position("3x3").play("pass")
    assert (str(once), once.is_over) == (".../.../... o pass", False)
    assert not once.play("b2").play("pass").is_over
    twice = once.play("pass")
    assert (str(twice), twice.is_over, twice.moves()) == (".../.../... x pass pass", True, [])


@pytest.mark.parametrize(
    ("rows", "score"),
    [(".../...", 0), ("xx./x..", 3), ("x.x/.x.", 1), ("xx.o/..../x.oo/..oo", -2)],
)
def test_the_score_compares_the_largest_orthogonal_groups(rows, score):
    assert Ganymede().position(f"{rows} x pass pass").final_score == score


def test_opposite_colours_may_touch_only_diagonally():
    assert str(Ganymede().position("x./.o x")) == "x./.o x"
    with pytest.raises(PositionError, match="may not touch orthogonally, as a2 and b2 do"):
        Ganymede().position("xo/.. x")


def test_the_slide_rule_is_required_unless_another_is_named():
    assert Ganymede().options == {"slide": "required"}
    with pytest.raises(OptionError, match="required, if-able or optional, not 'never'"):
        Ganymede(slide="never")


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("a1,c1-c2", "a1 is taken"),
        ("c4,a1-a2", "c4 is orthogonally next to a white disk"),
        ("b2", "a slide must follow the placement, as in b2,a1-b1"),
        ("b2,b2-b3", "just placed may not be the one that slides"),
        ("b2,d4-c3", "there is no black disk on d4"),
        ("b2,a1-b3", "a1-b3 is not a queen's move"),
        ("b2,a1-a1", "a1-a1 is not a queen's move"),
        ("b2,a1-c3", "the disk on b2 blocks the slide"),
        ("b2,a1-d1", "the disk on c1 blocks the slide"),
        ("b2,c1-c4", "c4 is orthogonally next to a white disk"),
        ("b2,a1-a5", "a5 is off the 4x4 board"),
    ],
)
def test_an_illegal_move_is_refused_with_the_reason(move, reason):
    with pytest.raises(MoveError, match=f"^{move} is illegal: .*{reason}"):
        Ganymede().position("...o/..../..../x.x. x").play(move)


def test_a_placement_that_leaves_no_required_slide_is_refused():
    with pytest.raises(MoveError, match="this one leaves none"):
        Ganymede().position("ooo/.../x.. x").play("b1")
