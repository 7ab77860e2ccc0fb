"""Sizes, positions and moves as text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smallboard import Cell, Ganymede, InputError, Move, MoveError, PositionError, Side, Size, Wong
from smallboard.games.notation import read_move, read_moves, read_size


def test_a_size_is_width_by_height_and_stands_for_the_empty_board():
    assert read_size("6x5") == Size(width=6, height=5)
    assert str(Wong().position("3x2")) == ".../... x"


def test_rows_run_from_the_top_and_a1_is_bottom_left():
    position = Ganymede().position("..o/x.. o")
    assert position.black == {Cell(0, 0)}
    assert [str(cell) for cell in (*position.black, *position.white)] == ["a1", "c2"]
    assert position.to_move is Side.WHITE


@pytest.mark.parametrize(
    ("text", "passes"), [(".x/.. o", 0), (".x/.. x pass", 1), (".x/.. o pass pass", 2)]
)
def test_passes_are_a_suffix(text, passes):
    position = Ganymede().position(text)
    assert (position.passes, str(position)) == (passes, text)


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("pass", Move()),
        ("c3", Move(Cell(2, 2))),
        ("i9", Move(Cell(8, 8))),
        ("c3,a1-a4", Move(Cell(2, 2), Cell(0, 0), Cell(0, 3))),
    ],
)
def test_moves_read_and_write(text, move):
    assert (read_move(text), str(move)) == (move, text)


def test_a_list_of_moves_is_split_at_spaces():
    assert list(map(str, read_moves(" c3  c2,a1-a4\npass "))) == ["c3", "c2,a1-a4", "pass"]
    assert read_moves("") == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "cannot read the position"),
        ("five", "cannot read the position 'five'"),
        ("1x5", "1x5 board is not supported"),
        ("5x10", "5x10 board is not supported"),
        ("./. x", "1x2 board is not supported"),
        ("/".join([".."] * 10) + " x", "2x10 board is not supported"),
        (".../../... x", "row 1 from the top has 3 cells, row 2 has 2"),
        (".../.q./... x", "unknown mark 'q' on b2"),
        ("../.. z", "unknown side to move 'z'"),
        ("x./..", "side to move is missing"),
        ("../.. x resign", "cannot read 'resign' after the side"),
        ("../.. x pass pass pass", "only 'pass' or 'pass pass'"),
        (5, "a position is text"),
    ],
)
def test_an_unreadable_position_is_refused_with_its_cause(text, cause):
    with pytest.raises(PositionError, match=cause):
        Ganymede().position(text)


@pytest.mark.parametrize("text", ["", "c", "33", "c0", "c3,a1", "c3,a1-", "a1-a4", "c3,pass"])
def test_an_unreadable_move_is_refused(text):
    with pytest.raises(MoveError, match="cannot read the move"):
        read_move(text)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text() | st.text("xo./ 0159pas,-\n", max_size=60) | st.just("?" * 10_000))
def test_any_text_is_read_or_refused_in_one_short_line(text):
    for read in (Wong().position, Ganymede().position, read_move):
        try:
            result = read(text)
        except InputError as error:
            result = error
        else:
            assert read(str(result)) == result
        assert str(result).isprintable()
        assert len(str(result)) < 200
