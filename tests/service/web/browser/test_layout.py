"""What is in view, and what stays where it is."""

import pytest
from playwright.sync_api import expect

from smallboard import Wong
from support import play_out

START = Wong().position("3x3")
MOVES = ["b2", "a2", "a1", "c2", "b1", "b3", "c1", "a3", "pass", "c3"]
LINK = f"position=3x3&moves={'+'.join(MOVES)}"
LAPTOP, TABLET, PHONE = (
    {"width": width, "height": height} for width, height in ((1366, 657), (1024, 768), (340, 640))
)

# For each starred cell, how far the star's lower edge is above the figure.
STAR_GAPS = """scores => scores.map((score) => {
    const { top, height } = getComputedStyle(score, "::before");
    const star = score.getBoundingClientRect().top + score.clientTop + parseFloat(top);
    return score.firstChild.getBoundingClientRect().top - star - parseFloat(height);
})"""


def reviewed(board, web, link):
    board.open(web, link)
    board.button("Review").click()
    expect(board.button("Close review")).to_be_visible()


@pytest.mark.parametrize("viewport", [LAPTOP, TABLET, PHONE], ids=lambda each: each["width"])
def test_the_graph_stays_put_and_clear_of_its_labels(new_board, web, viewport):
    board = new_board(viewport=viewport)
    reviewed(board, web, f"{LINK}&komi=0.5")
    board.give_solver("White")
    board.shows(play_out(START, MOVES))
    graph = board.page.locator("#graph")
    graph.scroll_into_view_if_needed()
    box, scrolled = graph.bounding_box(), board.page.evaluate("scrollY")
    for ply in (2, 5, 10):
        board.page.mouse.click(box["x"] + box["width"] * ply / 10 - 2, box["y"] + 5)
        board.shows(play_out(START, MOVES[:ply]))
        assert (graph.bounding_box(), board.page.evaluate("scrollY")) == (box, scrolled)
    top, bottom = (board.page.locator(f"#graph-{end}").bounding_box() for end in ("top", "bottom"))
    assert top["y"] + top["height"] <= box["y"] < box["y"] + box["height"] <= bottom["y"]


def test_a_laptop_has_the_verdict_the_rules_and_the_variation_in_view(new_board, web):
    board = new_board(viewport=LAPTOP)
    reviewed(board, web, f"{LINK}&ply=1")
    board.shows(START.play("b2"))
    board.cell("c3").click()
    board.shows(play_out(START, ["b2", "c3"]))
    for part in (board.verdict, board.variation, board.page.locator("#rules ol.wong")):
        expect(part).to_be_in_viewport(ratio=1)
    board.page.locator("#position").scroll_into_view_if_needed()
    for part in (board.verdict, board.cell("a3")):
        expect(part).to_be_in_viewport(ratio=1)


def test_a_phone_leads_to_the_rules_and_explains_the_opponent_without_a_hover(new_board, web):
    board = new_board(viewport=PHONE)
    board.open(web, "position=3x3")
    expect(board.button("How to play")).to_be_in_viewport()
    board.button("How to play").click()
    expect(board.page.get_by_text("the one with more stones wins")).to_be_in_viewport()
    for name in ("Strength", "Slack", "Seed"):
        hint = board.page.get_by_label(name).get_attribute("aria-describedby")
        expect(board.page.locator(f"#{hint}")).to_be_visible()


@pytest.mark.parametrize(
    ("link", "clicks"),
    [
        ("position=7x7", []),
        ("position=9x9", []),
        ("game=ganymede&position=6x6&moves=c3+a1", ["d4"]),
    ],
)
def test_on_a_phone_the_star_is_clear_of_the_figure(new_board, web, link, clicks):
    board = new_board(viewport=PHONE)
    board.open(web, link)
    for cell in clicks:
        board.cell(cell).click()
    stars = board.page.locator(".cell [data-best]")
    stars.first.wait_for()
    assert min(stars.evaluate_all(STAR_GAPS)) >= 0


def test_the_largest_board_fits_a_small_phone(new_board, web):
    board = new_board(viewport={"width": 340, "height": 640}, color_scheme="dark")
    board.open(web, "game=ganymede&position=9x9")
    expect(board.cell("i1").locator(".figure")).to_contain_text("?")
    assert board.page.evaluate("document.documentElement.scrollWidth") == 340
    assert board.cell("i1").bounding_box()["width"] >= 30
