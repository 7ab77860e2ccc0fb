"""Searches that are left, replies that are late, and servers that are gone or locked."""

import re
import signal

import pytest
from playwright.sync_api import expect

from smallboard import Wong
from support import play_out

START = Wong().position("4x4")
# No search of a 9x9 board ends by itself while a test runs.
ENDLESS = ("--default-time", 3600, "--max-time", 3600)

# The worst network: it ignores a cancel, and keeps one reply back until `release()`.
HOLD_A_REPLY = """method => {
    const send = window.fetch;
    window.fetch = async (url, options) => {
        if (!url.endsWith(method)) return send(url, options);
        window.fetch = send;
        window.held = await (await send(url, { ...options, signal: null })).text();
        await new Promise((resolve) => (window.release = resolve));
        return new Response(held);
    };
}"""
# Returns in the task after the one in which the page reads that reply, and so has acted on it.
RELEASE = """() => new Promise((resolve) => {
    const { read } = ReadableStreamDefaultReader.prototype;
    ReadableStreamDefaultReader.prototype.read = async function () {
        const chunk = await read.call(this);
        if (chunk.value === held) setTimeout(resolve);
        return chunk;
    };
    release();
})"""


def test_scores_come_while_a_search_runs_and_leaving_cancels_it(board, start_web):
    server, start = start_web(*ENDLESS), Wong().position("9x9")
    board.open(server, "position=9x9")
    expect(board.page.locator(".cell [data-proof=nothing]")).to_have_count(81)
    effort = board.page.locator("#effort")
    expect(effort).to_contain_text("nodes")
    expect(effort).not_to_have_text(effort.inner_text())
    assert "Analyze" not in server.log()
    board.cell("e5").click()
    server.await_log("'/v1/Analyze' CANCELLED")
    board.shows(start.play("e5"), "analyzing")
    board.button("Stop").click()
    board.shows(start.play("e5"))
    board.button("Search longer").click()
    board.shows(start.play("e5"), "analyzing")


def test_a_late_analysis_never_lands_on_another_position(board, web):
    board.open(web, "position=4x4")
    board.shows(START)
    figures = board.figures()
    board.page.evaluate(HOLD_A_REPLY, "Analyze")
    board.cell("a1").click()
    board.page.wait_for_function("() => window.release !== undefined")
    board.button("Back").click()
    board.shows(START)
    board.page.evaluate(RELEASE)
    assert board.figures() == figures


def test_a_late_move_of_the_solver_is_not_played(board, web):
    board.open(web, "position=4x4&moves=a1")
    board.shows(START.play("a1"))
    board.page.evaluate(HOLD_A_REPLY, "BestMove")
    board.give_solver("White")
    board.page.wait_for_function("() => window.release !== undefined")
    board.button("Back").click()
    board.shows(START)
    board.page.evaluate(RELEASE)
    board.shows(START)


def test_the_solvers_reply_leaves_what_is_being_typed(board, web):
    board.open(web, "position=4x4&moves=a1")
    board.shows(START.play("a1"))
    board.page.evaluate(HOLD_A_REPLY, "BestMove")
    board.give_solver("White")
    board.page.wait_for_function("() => window.release !== undefined")
    board.page.fill("#position", "x../.o")
    board.page.evaluate(RELEASE)
    expect(board.moves).to_have_count(2)
    expect(board.page.locator("#position")).to_have_value("x../.o")
    board.page.press("#position", "Escape")
    board.shows(play_out(START, board.moves.all_inner_texts()))


def test_the_server_goes_away_and_comes_back(board, start_web):
    server, start = start_web(*ENDLESS), Wong().position("9x9")
    board.open(server, "position=9x9")
    expect(board.button("Stop")).to_be_visible()
    server.close()
    expect(board.alert).to_contain_text("the server does not answer")
    with board.page.expect_event("requestfailed", lambda request: "ListMoves" in request.url):
        board.cell("e5").click()
    board.shows(start)
    expect(board.alert).to_contain_text("the server does not answer")

    start_web("--port", server.port, "--default-time", 0.05)
    board.button("Try again").click()
    board.shows(start.play("e5"))
    expect(board.alert).to_be_hidden()
    assert len(board.figures()) == 80


def test_after_a_failed_back_the_address_is_the_boards_and_no_game_is_lost(board, web):
    board.open(web, "position=4x4&moves=a1+b2")
    board.shows(play_out(START, ["a1", "b2"]))
    board.button("New game").click()
    board.shows(START)
    board.page.route("**/v1/*", lambda route: route.abort())
    board.page.go_back()
    expect(board.alert).to_contain_text("the server does not answer")
    assert board.page.url == f"{web.url}#game=wong&position=4x4"
    board.page.unroute("**/v1/*")
    board.cell("d4").click()
    board.shows(START.play("d4"))
    board.page.go_back()
    board.shows(play_out(START, ["a1", "b2"]))


@pytest.mark.parametrize("buttons", [("Review", "Back"), ("Back", "Review")])
def test_trying_again_repeats_both_actions_that_failed(board, web, buttons):
    board.open(web, "position=4x4&moves=a1+b2")
    board.shows(play_out(START, ["a1", "b2"]))
    board.page.route("**/v1/*", lambda route: route.abort())
    for name in buttons:
        with board.page.expect_event("requestfailed"):
            board.button(name).click()
        expect(board.button("Review")).to_be_visible()
        board.shows(play_out(START, ["a1", "b2"]))
    board.page.unroute("**/v1/*")
    board.button("Try again").click()
    board.shows(START.play("a1"))
    expect(board.button("Close review")).to_be_visible()
    expect(board.alert).to_be_hidden()


def test_a_review_that_is_cut_short_says_so_and_can_be_finished(board, start_web):
    server, start = start_web(*ENDLESS), Wong().position("9x9")
    moves = "a1 b1 c1 d1 e1 f1 g1 h1 i1 a9 b9 c9 d9 e9"  # each takes its second
    board.open(server, f"position=9x9&moves={moves.replace(' ', '+')}&ply=0")
    board.shows(start, "analyzing")
    board.button("Stop").click()
    notice = board.page.get_by_text(re.compile(r"The review stopped with \d+ positions to search"))
    for begin, cut in (("Review", board.button("Stop review").click), ("Finish it", server.close)):
        board.button(begin).click()
        expect(board.page.locator("#review-progress")).to_contain_text("to search")
        expect(notice).to_be_hidden()
        cut()
        expect(notice).to_be_visible()
    start_web("--port", server.port)
    briefly = {"options": {"nodeLimit": 1}}
    board.page.route(
        "**/Review", lambda route: route.continue_(post_data=route.request.post_data_json | briefly)
    )
    board.button("Finish it").click()
    expect(board.button("Close review")).to_be_visible()
    expect(notice).to_be_hidden()
    expect(board.alert).to_be_hidden()


def test_with_the_server_down_the_controls_show_the_game_on_the_board(board, web):
    board.open(web, "position=4x4")
    board.shows(START)
    board.page.route("**/v1/*", lambda route: route.abort())
    board.page.get_by_label("Width").select_option("5")
    expect(board.page.get_by_label("Width")).to_have_value("4")
    board.page.get_by_label("Drops").fill("1")
    board.page.keyboard.press("Enter")
    expect(board.page.get_by_label("Drops")).to_have_value("3")
    board.page.get_by_text("Ganymede", exact=True).click()
    expect(board.page.get_by_label("Wong")).to_be_checked()
    expect(board.alert).to_contain_text("the server does not answer")


def test_a_hung_server_is_reported(board, start_web):
    server, start = start_web(*ENDLESS), Wong().position("9x9")
    board.open(server, "position=9x9")
    expect(board.button("Stop")).to_be_visible()
    server.process.send_signal(signal.SIGSTOP)
    expect(board.alert).to_contain_text("the server does not answer", timeout=60_000)
    server.process.send_signal(signal.SIGCONT)
    board.button("Try again").click()
    board.shows(start, "analyzing")


def test_the_page_asks_for_the_token(board, start_web):
    board.open(start_web(token="right"), "position=4x4&moves=b2")
    box = board.page.get_by_label("Token")
    for token, alert in (("wrong", "needs its token"), ("right", "That token is wrong")):
        expect(board.alert).to_contain_text(alert)
        expect(box).to_be_focused()
        expect(box).to_have_value("")
        box.fill(token)
        board.button("Connect").click()
    board.shows(START.play("b2"))
    board.page.reload()
    board.shows(START.play("b2"))
