"""Studying a game: its review, variations, and the line after a move."""

import json

from playwright.sync_api import expect

from smallboard import Ganymede, Wong, review_game
from support import minimax, play_out

START = Wong().position("3x3")
MOVES = ["b2", "a2", "a1", "c2", "b1"]
LINK = f"position=3x3&moves={'+'.join(MOVES)}"


def reviewed(board):
    board.button("Review").click()
    expect(board.button("Close review")).to_be_visible()


def test_a_review_scores_the_moves_and_marks_the_mistakes(board, web):
    review = review_game(START, MOVES, time_limit=None)
    board.open(web, LINK)
    reviewed(board)
    rows = board.page.locator("#moves li")
    expect(rows.locator(".number")).to_have_text(["1", "2", "3", "4", "5"])
    figures = rows.locator("[data-proof=score]").all_inner_texts()
    scores = [int(figure.replace("\N{MINUS SIGN}", "-")) for figure in figures]
    assert scores == [move.after.score for move in review.moves]
    expect(board.page.locator("[data-mistake=proven] button")).to_have_text(["a1"])
    expect(board.page.locator("#biggest-mistake")).to_contain_text("a1 was the biggest mistake (4)")
    board.page.get_by_role("button", name="a1 lost the game").click()
    board.shows(play_out(START, MOVES[:3]))
    expect(board.page.locator("#cost")).to_contain_text("a1 cost 4; c2 was better.")
    board.button("New game").click()
    expect(board.page.locator("#review")).to_be_hidden()


def test_an_estimated_review_never_looks_proven(board, web):
    move = {
        "number": 1,
        "side": "SIDE_BLACK",
        "move": "a1",
        "before": {"lower": -9, "upper": 9, "estimate": 1},
        "after": {"lower": -9, "upper": 9, "estimate": -2.5},
        "betterMove": "b2",
        "costLower": 0,
        "costUpper": 18,
        "costEstimate": 3.5,
    }
    reply = {"moves": [move], "losingMove": 1, "losingMoveProven": False, "biggestMistake": 1}
    board.page.route("**/Review", lambda route: route.fulfill(body=json.dumps(reply)))
    board.open(web, "position=3x3&moves=a1")
    reviewed(board)
    expect(board.page.locator("[data-mistake=likely] .figure")).to_have_text("\N{MINUS SIGN}2.5?")
    expect(board.page.locator(".findings button")).to_contain_text(["seems", "seems"])
    expect(board.page.locator("#cost")).to_contain_text("cost about 3.5; b2 looks better")
    expect(board.page.locator("#graph .proven")).to_have_attribute("d", "")


def test_a_click_on_the_graph_goes_to_that_move(board, web):
    board.open(web, LINK)
    reviewed(board)
    graph = board.page.locator("#graph")
    for ply in (2, 0, 4):
        graph.click(position={"x": graph.bounding_box()["width"] * ply / 5 + 2, "y": 5})
        board.shows(play_out(START, MOVES[:ply]))


def test_a_reviewed_game_is_never_played_on(board, web):
    board.open(web, LINK)
    reviewed(board)
    board.give_solver("White")
    board.shows(play_out(START, MOVES))
    board.button("Let the solver move").click()
    expect(board.variation).to_have_count(1)
    expect(board.moves).to_have_text(MOVES)
    expect(board.page.locator("#graph")).to_be_visible()


def test_trying_a_move_makes_a_variation_and_keeps_the_game(board, web):
    tried = ["b2", "c3", "a1"]
    board.open(web, LINK)
    board.button("Move 1, Black, b2").click()
    for ply in (1, 2):
        board.shows(play_out(START, tried[:ply]))
        board.cell(tried[ply]).click()
    board.shows(play_out(START, tried))
    board.page.reload()
    expect(board.variation).to_have_text(tried[1:])
    expect(board.moves).to_have_text(MOVES)

    board.button("Leave it").click()
    board.shows(START.play("b2"))
    board.button("To the end").click()
    board.shows(play_out(START, MOVES))

    board.page.go_back()
    board.button("Make it the game").click()
    expect(board.moves).to_have_text(tried)
    expect(board.variation).to_have_count(0)
    board.page.go_back()
    expect(board.moves).to_have_text(MOVES)


def line_after(board, move):
    expect(board.page.locator("#line b")).to_have_text(f"After {move}")
    return [move, *board.page.locator("#line span").all_inner_texts()]


def test_pointing_at_a_move_shows_the_line_that_follows(board, web):
    position = play_out(START, MOVES[:2])
    board.open(web, f"{LINK}&ply=2")
    board.shows(position)
    board.cell("c3").hover()
    line = line_after(board, "c3")
    assert play_out(position, line).final_score == minimax(position.play("c3"))
    assert board.numbers() == {move: n for n, move in enumerate(line, 1) if move != "pass"}

    board.moves.last.hover()
    line = line_after(board, MOVES[-1])
    assert play_out(START, MOVES[:-1] + line).final_score == minimax(play_out(START, MOVES))
    assert board.numbers() == {}
    board.verdict.hover()
    expect(board.page.locator("#line b")).to_have_text("Best line")


def test_pointing_at_a_cell_in_ganymede_follows_its_best_slide(board, web):
    position = play_out(Ganymede().position("3x3"), ["a1", "c3"])
    board.open(web, "game=ganymede&position=3x3&moves=a1+c3")
    board.shows(position)
    board.cell("b1").focus()
    expect(board.page.locator("#line b")).to_contain_text("After b1,")
    line = line_after(board, board.page.inner_text("#line b").split()[1])
    placing = [move for move in position.moves() if str(move.place) == "b1"]
    assert play_out(position, line).final_score == max(minimax(position.play(m)) for m in placing)
