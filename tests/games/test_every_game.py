"""What the engine and the command line assume of any game. A new one is covered by being listed."""

import random
from dataclasses import replace

import pytest

from smallboard.cli.commands.solve import solve
from smallboard.games import GAMES
from smallboard.games.grid import Cell, Size
from smallboard.games.position import unchecked_position
from support import assert_sound, children, images, minimax, random_game, searching_solver

pytestmark = pytest.mark.parametrize("name", GAMES)


def played_positions(name, sizes):
    rng = random.Random(name)
    return [each for size in sizes for each in random_game(GAMES[name]().position(size), rng)]


def swapped(position):
    """Unchecked, as a game may refuse a position in which White began."""
    game, size, side = position.game, position.size, position.to_move.opponent
    return unchecked_position(game, size, position.white, position.black, side, position.passes)


def transposed(position):
    black, white = (
        frozenset(Cell(row, column) for column, row in stones)
        for stones in (position.black, position.white)
    )
    return replace(position, size=Size(*reversed(position.size)), black=black, white=white)


def test_the_rules_are_the_same_with_columns_and_rows_exchanged(name):
    for position in played_positions(name, ["4x3", "2x5"]):
        image = transposed(position)
        assert set(children(image)) == set(map(transposed, children(position))), position
        assert image.final_score == position.final_score


def test_the_rules_are_the_same_in_every_image(name):
    for position in played_positions(name, ["4x4", "4x3", "2x5"]):
        turned_children = [images(child) for child in children(position)]
        for turn, image in enumerate(images(position)):
            assert set(children(image)) == {each[turn] for each in turned_children}, position
            assert image.final_score == position.final_score


def test_the_rules_are_the_same_for_both_colours(name):
    for position in played_positions(name, ["4x4", "4x3", "2x5"]):
        assert set(children(swapped(position))) == set(map(swapped, children(position))), position
        if position.is_over:
            assert swapped(position).final_score == -position.final_score


def test_every_move_but_a_pass_adds_a_stone_and_scores_fit_the_board(name):
    for position in played_positions(name, ["4x4", "4x3", "2x5"]):
        for move, child in zip(position.moves(), children(position), strict=True):
            filled = len(position.empty_cells()) - len(child.empty_cells())
            assert filled == (move.place is not None), (position, move)
            assert abs(child.final_score or 0) <= position.size.area


def test_scores_agree_with_minimax(name):
    solver = searching_solver()
    for position in played_positions(name, ["2x2", "3x2", "2x4"]):
        answer = solver.solve(position)
        assert answer.score == minimax(position), position
        assert_sound(answer, answer.score)


def test_every_rule_option_has_a_flag(name):
    assert set(GAMES[name]().options) <= {parameter.name for parameter in solve.params}
