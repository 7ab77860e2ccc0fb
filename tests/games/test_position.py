"""What holds of every position of every game."""

import dataclasses
import pickle
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smallboard import Cell, Ganymede, InputError, Move, MoveError, OptionError, Wong
from smallboard.games import game_named
from smallboard.games.ganymede import SLIDE_RULES
from smallboard.games.grid import cells, symmetries
from support import vector_rows

seeded = settings(derandomize=True, deadline=None, max_examples=50)


@st.composite
def positions(draw, longest_side=9):
    """A position reached by play, under any rules."""
    width, height = draw(st.tuples(*[st.integers(2, longest_side)] * 2))
    wong = st.builds(Wong, st.integers(1, width * height // 2))
    game = draw(wong | st.builds(Ganymede, st.sampled_from(SLIDE_RULES)))
    position = game.position(f"{width}x{height}")
    for _ in range(draw(st.integers(0, 14))):
        if moves := position.moves():
            position = position.play(moves[draw(st.integers(0, len(moves) - 1))])
    return position


def is_accepted(position, move):
    try:
        position.play(move)
    except MoveError:
        return False
    return True


@seeded
@given(positions(longest_side=3))
def test_play_accepts_exactly_the_moves_that_are_listed(position):
    board = cells(position.size)
    every_move = [Move(), *map(Move, board), *(Move(*three) for three in product(board, repeat=3))]
    accepted = [move for move in every_move if is_accepted(position, move)]
    assert sorted(map(str, accepted)) == sorted(map(str, position.moves()))


@seeded
@given(positions())
def test_text_repr_and_pickle_give_back_an_equal_position(position):
    for copy in (
        position.game.position(str(position)),
        eval(repr(position)),
        pickle.loads(pickle.dumps(position)),
    ):
        assert (copy, hash(copy)) == (position, hash(position))


@seeded
@given(positions(longest_side=4))
def test_a_game_has_a_score_exactly_when_it_has_no_moves(position):
    assert position.is_over == (position.moves() == []) == (position.final_score is not None)


@seeded
@given(positions(longest_side=5), st.data())
def test_the_rules_are_the_same_under_every_symmetry(position, data):
    image = data.draw(st.sampled_from(symmetries(position.size)))
    turned = dataclasses.replace(
        position,
        black=frozenset(map(image.get, position.black)),
        white=frozenset(map(image.get, position.white)),
    )
    assert set(turned.moves()) == {Move(*map(image.get, move)) for move in position.moves()}
    assert turned.final_score == position.final_score


def count_sequences(position, depth):
    if depth == 1:
        return len(position.moves())
    return sum(count_sequences(position.play(move), depth - 1) for move in position.moves())


def test_move_counts_agree_with_the_smaller_expected_values():
    rows = [(position, row) for position, row in vector_rows("perft") if int(row["count"]) < 10_000]
    assert len(rows) > 25
    for position, row in rows:
        assert count_sequences(position, int(row["depth"])) == int(row["count"]), position


def test_positions_are_equal_only_under_equal_rules():
    assert Wong().position("4x4") == Wong(drops=3).position("4x4")
    games = (Wong(), Wong(drops=2), Ganymede(), Ganymede(slide="optional"))
    assert len({game.position("4x4") for game in games}) == len(games)


def test_a_position_cannot_be_changed():
    position = Wong().position("3x3")
    position.play("b2")
    position.board[0, 0] = 1
    position.moves().clear()
    with pytest.raises(AttributeError):
        position.passes = 1
    assert (str(position), position.board.any(), len(position.moves())) == (".../.../... x", 0, 9)


def test_the_board_array_is_laid_out_as_drawn():
    board = Ganymede().position("..o/x.. x").board
    assert (board.tolist(), board.dtype.name) == ([[0, 0, -1], [1, 0, 0]], "int8")


def test_play_takes_a_move_or_its_notation():
    start = Wong().position("3x3")
    assert start.play(Move(Cell(1, 2))) == start.play("b3")


@pytest.mark.parametrize(
    "move",
    [
        None,
        7,
        Move(Cell(-1, 0)),
        Move(Cell(0, -1)),
        Move(Cell(1, 1), Cell(0, 0)),
        Move(Cell(1, 1), None, Cell(0, 0)),
        Move(None, Cell(0, 0), Cell(0, 1)),
    ],
)
def test_a_malformed_move_is_refused(move):
    with pytest.raises(MoveError):
        Ganymede(slide="optional").position(".../.../x.. x").play(move)


def test_bad_input_is_a_value_error():
    assert issubclass(InputError, ValueError)


def test_a_game_is_found_by_name_with_only_its_own_options():
    assert game_named("wong", drops=2, slide=None) == Wong(drops=2)
    with pytest.raises(OptionError, match="slide is not an option of Wong's Game"):
        game_named("wong", slide="optional")
    with pytest.raises(OptionError, match="unknown game 'go': choose wong or ganymede"):
        game_named("go")


def test_a_notebook_draws_each_stone():
    empty, played = (Wong().position(text)._repr_svg_() for text in ("3x3", "x../.o./... x"))
    assert played.count("<circle") - empty.count("<circle") == 2
