"""The text never claims more than the bounds prove."""

import click
import pytest

from smallboard import Analysis, Ganymede, MoveValue, Source
from smallboard.answer import outcome_of
from smallboard.cli.text.analysis import MOST_ROWS, analysis_text
from smallboard.games.notation import read_move


def value(lower, upper, komi):
    estimate = None if lower == upper else (lower + upper) / 2
    outcome = outcome_of(lower, upper, komi)
    return {"lower": lower, "upper": upper, "outcome": outcome, "estimate": estimate}


def shown(
    lower, upper, *, komi=0.0, moves=(), position=".../.../x.. x", source=Source.SEARCH, nodes=1234
):
    analysis = Analysis(
        **value(lower, upper, komi),
        position=Ganymede().position(position),
        best_move=read_move("pass"),
        line=[],
        timed_out=lower != upper,
        source=source,
        nodes=nodes,
        seconds=0.5,
        moves=[MoveValue(move=read_move(move), **value(*pair, komi)) for move, *pair in moves],
    )
    return click.unstyle(analysis_text(analysis, komi, every_move=False)).splitlines()


@pytest.mark.parametrize(
    ("lower", "upper", "komi", "verdict"),
    [
        (1, 1, 0, "Black wins by 1."),
        (-4, -4, 0, "White wins by 4."),
        (0, 0, 0, "The game is a draw."),
        (2, 7, 0, "Black wins by at least 2."),
        (-7, -2, 0, "White wins by at least 2."),
        (0, 3, 0, "The outcome is not proven."),
        (0, 0, 0.5, "White wins by 0.5, after a komi of 0.5."),
        (3, 3, 3, "The game is a draw, after a komi of 3."),
        (-1, 5, -2.5, "Black wins by at least 1.5, after a komi of -2.5."),
    ],
)
def test_the_verdict(lower, upper, komi, verdict):
    assert verdict in shown(lower, upper, komi=komi)


def test_bounds_and_a_guess_are_not_called_a_score():
    assert shown(-2, 5)[-4:] == [
        "Proven bounds: -2 to +5 (Black minus White)",
        "Estimate: +1.5 (a guess, not proven)",
        "Best move so far: pass",
        "Stopped early, after 1,234 nodes in 0.50 s.",
    ]


@pytest.mark.parametrize(
    ("side", "one", "other", "label"),
    [
        ("x", (2, 2), (-1, -1), "+2"),
        ("o", (2, 2), (-1, -1), "-1"),
        ("x", (2, 2), (-9, 1), "+2"),
        ("x", (2, 2), (-9, 9), ">=+2"),
        ("o", (-2, -2), (-9, 9), "<=-2"),
        ("x", (-2, -2), (-9, 9), "~+0.0"),
        ("o", (2, 2), (-9, 8), "~-0.5"),
        ("x", (-2, -2), (-9, 1), "~-2.0"),
        ("x", (-5, -3), (-9, -1), "<=-1"),
    ],
)
def test_a_cell_shows_what_is_proven_of_its_best_slide(side, one, other, label):
    moves = [("c1,a1-a2", *one), ("c1,a1-a3", *other)]
    lines = shown(-9, 9, moves=moves, position=f".../.../{side}.. {side}")
    assert lines[4].split() == ["1", side, ".", label]
    assert ("~ is only an estimate" in lines[6]) == label.startswith("~")
    assert str(Ganymede().position("\n".join(lines))) == f".../.../{side}.. {side}"


@pytest.mark.parametrize(
    ("nodes", "cost"),
    [
        (0, "From a table, in 0.50 s."),
        (1234, "From a table; finding the moves took 1,234 nodes in 0.50 s."),
    ],
)
def test_a_table_is_not_blamed_for_the_search_for_a_line(nodes, cost):
    assert shown(2, 2, source=Source.TABLE, nodes=nodes)[-1] == cost


def test_too_many_different_values_are_cut():
    lines = shown(9, 9, moves=[("pass", score, score) for score in range(9, -10, -1)])
    assert sum(line.endswith("pass") for line in lines[-MOST_ROWS - 2 :]) == MOST_ROWS
    assert lines[-1] == "The list is cut short; --all shows all 19 moves."
