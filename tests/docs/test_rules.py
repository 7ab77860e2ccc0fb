"""The examples of docs/reference/rules.md, and those in the tables of docs/reference/input.md."""

import re
from pathlib import Path

import pytest

from smallboard import Ganymede, PositionError, Wong
from smallboard.games.notation import read_move, read_moves

DOCS = Path(__file__).parents[2] / "docs/reference"
RULES, INPUT = ((DOCS / page).read_text("utf-8") for page in ("rules.md", "input.md"))
WONG_BOARD, GANYMEDE_BOARD = re.findall(r"```\n(.*?)```", RULES, re.DOTALL)


def moves(position):
    return {str(move) for move in position.moves()}


def examples(page, row):
    """The code in the last cell of the row that starts so."""
    return re.findall(r"`(.+?)`", re.search(rf"(?m)^\| {row}.*\| (.+) \|$", page)[1])


def test_the_board_of_wongs_game():
    assert moves(Wong(2).position(WONG_BOARD + "black")) == {"a2", "b1"}
    assert moves(Wong(2).position(WONG_BOARD + "white")) == {"c3", "d3"}


@pytest.mark.parametrize(
    ("slide", "added"), [("required", []), ("if-able", ["b1"]), ("optional", ["b1", "c1"])]
)
def test_the_board_of_ganymede(slide, added):
    assert moves(Ganymede(slide).position(GANYMEDE_BOARD + "black")) == {"c1,a1-b1", "pass", *added}


@pytest.mark.parametrize("row", ["position", "Ganymede position", "finished"])
def test_the_notation_is_what_is_written(row):
    (text,) = examples(RULES, row)
    position = Ganymede().position(text)
    assert (str(position), position.is_over) == (text, row == "finished")


def test_the_ways_to_write_a_size():
    assert {str(Wong().position(text).size) for text in examples(INPUT, "a size")} == {"5x5"}


@pytest.mark.parametrize(("row", "clean"), [("a black stone", "x"), ("a white stone", "o")])
def test_the_ways_to_write_a_stone(row, clean):
    read = {str(Ganymede().position(f"{mark}./.. {mark}")) for mark in examples(INPUT, row)}
    assert read == {f"{clean}./.. {clean}"}


def test_the_ways_to_write_moves():
    assert {str(read_move(text)) for text in examples(INPUT, "a move")} == {"c3", "pass"}
    assert {str(read_move(text)) for text in examples(INPUT, "a placement")} == {"c3,a1-a4"}
    for text in examples(INPUT, "a list, as"):
        assert list(map(str, read_moves(text))) == re.findall("[a-i][1-9]", text)


def test_what_is_said_to_be_refused():
    texts = re.findall(
        r"(?m)^\| `(.+?)` \|", INPUT.partition("These are refused")[2].split("##")[0]
    )
    assert texts
    for text in texts:
        with pytest.raises(PositionError):
            Ganymede().position(text.replace("` above `", "\n"))
