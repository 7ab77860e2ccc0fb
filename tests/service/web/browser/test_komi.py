"""The komi decides the winner wherever the page names or colours one."""

from playwright.sync_api import expect

from smallboard import Wong
from smallboard.cli.text.links import link_text

START = Wong().position("3x3")


def set_komi(board, text):
    board.page.get_by_label("Komi").fill(text)
    board.page.get_by_label("Komi").press("Tab")


def test_a_printed_link_keeps_its_winner(board, web):
    board.open(web, link_text(START, [], 3.5).split("#")[1])
    expect(board.verdict).to_have_text("White wins by 0.5, after a komi of 3.5")
    expect(board.page.get_by_label("Komi")).to_have_value("3.5")
    assert board.figures()["b2"] == "+3"
    expect(board.cell("b2").locator(".score")).to_have_attribute("data-result", "loss")


def test_a_new_komi_keeps_the_game_and_outlasts_it(board, web):
    board.open(web, "position=3x3&moves=b2")
    expect(board.verdict).to_have_text("Black wins by 3")
    set_komi(board, "3")
    expect(board.verdict).to_have_text("A draw, after a komi of 3")
    expect(board.page).to_have_url(f"{web.url}#game=wong&position=3x3&komi=3&moves=b2")
    set_komi(board, "0.3")
    expect(board.alert).to_contain_text("komi must be a whole or half number")
    board.button("New game").click()
    expect(board.page).to_have_url(f"{web.url}#game=wong&position=3x3&komi=3")
    expect(board.page.get_by_label("Komi")).to_have_value("3")


def test_a_review_goes_by_the_komi_of_a_pasted_game(board, web):
    board.open(web, "position=3x3&moves=b2+a2+a1")
    board.button("Review").click()
    expect(board.page.locator("#losing-move")).to_contain_text("a1 lost the game")
    board.page.fill("#record", '[Komi "-1.5"] 1. b2 a2 2. a1?')
    board.button("Load moves").click()
    expect(board.verdict).to_have_text("Black wins by 0.5, after a komi of \N{MINUS SIGN}1.5")
    board.button("Review").click()
    expect(board.page.locator("#biggest-mistake")).to_contain_text("a1 was the biggest mistake")
    expect(board.page.locator("#losing-move")).to_be_hidden()
