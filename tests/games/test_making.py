"""However a position is made, it is checked, and has the rules that its game's name stands for."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from smallboard import (
    Cell,
    Game,
    Ganymede,
    InputError,
    Move,
    Position,
    PositionError,
    Side,
    Solver,
    Wong,
)
from support import searching_solver

START = Wong().position("x../.o./... x")


def remade(position, kind=Position, **changes):
    parts = {name: getattr(position, name) for name in Position.__slots__}
    return kind(**parts | changes)


@pytest.mark.parametrize("make", [replace, remade])
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"black": {Cell(3, 0)}}, "no cell of the 3x3 board"),
        ({"black": {Cell(-1, 0)}}, "no cell of the 3x3 board"),
        ({"black": {"a1"}}, "'a1' is no cell"),
        ({"black": 5}, "stones are a set of cells"),
        ({"black": {Cell(1, 1)}}, "b2 holds both"),
        ({"to_move": Side.WHITE}, "placement cannot lead to"),
        ({"to_move": None}, "the side to move is black"),
        ({"passes": 1}, "takes no 'pass'"),
        ({"game": Ganymede(), "passes": 3}, "passes is 0, 1 or 2"),
        ({"game": Ganymede(), "black": {Cell(0, 1)}}, "may not touch"),
        ({"game": Wong(drops=5)}, "at most half the cells"),
        ({"game": "wong"}, "expected a game"),
        ({"size": (10, 3)}, "not supported"),
        ({"size": "3x3"}, "a width and a height"),
    ],
)
def test_unsound_parts_are_refused(make, changes, cause):
    with pytest.raises(InputError, match=cause):
        make(START, **changes)


def test_sound_parts_of_other_types_give_the_same_position():
    made = Position(Wong(), (3, 3), {(np.int64(0), 2)}, [Cell(1, 1)], "black", np.int8(0))
    assert (made, hash(made), repr(made)) == (START, hash(START), repr(START))
    assert made.to_move is Side.BLACK


def test_numpy_integers_do_not_reach_the_board():
    cell, start = Cell(np.int8(8), np.int8(8)), Ganymede().position("9x9")
    for position in (start.play(Move(cell)), replace(start, black={cell})):
        assert [type(number) for stone in position.black for number in stone] == [int, int]


@pytest.mark.parametrize("game", [Wong, Ganymede])
@pytest.mark.parametrize("rule", ["score", "counted", "moves", "after", "is_over", "options"])
def test_a_subclass_that_changes_a_rule_is_refused(game, rule):
    changed = type("Changed", (game,), {rule: lambda *_: 0})
    for kind in (changed, type("Grandchild", (changed,), {})):
        with pytest.raises(PositionError, match=f"changes {rule}, but would be solved by"):
            kind().position("3x3")
        with pytest.raises(PositionError, match=f"changes {rule}"):
            replace(START, game=kind())


def test_no_other_game_may_take_a_known_name():
    rules = {name: getattr(Ganymede, name) for name in Game.__abstractmethods__}
    for bases, body in [((Ganymede,), {}), ((Game,), rules)]:
        with pytest.raises(PositionError, match="would be solved by the rules of Wong"):
            type("Other", bases, body | {"name": "wong"})().position("3x3")


def test_a_position_that_scores_itself_is_refused():
    with pytest.raises(PositionError, match="changes final_score"):
        remade(START, type("Misere", (Position,), {"final_score": 0}))


def test_a_game_with_its_own_name_is_played_by_its_own_rules_and_not_solved():
    class Misere(Wong):
        name = "misere"

        def score(self, position):
            return -super().score(position)

    end = Misere().position("xxx/xxx/xoo x")
    assert end.final_score == -5
    for ask in (Solver().solve, Solver().analyze, Solver().tables[0].lookup):
        with pytest.raises(PositionError, match="no engine for the game 'misere'"):
            ask(end)


@pytest.mark.parametrize("drops", [None, 2])
def test_a_subclass_that_keeps_the_rules_is_solved(drops):
    @dataclass(frozen=True)
    class Mine(Wong):
        def start(self):
            return self.position("3x3")

    assert searching_solver().solve(Mine(drops).start()).score == 3


def test_an_array_gives_back_its_position(late):
    for position in late:
        game, board, passes = position.game, position.board, position.passes
        assert game.position(board, to_move=position.to_move.value, passes=passes) == position
        sign = np.int8(position.to_move.sign)
        assert game.position(board.astype(float).tolist(), to_move=sign, passes=passes) == position


@pytest.mark.parametrize(
    ("board", "arguments", "cause"),
    [
        ([[1, 0], [0, 0]], {}, "could be either: give to_move"),
        ([[1, 0], [0, 2]], {"to_move": 1}, "b1 holds 2"),
        ([[1, 0], [0, 0.5]], {"to_move": 1}, "b1 holds 0.5"),
        (np.eye(2, dtype=bool), {"to_move": 1}, "holds False"),
        ([[1, 0], [0]], {"to_move": 1}, "differ in length"),
        (np.zeros((4, 3, 3)), {}, r"shape \(4, 3, 3\)"),
        (np.zeros((10, 3)), {}, "3x10 board is not supported"),
        ([[1, -1], [0, 0]], {"to_move": 1}, "may not touch"),
        ([[1, 0], [0, 0]], {"to_move": 0}, "the side to move is black"),
        ([[1, 0], [0, 0]], {"to_move": 1, "passes": 3}, "passes is 0, 1 or 2"),
        ("x./.. o", {"to_move": "black"}, "both Black and White"),
    ],
)
def test_an_unsound_array_is_refused(board, arguments, cause):
    with pytest.raises(PositionError, match=cause):
        Ganymede().position(board, **arguments)
