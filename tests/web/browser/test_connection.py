"""Searches that are left, replies that are late, and servers that are gone or locked."""

from playwright.sync_api import expect

from smallboard import Wong

START = Wong().position("4x4")

# The worst network: it ignores a cancel, and keeps one reply back until `release()`.
HOLD_A_REPLY = """method => {
    const send = window.fetch;
    window.fetch = async (url, options) => {
        if (!url.endsWith(method)) return send(url, options);
        window.fetch = send;
        const text = await (await send(url, { ...options, signal: null })).text();
        await new Promise((resolve) => (window.release = resolve));
        return new Response(text);
    };
}"""
RELEASE = "() => { release(); return new Promise((resolve) => setTimeout(resolve, 200)); }"


def test_scores_come_while_a_search_runs_and_leaving_cancels_it(board, start_web):
    server, start = start_web("--default-time", 60), Wong().position("9x9")
    board.open(server, "position=9x9")
    expect(board.page.locator(".cell [data-proof=nothing]")).to_have_count(81)
    effort = board.page.locator("#effort")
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
    board.page.get_by_label("Solver plays").select_option("White")
    board.page.wait_for_function("() => window.release !== undefined")
    board.button("Back").click()
    board.shows(START)
    board.page.evaluate(RELEASE)
    board.shows(START)


def test_the_server_goes_away_and_comes_back(board, start_web):
    server, start = start_web(), Wong().position("9x9")
    board.open(server, "position=9x9")
    expect(board.button("Stop")).to_be_visible()
    server.close()
    expect(board.alert).to_contain_text("the server does not answer")
    with board.page.expect_event("requestfailed"):
        board.cell("e5").click()
    board.shows(start)
    expect(board.alert).to_contain_text("the server does not answer")

    start_web("--port", server.port, "--default-time", 0.05)
    board.button("Try again").click()
    board.shows(start.play("e5"))
    expect(board.alert).to_be_hidden()
    assert len(board.figures()) == 80


def test_the_page_asks_for_the_token(board, start_web):
    board.open(start_web(token="right"), "position=4x4&moves=b2")
    for token, status in (("wrong", 401), ("right", 200)):
        expect(board.alert).to_have_text("This server needs its token.")
        board.page.get_by_label("Token").fill(token)
        with board.page.expect_response("**/ListMoves") as reply:
            board.button("Connect").click()
        assert reply.value.status == status
    board.shows(START.play("b2"))
    board.page.reload()
    board.shows(START.play("b2"))
