"""Links, and pasted positions and games."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from smallboard import Ganymede, Wong
from smallboard.cli.text.links import link_text
from support import play_out

START = Wong().position("4x4")
MARKUP = "<img src=x onerror=alert(1)>"


def test_a_shared_link_holds_the_rules_the_moves_and_the_place_in_them(new_board, web):
    start, moves = Ganymede("optional").position("x.../..../...o x"), ["b3,a3-a2", "pass"]
    first = new_board(permissions=["clipboard-read", "clipboard-write"])
    first.open(web, f"game=ganymede&slide=optional&position={quote(str(start))}")
    first.shows(start)
    for cell in ("b3", "a3", "a2"):
        first.cell(cell).click()
    first.shows(start.play(moves[0]))
    first.page.click("#pass")
    first.shows(play_out(start, moves))
    first.button("Back").click()
    first.shows(start.play(moves[0]))
    for button, text in (("Copy position", start.play(moves[0])), ("Copy link", first.page.url)):
        first.button(button).click()
        expect(first.page.locator("#notice")).to_contain_text(button[5:], ignore_case=True)
        assert first.page.evaluate("navigator.clipboard.readText()") == str(text)

    second, fetched = new_board(), []
    second.page.on("request", lambda request: fetched.append(request.url))
    second.page.goto(first.page.url)
    second.shows(start.play(moves[0]))
    assert second.figures() == first.figures() != {}
    expect(second.page.locator("[name=slide]")).to_have_value("optional")
    second.button("Forward").click()
    second.shows(play_out(start, moves))
    assert all(url.startswith(web.url) for url in fetched)


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("game=chess", "game must be wong or ganymede"),
        (f"game={quote(MARKUP)}", MARKUP),
        (f"position={quote(MARKUP)}", MARKUP),
        ("position=4x4&moves=a1+a1&ply=1", "move 2: a1 is illegal: a1 is taken"),
        ("position=4x4&drops=9", "drops is at most half the cells"),
        ("position=4x4&moves=a1+a1&fork=1&variation=b2", "move 2: a1 is illegal"),
        ("position=4x4&komi=0.3", "komi must be a whole or half number"),
        ("position=4x4&ply=-1", "ply must be a whole number"),
    ],
)
def test_a_bad_link_says_why_as_text_and_leaves_a_board(board, web, link, cause):
    board.open(web, link)
    expect(board.alert).to_contain_text(cause)
    expect(board.page.get_by_role("gridcell")).to_have_count(36)
    assert board.page.locator("img[src=x]").count() == 0
    assert board.page.url.endswith(link)


def test_a_bad_paste_or_link_loses_nothing(board, web):
    board.open(web, "position=4x4&moves=b2")
    board.shows(START.play("b2"))
    board.page.fill("#position", MARKUP)
    board.button("Load").click()
    expect(board.alert).to_contain_text("Cannot open that position: cannot read the position '<")
    expect(board.page.locator("#position")).to_have_value(MARKUP)
    board.open(web, "position=1x1")
    expect(board.alert).to_contain_text("Cannot open that link: a 1x1 board")
    board.shows(START.play("b2"))

    board.page.fill("#position", " x../.o./... x ")
    board.button("Load").click()
    board.shows(Wong().position("x../.o./... x"))
    expect(board.alert).to_be_hidden()


def test_a_board_pasted_on_several_lines_loads_with_enter(board, web):
    board.open(web, "position=4x4&moves=B2")
    board.shows(START.play("b2"))
    expect(board.moves).to_have_text(["b2"])
    board.page.fill("#position", "  3  X . .\n  2  . O .\n  1  . . .\n     a b c\n")
    board.page.press("#position", "Enter")
    board.shows(Wong().position("x../.o./... x"))
    board.page.reload()
    board.shows(Wong().position("x../.o./... x"))


@pytest.mark.parametrize(
    ("link", "pasted", "moves"),
    [
        ("position=4x4", "1. A1 b2\n2. c3", "a1 b2 c3"),
        ("game=ganymede&position=4x4", "Moves: b2; d4; a1 b2-a2", "b2 d4 a1,b2-a2"),
    ],
)
def test_a_game_is_pasted_and_copied(new_board, web, link, pasted, moves):
    board = new_board(permissions=["clipboard-read", "clipboard-write"])
    board.open(web, link)
    board.page.fill("#record", pasted)
    board.button("Load moves").click()
    expect(board.moves).to_have_text(moves.split())
    expect(board.page.locator("#record")).to_have_value(moves)
    board.button("Copy moves").click()
    expect(board.page.locator("#notice")).to_have_text("Moves copied")
    assert board.page.evaluate("navigator.clipboard.readText()") == moves


def test_a_game_pasted_on_too_small_a_board_waits_for_a_larger(board, web):
    board.open(web, "position=4x4")
    board.page.fill("#record", "a1 e2")
    board.page.press("#record", "Enter")
    expect(board.alert).to_contain_text(
        "Cannot open that game from the empty 4\N{MULTIPLICATION SIGN}4 board "
        "(Wong\N{RIGHT SINGLE QUOTATION MARK}s Game, drops 3): move 2"
    )
    board.page.get_by_label("Width").select_option("5")
    board.shows(Wong().position("5x4"))
    board.button("Load moves").click()
    board.shows(play_out(Wong().position("5x4"), ["a1", "e2"]))


def test_a_click_in_the_position_box_lets_a_typo_be_mended(board, web):
    board.open(web, "position=4x4")
    board.page.fill("#position", "x../.o./... ?")
    board.button("Load").click()
    expect(board.alert).to_contain_text("Cannot open that position")
    board.page.click("#position")
    assert board.page.evaluate("getSelection().toString()") == ""
    for key in ("End", "Backspace", "x", "Enter"):
        board.page.keyboard.press(key)
    board.shows(Wong().position("x../.o./... x"))


def test_a_pasted_link_opens_with_any_forced_pass_put_in(board, web):
    moves = "b2 a2 a1 c2 b1 b3 c1 a3 pass c3"
    board.open(web, "position=4x4")
    board.shows(START)
    link = f"{web.url}#position=3x3&moves={moves.replace(' pass', '').replace(' ', '+')}"
    board.page.fill("#record", link)
    board.button("Load moves").click()
    expect(board.moves).to_have_text(moves.split())
    expect(board.page.locator("#record")).to_have_value(moves)


def test_the_link_that_review_prints_opens_the_game(board, web):
    start, moves = Wong(1).position("x../.../... o"), ["c3"]
    board.open(web, link_text(start, moves).split("#")[1])
    board.shows(play_out(start, moves))
    expect(board.page.get_by_label("Drops")).to_have_value("1")


def test_the_page_says_where_pasted_moves_begin(board, web):
    board.open(web, "game=ganymede&position=x../.../...+o")
    start = "from the position x../.../... o (Ganymede, slide required)"
    expect(board.page.get_by_text(f"Moves are played {start}")).to_be_visible()
    board.page.fill("#record", "a3")
    board.button("Load moves").click()
    expect(board.alert).to_contain_text(f"{start}: move 1")


def test_a_paste_takes_the_place_of_all_but_typed_text(new_board, web):
    board = new_board(permissions=["clipboard-read", "clipboard-write"])
    box = board.page.locator("#record")

    def paste(text):
        board.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        box.press("Control+v")

    board.open(web, "position=4x4&moves=a1+b2")
    board.shows(play_out(START, ["a1", "b2"]))
    for text in ("e5 d4", "c3 d4"):
        box.click(position={"x": 20, "y": 15})
        paste(text)
        expect(box).to_have_value(text)
    box.press("Space")
    paste("a4")
    box.press("Enter")
    board.shows(play_out(START, ["c3", "d4", "a4"]))


def test_a_framed_board_from_a_forum_loads(board, web):
    board.open(web, "position=4x4")
    board.shows(START)
    board.page.fill("#position", "[code]\n3 | x . . |\n2 | . o . |\n1 | . . . |\n[/code]\nBlack")
    board.button("Load").click()
    board.shows(Wong().position("x../.o./... x"))
