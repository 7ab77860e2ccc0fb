"""The order of `analyze`'s list, and its lines."""

from dataclasses import replace

import click
import pytest

from smallboard import Wong
from smallboard.answer import outcome_of
from smallboard.cli.text.analysis import analysis_text
from support import play_out, searching_solver


def shown(analysis, komi=0):
    return click.unstyle(analysis_text(analysis, komi, every_move=False))


@pytest.mark.parametrize(("komi", "order"), [(0, ["c1", "b1"]), (6, ["b1", "c1"])])
def test_the_list_goes_by_estimate_until_the_outcome_is_proven(komi, order):
    def bounded(value, upper, estimate, **more):
        outcome = outcome_of(-9, upper, komi)
        return replace(value, lower=-9, upper=upper, estimate=estimate, outcome=outcome, **more)

    analysis = searching_solver().analyze(Wong().position("3x3").play("a1"), line=False)
    values = {str(value.move): value for value in analysis.moves}
    moves = [bounded(values["b1"], 5, 4.4), bounded(values["c1"], 9, 1.2)]
    text = shown(bounded(analysis, 5, 1.2, moves=moves, best_move=moves[0].move), komi)
    assert [row.split()[-1] for row in text.splitlines()[-2:]] == order
    assert f"Best move so far: {order[0]}" in text


def test_each_move_is_listed_with_its_line():
    position = play_out(Wong().position("3x3"), ["b2", "a1"])
    analysis = searching_solver().analyze(position, lines=True)
    analysis.moves[-1] = replace(analysis.moves[-1], line=[])
    rows = shown(analysis).split("Best play after it\n")[1].splitlines()
    for row, value in zip(rows, analysis.moves, strict=True):
        assert int(row.split()[0]) == value.score
        assert row.split()[-1 - len(value.line) :] == list(map(str, [value.move, *value.line]))
