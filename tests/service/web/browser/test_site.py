"""The installed tables as a published site, held to `analyze` and to the test vectors."""

import math
import random
import shlex
import threading
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from smallboard import Ganymede, Side, Solver, Table, Wong
from smallboard.cli import main
from smallboard.games.move import PASS
from smallboard.tables.table import layout_of
from support import play_out, searching_solver, vector_rows

KEPT = Path(__file__).parents[3] / "tables/kept"
MARKUP = '<img src=x onerror="alert(1)"> & $title'
MOST_FIRST_BYTES = 500_000
SOLVER = Solver(threads=1, memory="64M")

LAST_REPLY = """async ([method, request]) => {
    const { call } = await import("./api.js");
    return call(method, request, new AbortController().signal);
}"""
BY_THE_RULES = """async (rows) => {
    const { gameIn } = await import("./notation.js");
    const { after, movesOf } = await import("./rules.js");
    const perft = (position, depth) => depth === 1 ? movesOf(position).length
        : movesOf(position).reduce((sum, move) => sum + perft(after(position, move), depth - 1), 0);
    return rows.map(([message, depth]) => {
        const [position] = gameIn(message).positions;
        return depth ? perft(position, depth) : movesOf(position).sort();
    });
}"""


@contextmanager
def hosted(root, *arguments):
    """On the plainest of hosts, beneath a path. `sent` has the size of each file that it serves."""
    folder, sent = root / "any path/site", {}
    folder.parent.mkdir()
    assert main(["table", "publish", "--output", str(folder), *map(str, arguments)]) == 0

    class Handler(SimpleHTTPRequestHandler):
        def copyfile(self, source, output):
            sent[self.path] = len(data := source.read())
            output.write(data)

        def log_message(self, *_):
            pass

    class Host(ThreadingHTTPServer):
        request_queue_size = 64

    with Host(("127.0.0.1", 0), partial(Handler, directory=root)) as host:
        threading.Thread(target=host.serve_forever).start()
        home = f"http://127.0.0.1:{host.server_port}/any%20path/site/"
        try:
            yield SimpleNamespace(home=home, url=f"{home}board/", sent=sent)
        finally:
            host.shutdown()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with hosted(tmp_path_factory.mktemp("host"), "--title", MARKUP, "--author", MARKUP) as site:
        yield site


def link(start, moves=(), **fields):
    game, moves = start.game, " ".join(map(str, moves))
    return urlencode(
        {"game": game.name, "position": start, **game.options, "moves": moves} | fields
    )


def message(start, moves=()):
    options = {
        name: f"SLIDE_{value.upper().replace('-', '_')}" if name == "slide" else value
        for name, value in start.game.options.items()
    }
    game = f"GAME_{start.game.name.upper()}"
    return {"game": game, "text": str(start), "moves": list(map(str, moves)), **options}


def ask(board, method, start, moves=()):
    request = {"position": message(start, moves), "options": {"komi": 0}}
    return board.page.evaluate(LAST_REPLY, [method, request])


def claim_in(figure):
    number = int(figure.lstrip("≥≤").replace("\N{MINUS SIGN}", "-"))
    return {"≥": (number, math.inf), "≤": (-math.inf, number)}.get(figure[0], (number, number))


def check_against(board, start, moves, truth, tables, komi=0):
    """The site claims no more than `truth`, which bounds each move, and no less than a table."""
    position = play_out(start, moves)
    side, area = position.to_move, position.size.area
    reply = ask(board, "Analyze", start, moves)
    shown = {
        each["move"]: (each["value"]["lower"], each["value"]["upper"]) for each in reply["moves"]
    }
    assert shown.keys() == set(map(str, truth))
    for move, (lower, upper) in truth.items():
        least, most = shown[str(move)]
        assert least <= lower <= upper <= most, (moves, move)
        after = position.game.after(position, move)
        for held in filter(None, (table.lookup(after) for table in tables)):
            assert held.lower <= max(least, -area), (moves, move)
            assert held.upper >= min(most, area), (moves, move)
    if line := reply["evaluation"]["line"]:
        assert play_out(position, line).final_score in (None, reply["evaluation"]["value"]["lower"])

    best, figures = max if side is Side.BLACK else min, board.figures()
    assert board.figures("[data-proof=score]") == {
        c: f for c, f in figures.items() if f[0] not in "≥≤"
    }
    for cell in {str(move.place) for move in truth if move.place}:
        placing = [bounds for move, bounds in shown.items() if move.split(",")[0] == cell]
        lower, upper = map(best, zip(*placing, strict=True))
        assert (cell in figures) == (math.isfinite(lower) or math.isfinite(upper))
        if cell in figures:
            assert claim_in(figures[cell]) in {
                (lower, upper),
                (lower, math.inf),
                (-math.inf, upper),
            }
            assert (figures[cell][0] in "≥≤") == (lower < upper)
    if (value := reply["evaluation"]["value"])["lower"] == value["upper"]:
        lead = value["lower"] - komi
        winner = f"{'Black' if lead > 0 else 'White'} wins by {abs(lead):g}"
        assert board.verdict.inner_text().split(",")[0] == (winner if lead else "A draw")
    is_settled = all(lower == upper for lower, upper in shown.values())
    assert board.page.locator("#edge").is_hidden() == is_settled
    return reply


def walk(board, site, start, seed, plies, truth_of, tables=None, komi=0):
    """One side plays the site's move where it has one, and the other at random."""
    rng, moves = random.Random(seed), []
    follower = rng.choice(list(Side))
    while len(moves) <= plies and not (position := play_out(start, moves)).is_over:
        board.open(site, link(start, moves, komi=komi))
        board.shows(position)
        truth = truth_of(position, moves)
        reply = check_against(board, start, moves, truth, tables or SOLVER.tables, komi)
        move = rng.choice([*position.moves(), *[m for m in position.moves() if m.place]])
        if position.to_move is follower and (advised := reply["evaluation"].get("bestMove")):
            move = next(each for each in position.moves() if str(each) == advised)
        moves.append(move)


def scores_by(solver):
    def scores(position, _):
        return {each.move: (each.score, each.score) for each in solver.analyze(position).moves}

    return scores


@pytest.mark.parametrize(
    ("start", "komi", "plies"),
    [
        (Wong().position("4x4"), 0, 20),
        (Ganymede().position("5x4"), 0, 10),
        (Ganymede("optional").position("4x5"), 1.5, 8),
        (Ganymede("if-able").position("x.../..../..../...o o pass"), -2, 8),
        (Wong().position("5x5"), 0.5, 6),
        (Wong(2).position("3x4"), 0, 6),
        (Ganymede().position("5x5"), 0, 5),
    ],
    ids=repr,
)
def test_a_walk_agrees_with_analyze(board, site, start, komi, plies):
    walk(board, site, start, str(start), plies, scores_by(SOLVER), komi=komi)


@pytest.mark.parametrize(
    ("start", "seed"),
    [
        (Wong().position("7x7"), 0),
        (Wong().position("7x7"), 1),
        (Wong().position("6x7"), 1),
        (Ganymede().position("5x7"), 0),
        (Ganymede().position("7x7"), 1),
    ],
    ids=repr,
)
def test_a_walk_through_strategies_claims_no_more_than_analyze(board, site, start, seed):
    first = SOLVER.solve(start, time_limit=0)

    def bounds(position, moves):
        analysis = SOLVER.analyze(position, time_limit=0)
        found = {each.move: (each.lower, each.upper) for each in analysis.moves}
        if first.score is not None and moves == first.line[: len(moves)] != first.line:
            found[first.line[len(moves)]] = first.score, first.score
        if PASS in found and not position.passes:  # `analyze` leaves some of this to its search
            exchanged = replace(position, black=position.white, white=position.black)
            other, lead = SOLVER.solve(exchanged, time_limit=0), position.play(PASS).play(PASS)
            best = min if position.to_move is Side.BLACK else max
            lower, upper = (best(lead.final_score, -each) for each in (other.upper, other.lower))
            found[PASS] = max(lower, found[PASS][0]), min(upper, found[PASS][1])
        return found

    walk(board, site, start, seed, 4 if start.game.name == "ganymede" else 8, bounds)


def test_the_tables_of_earlier_formats(board, tmp_path):
    tables = [Table.open(path) for path in sorted(KEPT.glob("*.npz"))]
    with hosted(tmp_path, *(table.path for table in tables)) as site:
        for table in tables:
            start = layout_of(table).archive.start
            walk(board, site, start, 0, 3, scores_by(searching_solver()), tables)
        board.open(site, link(start := Wong(3).position("2x3")))
        board.shows(start)
        expect(board.verdict).to_have_text("Not in the tables")
        expect(board.page.locator("#edge")).to_contain_text("no table for this size")


def test_the_rules_and_the_scores_meet_the_vectors(board, site):
    board.open(site, "position=2x2")
    counts = [(p, int(r["depth"]), int(r["count"])) for p, r in vector_rows("perft")]
    counts = [row for row in counts if row[2] < 50_000]
    assert len(counts) > 20
    rows = [[message(position), depth] for position, depth, _ in counts]
    assert board.page.evaluate(BY_THE_RULES, rows) == [count for *_, count in counts]

    vectors = vector_rows("positions")
    listed = board.page.evaluate(BY_THE_RULES, [[message(position), 0] for position, _ in vectors])
    assert listed == [sorted(map(str, position.moves())) for position, _ in vectors]

    held = [(p, row) for p, row in vectors if any(table.lookup(p) for table in SOLVER.tables)]
    for position, row in random.Random(1).sample(held, 60):
        reply, score = ask(board, "Analyze", position), int(row["score"])
        value = reply["evaluation"]["value"]
        assert value["lower"] == value["upper"] == score
        if not reply.get("edge"):
            best = {each["move"] for each in reply["moves"] if each["value"]["lower"] == score}
            assert best == set(row["best_moves"].split())


def test_the_first_view_of_every_table_is_small(new_board, site):
    """Each in a new window. One that is small as a whole needs no look."""
    board, sizes = new_board(), {}
    site.sent.clear()
    board.open(site, link(start := Wong(3).position("2x3")))
    board.shows(start)
    page = sum(site.sent.values())
    for table in SOLVER.tables:
        info = table.info
        if table.path.stat().st_size < 50_000:
            sizes[info.name] = page + table.path.stat().st_size
            continue
        board, start = new_board(), info.game.position(str(info.size))
        site.sent.clear()
        board.open(site, link(start, info.moves))
        board.shows(play_out(start, info.moves))
        assert any("/blocks/" in path for path in site.sent)
        sizes[info.name] = sum(site.sent.values())
        board.page.close()
    name = max(sizes, key=sizes.get)
    print(f"The page is {page:,} bytes, and the first view of {name} {sizes[name]:,}")
    assert sizes[name] < MOST_FIRST_BYTES


def test_a_visitor_plays_against_a_strategy_until_its_edge(board, site, capsys):
    start, fetched = Wong().position("7x5"), []
    board.page.on("request", lambda request: fetched.append(request.url))
    board.page.goto(site.home)
    card = board.page.get_by_role("article").filter(has_text="Game 7\N{MULTIPLICATION SIGN}5")
    row = card.locator(".table").filter(has_text="Strategy for Black")
    row.get_by_role("link", name="Play against it").click()
    strategy, count = Table.open("wong-7x5-black.npz"), 1
    while True:
        position = board.played(start, count)
        if position.to_move is Side.BLACK:
            break
        assert strategy.lookup(position).lower >= 1
        board.cell(position.moves()[0]).click()
        board.moves.nth(count).wait_for()
        board.page.wait_for_selector("[data-activity=idle]")
        count = board.moves.count()
    assert count >= 6
    expect(board.verdict).to_contain_text("Black wins by at least")
    expect(board.page.locator("#prompt")).to_contain_text("The solver has no move here")
    expect(board.page.locator("#edge")).to_contain_text("past the edge of the tables")
    assert all(url.startswith(site.home) for url in fetched)

    _, *command = shlex.split(board.page.inner_text("#command"))
    capsys.readouterr()
    assert main([*command, "--json", "--time", "0"]) == 0
    assert f'"position": "{position}"' in capsys.readouterr().out
    board.cell(move := position.moves()[0]).click()
    board.shows(position.play(move))


def test_a_stored_line_goes_on_past_the_edge(board, site):
    start, ply = Wong().position("7x7"), 30
    line = list(map(str, SOLVER.solve(start, time_limit=0).line))
    board.open(site, link(start, line[:ply], komi=1))
    board.shows(position := play_out(start, line[:ply]))
    expect(board.verdict).to_have_text("A draw, after a komi of 1")
    expect(board.page.locator("#line span")).to_have_text(line[ply:])
    expect(board.page.locator("#edge")).to_contain_text("only one line is known")
    assert board.figures("[data-proof=score]") == {line[ply]: "+1"}
    board.cell(move := next(m for m in position.moves() if str(m) != line[ply])).click()
    board.shows(position.play(move))
    expect(board.verdict).to_have_text("White draws or wins, after a komi of 1")
    assert board.figures("[data-proof=score]") == {}


def test_the_solver_never_ends_a_game_for_want_of_a_move(board, site):
    start, moves = Ganymede().position("8x8"), ["a1", PASS]
    board.open(site, link(start, moves, solver="black"))
    board.shows(play_out(start, moves))
    expect(board.page.locator("#prompt")).to_contain_text("The solver has no move here")


def test_a_title_and_an_author_stay_text(board, site):
    board.page.goto(site.home)
    expect(board.page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(board.page.locator(".author")).to_have_text(f"By {MARKUP}")
    board.page.get_by_role("link", name="Open the board").first.click()
    expect(board.verdict).to_have_text("Black wins by 1")
    expect(board.page.get_by_label("Strength")).to_be_hidden()
    board.page.get_by_role("link", name=MARKUP).click()
    expect(board.page).to_have_title(MARKUP)


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [
        ("position=4x4&moves=a1+a1", "move 2: a1 is illegal"),
        ("position=4x4&moves=1.+a1", "this site reads only moves like c3"),
        ("position=xx./.../...+x", "the sides alternate"),
        ("game=ganymede&position=xo/..+x", "may not touch"),
        ("position=4x4&drops=9", "drops is from 1 to 8"),
        ("position=1x1", "a size from 2x2 to 9x9"),
    ],
)
def test_a_bad_link_says_why(board, site, fragment, cause):
    board.open(site, fragment)
    expect(board.alert).to_contain_text(cause)


def test_a_damaged_block_gives_no_score_and_can_be_fetched_again(board, site):
    def damage(route):
        body = bytearray(route.fetch().body())
        body[len(body) // 2] ^= 1
        route.fulfill(body=bytes(body))

    board.page.route("**/*.bin", damage)
    board.open(site, "position=3x3")
    expect(board.alert).to_contain_text("0.bin is damaged")
    assert board.figures() == {}
    board.page.unroute("**/*.bin")
    board.button("Try again").click()
    expect(board.verdict).to_have_text("Black wins by 3")
