"""The rules chosen above the board, and the opponent's settings."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from smallboard import Ganymede, Opponent, Wong

START = Wong().position("4x4")


def test_drops_outlast_new_and_a_change_of_size(board, web):
    board.open(web, "position=4x4&moves=a1")
    board.shows(START.play("a1"))
    board.page.get_by_label("Drops").fill("1")
    board.button("New game").click()
    expect(board.page).to_have_url(f"{web.url}#game=wong&position=4x4&drops=1")
    board.page.get_by_label("Width").select_option("3")
    expect(board.page).to_have_url(f"{web.url}#game=wong&position=3x4&drops=1")


@pytest.mark.parametrize(
    ("drops", "cause"),
    [("99999999999", "drops must be a small whole number"), ("9", "at most half the cells")],
)
def test_bad_drops_are_explained_even_after_new(board, web, drops, cause):
    board.open(web, "position=4x4&moves=a1")
    board.shows(START.play("a1"))
    board.page.get_by_label("Drops").fill(drops)
    board.button("New game").click()
    expect(board.alert).to_contain_text(cause)
    board.shows(START.play("a1"))
    board.button("Dismiss").click()
    expect(board.page.get_by_label("Drops")).to_have_value("3")


def test_a_pasted_position_outlasts_a_change_of_rules(board, web):
    text = "x../.../..o x"
    board.open(web, f"position={quote(text)}")
    board.page.get_by_label("Drops").fill("3")
    board.page.keyboard.press("Enter")
    expect(board.page).to_have_url(re.compile("drops=3"))
    board.shows(Wong(3).position(text))
    board.page.get_by_text("Ganymede", exact=True).click()
    expect(board.page).to_have_url(re.compile("ganymede"))
    board.shows(Ganymede().position(text))


def test_rules_that_a_pasted_position_breaks_are_refused(board, web):
    board.open(web, "position=xo./.../...+x")
    board.page.get_by_text("Ganymede", exact=True).click()
    expect(board.alert).to_contain_text("Cannot open that position under those rules")
    board.shows(Wong().position("xo./.../... x"))
    expect(board.page.get_by_label("Wong")).to_be_checked()


@pytest.mark.parametrize(
    "opponent", [{"strength": 2, "seed": 7}, {"strength": 5, "slack": 6, "seed": 3}], ids=str
)
def test_the_solver_plays_as_set_and_a_reload_keeps_the_settings(board, web, opponent):
    board.open(web, "position=4x4")
    board.page.get_by_label("Show scores").uncheck()
    board.give_solver("White")
    board.page.get_by_label("Strength").select_option(str(opponent["strength"]))
    for name in opponent.keys() - {"strength"}:
        board.page.get_by_label(name).fill(str(opponent[name]))
        board.page.keyboard.press("Tab")
    board.page.reload()
    position = START
    for _ in range(2):
        board.shows(position)
        assert board.figures() == {}
        board.cell(move := position.moves()[0]).click()
        position = position.play(move)
        position = position.play(Opponent(**opponent, time_limit=None).choose(position))
    board.shows(position)
