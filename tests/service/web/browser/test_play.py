"""Playing on the board, with every figure on it checked against the library."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

from smallboard import Ganymede, Side, Wong
from smallboard.games.move import PASS
from support import play_out, searching_solver

SOLVER = searching_solver()


def signed(score):
    return f"{score:+}".replace("-", "\N{MINUS SIGN}") if score else "0"


def in_words(score):
    return f"{'Black' if score > 0 else 'White'} wins by {abs(score)}" if score else "A draw"


def steps_of(move):
    return [str(cell) for cell in move if cell] or ["pass"]


def check_scores(board, analysis, taken):
    """Each next click shows the best score that it leaves in reach, and the best have a star."""
    best = max if analysis.position.to_move is Side.BLACK else min
    scores = {}
    for value in analysis.moves:
        if (steps := [*steps_of(value.move), "finish"])[: len(taken)] == taken:
            step = steps[len(taken)]
            scores[step] = best(value.score, scores.get(step, value.score))
    top = signed(best(scores.values()))
    figures = {step: signed(score) for step, score in scores.items()}
    for button in figures.keys() & {"pass", "finish"}:
        assert board.page.inner_text(f"#{button} .figure") == figures.pop(button)
    assert board.figures("[data-proof=score]") == board.figures() == figures
    assert board.figures("[data-best=proven]") == {s: f for s, f in figures.items() if f == top}


@pytest.mark.parametrize(
    ("start", "link", "seed"),
    [
        (Wong().position("4x4"), "game=wong&position=4x4", 1),
        (Ganymede().position("4x3"), "game=ganymede&position=4x3", 1),
        (Ganymede("optional").position("3x3"), "game=ganymede&position=3x3&slide=optional", 1),
    ],
    ids=["wong", "ganymede", "optional-slide"],
)
def test_a_whole_game_by_clicks(board, web, start, link, seed):
    rng, position, clicked, forced = random.Random(seed), start, [], 0
    board.open(web, link)
    while moves := position.moves():
        board.shows(position)
        analysis = SOLVER.analyze(position)
        assert board.page.inner_text("#turn") == f"{position.to_move.title()} to move"
        assert board.verdict.inner_text() == in_words(analysis.score)
        move = rng.choice([move for move in moves if move.place] or moves)
        steps = steps_of(move)
        if len(steps) == 1 and any(other.place == move.place and other != move for other in moves):
            steps.append("finish")
        for index, step in enumerate(steps):
            check_scores(board, analysis, steps[:index])
            board.page.click(f"#{step}, [data-cell={step}]")
        clicked += steps
        position = position.play(move)
        while position.moves() == [PASS]:
            position, forced = position.play(PASS), forced + 1
    board.shows(position)
    assert board.page.inner_text("#turn") == "Game over"
    assert board.verdict.inner_text() == in_words(position.final_score)
    assert board.figures() == {}
    black, white = map(int, re.findall(r"\d+", board.page.inner_text("#grounds")))
    assert black - white == position.final_score
    assert forced
    assert ("finish" in clicked) == ("optional" in link)


def test_each_step_of_a_slide_has_a_way_back(board, web):
    position = play_out(Ganymede().position("4x3"), ["a1", "d3"])
    analysis = SOLVER.analyze(position)
    board.open(web, "game=ganymede&position=4x3&moves=a1+d3")
    board.shows(position)
    board.cell("b1").click()
    for way_back, taken in [
        (board.button("Undo").click, ["b1"]),
        (lambda: board.page.keyboard.press("Escape"), ["b1"]),
        (board.cell("b1").click, []),
    ]:
        board.cell("a1").click()
        check_scores(board, analysis, ["b1", "a1"])
        way_back()
        check_scores(board, analysis, taken)
    board.shows(position)


def test_the_solver_holds_its_score_with_the_scores_hidden(board, web):
    position = Wong().position("3x3")
    board.open(web, "position=3x3")
    board.shows(position)
    board.page.get_by_label("Show scores").uncheck()
    board.give_solver("White")
    while moves := position.moves():
        board.shows(position)
        assert board.figures() == {}
        count = board.moves.count()
        board.cell(moves[0]).click()
        board.moves.nth(count).wait_for()
        board.page.wait_for_selector("[data-activity=idle]")
        position = position.play(moves[0])
        score = SOLVER.solve(position).score
        position = play_out(position, board.moves.all_inner_texts()[count + 1 :])
        assert SOLVER.solve(position).score == score
    expect(board.verdict).to_have_text(in_words(position.final_score))


def test_the_keyboard_alone(board, web):
    start, press = Wong().position("3x3"), board.page.keyboard.press
    board.open(web, "position=3x3")
    board.shows(start)
    board.button("New game").focus()
    for key in ("Tab", "ArrowRight", "ArrowDown"):
        press(key)
    label = f"b2, empty, place here, (best, )?{in_words(SOLVER.solve(start.play('b2')).score)}"
    expect(board.page.locator(":focus")).to_have_accessible_name(re.compile(label))
    press("Enter")
    board.shows(start.play("b2"))
    expect(board.page.locator(":focus")).to_have_accessible_name("b2, black")
    expect(board.page.locator("#said-move")).to_have_text("Black played b2. White to move.")
    press("Tab")
    press("ArrowLeft")
    board.shows(start)
    press("End")
    board.shows(start.play("b2"))


def test_choosing_the_size_and_options_and_then_the_game_keeps_the_size(board, web):
    board.open(web, "position=3x3")
    board.shows(Wong().position("3x3"))
    board.page.get_by_label("Width").select_option("4")
    board.shows(Wong().position("4x3"))
    board.page.get_by_label("Drops").fill("1")
    board.page.keyboard.press("Enter")
    expect(board.page).to_have_url(re.compile("drops=1"))
    board.shows(Wong(1).position("4x3"))
    check_scores(board, SOLVER.analyze(Wong(1).position("4x3")), [])
    board.page.get_by_text("Ganymede", exact=True).click()
    expect(board.page).to_have_url(re.compile("ganymede"))
    board.page.locator("[name=slide]").select_option("if able")
    expect(board.page).to_have_url(f"{web.url}#game=ganymede&position=4x3&slide=if-able")


def test_what_is_not_proven_never_looks_proven(board, web):
    values = {
        "a1": {"lower": 2, "upper": 2, "score": 2},
        "a2": {"lower": 1, "upper": 4, "estimate": 3},
        "b1": {"lower": 0, "upper": 4, "estimate": 4},
        "b2": {"lower": -4, "upper": -1, "estimate": -2},
    }
    whole = {"lower": 2, "upper": 4, "estimate": 4}
    reply = {
        "evaluation": {"value": whole, "bestMove": "a1", "nodes": "9", "seconds": 1, "line": []},
        "moves": [{"move": move, "value": value} for move, value in values.items()],
    }
    board.page.route("**/Analyze", lambda route: route.fulfill(body=json.dumps(reply)))
    board.open(web, "position=2x2")
    board.shows(Wong().position("2x2"))
    assert board.figures("[data-proof=score]") == {"a1": "+2"}
    assert board.figures("[data-proof=winner]") == {"a2": "≥+1", "b2": f"≤{signed(-1)}"}
    assert board.figures("[data-proof=nothing]") == {"b1": "+4?"}
    assert board.figures("[data-best]") == board.figures("[data-best='so far']") == {"a1": "+2"}
    assert board.verdict.inner_text() == "Black wins by at least 2"


def test_until_the_outcome_is_proven_advice_goes_by_estimate(board, web):
    values = {
        "a1": {"lower": -2, "upper": 4, "estimate": -1.4},
        "b1": {"lower": -3, "upper": 4, "estimate": 0.2},
        "b2": {"lower": -4, "upper": 4, "estimate": 2.2},
    }
    whole = {"lower": -2, "upper": 4, "estimate": 2.2}
    reply = {
        "evaluation": {"value": whole, "bestMove": "a1", "nodes": "9", "seconds": 1, "line": []},
        "moves": [{"move": move, "value": value} for move, value in values.items()],
    }
    board.page.route("**/Analyze", lambda route: route.fulfill(body=json.dumps(reply)))
    board.open(web, "position=2x2")
    board.shows(Wong().position("2x2"))
    assert board.figures("[data-best]") == {"b2": "+2?"}
    expect(board.page.locator("#best-moves .move:visible")).to_have_text(["b2", "b1", "a1"])


def test_the_focus_outlasts_a_pass(board, web):
    position = play_out(Wong().position("3x3"), ["a1", "b2", "c3", "a2"])
    board.open(web, "position=3x3&moves=a1+b2+c3+a2")
    for button, heir in (("#pass", "#pass"), ("#best-moves button", ".cell:focus")):
        board.shows(position)
        board.page.press(button, "Enter")
        board.shows(position.play("pass"))
        expect(board.page.locator(heir)).to_be_focused()
        board.button("Back").click()


def test_the_solvers_pass_is_shown_by_the_board(board, web):
    board.open(web, "position=3x3&moves=a1+b2+c3+a2")
    board.give_solver("Black")
    expect(board.page.locator("#prompt")).to_have_text("Black passed. Choose a cell")


def test_the_end_shows_the_points_and_the_groups_that_count(board, web):
    board.open(web, "game=ganymede&position=xx.o/..../x.oo+x&moves=pass+pass&ply=1")
    expect(board.page.get_by_text("best so far")).to_be_visible()
    board.button("Forward").click()
    expect(board.page.locator("#grounds")).to_have_text("Black has 2, White has 2")
    for counts, cells in (("yes", ["a3", "b3", "c1", "d1"]), ("no", ["d3", "a1"])):
        stones = board.page.locator(f"[data-counts={counts}]").all()
        assert [stone.get_attribute("data-cell") for stone in stones] == cells
    expect(board.page.get_by_text("best so far")).to_be_hidden()
    expect(board.page.get_by_text("The faded disks do not count")).to_be_visible()
