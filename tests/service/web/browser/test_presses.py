"""One press is one move, and a forced pass takes none."""

from playwright.sync_api import expect

from smallboard import Ganymede, Wong
from support import play_out


def test_a_double_click_on_undo_or_pass_plays_no_more(board, web):
    position = play_out(Ganymede().position("4x3"), ["a1", "d3"])
    board.open(web, "game=ganymede&position=4x3&moves=a1+d3")
    board.shows(position)
    board.cell("b1").click()
    board.button("Undo").dblclick()
    board.shows(position)
    board.page.click("#pass")
    board.shows(position.play("pass"))
    board.page.dispatch_event("#pass", "click", {"detail": 2})
    board.shows(position.play("pass"))


def test_a_double_click_on_a_best_move_plays_one(board, web):
    board.open(web, "position=4x4")
    board.shows(start := Wong().position("4x4"))
    board.page.click("#best-moves button")
    position = board.played(start, 1)
    board.page.dispatch_event("#best-moves button", "click", {"detail": 2})
    board.shows(position)


def test_holding_enter_passes_once(board, web):
    board.open(web, "game=ganymede&position=4x3&moves=a1+d3")
    board.shows(position := play_out(Ganymede().position("4x3"), ["a1", "d3"]))
    board.page.focus("#pass")
    for _ in range(2):
        board.page.keyboard.down("Enter")
        board.shows(position.play("pass"))


def test_a_forced_pass_is_played_for_you_and_can_be_stepped_through(board, web):
    start, moves = Wong().position("3x3"), ["a1", "b2", "c3", "a2", "pass"]
    board.open(web, "position=3x3&moves=a1+b2+c3")
    board.shows(play_out(start, moves[:3]))
    board.cell("a2").click()
    board.shows(play_out(start, moves))
    expect(board.page.locator("#prompt")).to_have_text("Black passed. Choose a cell")
    expect(board.cell("a2")).to_have_attribute("data-last", "arrived")
    board.button("Back").click()
    board.shows(play_out(start, moves[:4]))
