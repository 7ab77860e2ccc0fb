"""When the solver moves, and what a take-back does."""

from playwright.sync_api import expect

from smallboard import Wong
from support import play_out

START = Wong().position("4x4")


def two_turns_as_black(board, web):
    board.open(web, "position=4x4")
    board.shows(position := START)
    board.give_solver("White")
    for count in (2, 4):
        board.shows(position)
        board.cell(position.moves()[0]).click()
        position = board.played(START, count)
    return board.moves.all_inner_texts()


def test_the_solver_leaves_a_game_that_is_being_looked_through(board, web):
    moves = ["a1", "b2", "c3"]
    board.open(web, "position=4x4&moves=a1+b2+c3&ply=1")
    board.shows(START.play("a1"))
    board.give_solver("White")
    board.shows(START.play("a1"))
    board.button("Let the solver move").click()
    expect(board.page.locator("#turn")).to_have_text("Black to move")
    expect(board.moves).to_have_text(moves)


def test_going_back_does_not_set_the_solver_playing(board, web):
    board.open(web, "position=4x4&moves=a1")
    board.shows(START.play("a1"))
    board.button("New game").click()
    board.shows(START)
    board.give_solver("White")
    board.page.go_back()
    board.shows(play_out(START, ["a1"]))
    expect(board.moves).to_have_text(["a1"])


def test_a_new_address_is_opened_before_a_late_reply_can_write_over_it(board, web):
    board.open(web, "position=4x4&moves=a1")
    board.shows(START.play("a1"))
    board.button("New game").click()
    board.shows(START)
    going_back = """() => new Promise((resolve) => {
        addEventListener("popstate", () => resolve(document.body.dataset.activity));
        history.back();
    })"""
    assert board.page.evaluate(going_back) == "opening"
    board.shows(START.play("a1"))


def test_the_solver_adds_nothing_to_a_pasted_game(board, web):
    moves = ["a1", "b2", "c3"]
    board.open(web, "position=4x4")
    board.give_solver("White")
    board.page.fill("#record", " ".join(moves))
    board.button("Load moves").click()
    for action, ply in (
        (board.button("Back").click, 2),
        (board.button("Forward").click, 3),
        (board.page.reload, 3),
    ):
        board.page.wait_for_selector("[data-activity=idle] #moves button")
        action()
        board.shows(play_out(START, moves[:ply]))
    expect(board.moves).to_have_text(moves)
    board.button("Let the solver move").click()
    board.played(START, 4)


def test_a_reload_goes_on_with_a_game_against_the_solver(board, web):
    board.open(web, "position=4x4")
    board.give_solver("White")
    board.shows(START)
    board.page.route("**/BestMove", lambda route: route.abort())
    board.cell("a1").click()
    expect(board.alert).to_be_visible()
    board.page.unroute("**/BestMove")
    board.page.reload()
    board.played(START, 2)


def test_a_side_that_the_keys_pass_through_makes_no_move(board, web):
    board.open(web, "position=4x4")
    board.shows(START)
    side = board.page.get_by_label("Solver plays")
    for key, value in (("ArrowDown", "BLACK"), ("ArrowDown", "WHITE"), ("ArrowUp", "BLACK")):
        side.press(key)
        expect(side).to_have_value(f"SIDE_{value}")
        board.shows(START)
    side.press("Enter")
    board.played(START, 1)


def test_after_a_take_back_the_game_is_the_one_that_is_played(board, web):
    moves = two_turns_as_black(board, web)
    board.button("Back").click()
    board.shows(position := play_out(START, moves[:2]))
    board.cell(move := position.moves()[-1]).click()
    expect(board.moves.nth(2)).to_have_text(str(move))
    board.played(START, 4)
    expect(board.variation).to_have_count(0)
    expect(board.page.locator("#record")).to_have_value(" ".join(board.moves.all_inner_texts()))
    board.page.go_back()
    expect(board.moves).to_have_text(moves)


def test_a_click_never_plays_the_solvers_colour(board, web):
    moves = two_turns_as_black(board, web)
    board.moves.nth(2).click()
    board.shows(position := play_out(START, moves[:3]))
    expect(board.button("Let the solver move")).to_be_visible()
    for button in (board.cell(position.moves()[0]), board.page.locator("#best-moves button").first):
        button.click(force=True)
        board.shows(position)
