"""Strategies that secure one bound."""

import pytest

from smallboard import Ganymede, OptionError, Side, Solver, Source, Table, TableError, Wong
from smallboard.building.listing import build_listing
from smallboard.building.verifying.verify import verify
from smallboard.proof.frontier import Frontier
from smallboard.tables.coverage import Coverage
from smallboard.tables.entry import Bounds, TableKey
from smallboard.tables.formats import compact
from smallboard.tables.table import layout_of
from support import play_out, searching_solver

BOARDS = [(Wong(), "4x4"), (Wong(), "3x3"), (Ganymede(), "4x3")]


@pytest.fixture
def proof(tmp_path):
    def build(start, score, plies=3, costliest=0, **options):
        coverage = Coverage(start.game, start.size, plies, None, costliest)
        path = tmp_path / f"{score}.npz"
        build_listing(coverage, path, searching_solver(), at_least=score, **options)
        return Table.open(path)

    return build


@pytest.mark.parametrize("above", [-3, 0, 1, 3])
@pytest.mark.parametrize(("game", "size"), BOARDS, ids=str)
def test_the_winner_of_the_test_can_secure_its_bound_whatever_the_replies(
    game, size, above, proof, built
):
    start, complete = game.position(size), built(game, size)
    score, area = complete.lookup(start).score + above, start.size.area
    table = proof(start, score)
    winner, bounds = (Side.WHITE, (-area, score - 1)) if above > 0 else (Side.BLACK, (score, area))
    assert table.info.strategy is winner
    assert table.info.command.endswith(f"--plies 3 --at-least {score}")
    solver, layer = Solver(tables=[table], memory="1M"), {start}
    for _ in range(4):
        following = set()
        for position in layer:
            # With its colours exchanged, a position may be in the table again, for the other bound.
            lower, upper = table.lookup(position)
            assert bounds[0] <= lower <= complete.lookup(position).score <= upper <= bounds[1]
            moves = position.moves()
            if moves and position.to_move is winner:
                # The solver may know of another move as good, which the table does not follow.
                named = position.play(solver.solve(position, time_limit=0).best_move)
                assert bounds[0] <= complete.lookup(named).score <= bounds[1]
                moves = layout_of(table).held(position).line
                assert moves
            following |= {position.play(move) for move in moves}
        layer = following


@pytest.mark.parametrize("above", [0, 1])
def test_only_the_last_ply_needs_a_search_to_be_checked(above, proof, searcher):
    table = proof(Ganymede().position("4x4"), 3 + above, plies=3 - above)
    report = verify(table, searcher, sample=None)
    assert report.edges <= list(layout_of(table).plies().values()).count(3 - above) < report.entries


@pytest.mark.parametrize("above", [0, 1])
@pytest.mark.parametrize("game", [Wong(), Ganymede()], ids=str)
def test_moves_beyond_the_plies_secure_the_bound_too(game, above, proof, built, monkeypatch):
    monkeypatch.setattr("smallboard.building.costliest._LEAST_COST", 0)
    start, complete = game.position("4x4"), built(game, "4x4")
    table = proof(start, complete.lookup(start).score + above, 0, 100, check=True)
    rows = list(layout_of(table).rows())
    assert sum(bool(entry.line) for _, entry in rows) > 30
    for position, ((lower, upper), _, line) in rows:
        assert lower <= complete.lookup(play_out(position, line)).score <= upper
        assert table.lookup(play_out(position, line)) is not None


@pytest.mark.parametrize("check", [False, True])
def test_a_bound_claimed_too_high_is_caught(check, proof, searcher, rewritten):
    def overclaim(_header, blocks):
        rows = len(blocks[0]) // 12
        lowers, uppers = (slice(column * rows, (column + 1) * rows) for column in (7, 8))
        blocks[0][lowers] = blocks[0][lowers].replace(b"\3", b"\4")
        blocks[0][uppers] = blocks[0][uppers].replace(b"\xfd", b"\xfc")

    path = rewritten(proof(Ganymede().position("4x4"), 3), overclaim, reseal=True)
    with pytest.raises(TableError, match="it says 4 to 16"):
        verify(Table.open(path), searcher, sample=None, check=check)


@pytest.mark.parametrize("plies", [0, 1, 2, 100])
def test_two_proofs_that_meet_give_the_score(plies, proof):
    start = Wong().position("3x3")
    solver = Solver(tables=[proof(start, 3, plies), proof(start, 4, plies)], memory="1M")
    answer = solver.solve(start, time_limit=0, line=False)
    assert (answer.score, answer.source, answer.nodes) == (3, Source.TABLE, 0)
    assert play_out(start, solver.solve(start).line).final_score == 3


def test_a_killed_build_keeps_its_proof_and_reads_the_table_off_it(proof, tmp_path, monkeypatch):
    start, work, take_in = Ganymede().position("6x5"), [], Frontier.take_in

    def counting(frontier, leaf, result, runner):
        work.append(result.work)
        take_in(frontier, leaf, result, runner)

    def kill(stage, _done, _total):
        if stage.startswith("ply"):
            raise KeyboardInterrupt

    monkeypatch.setattr(Frontier, "take_in", counting)
    with pytest.raises(KeyboardInterrupt):
        proof(start, 2, on_progress=kill)
    first, work[:] = sum(work), []
    proof(start, 2)
    assert sum(work) < first / 100
    assert [path.name for path in tmp_path.iterdir()] == ["2.npz"]


@pytest.mark.parametrize(
    ("score", "plies", "cause"), [(-36, 1, "from -35 to 36"), (37, 1, "37"), (1, 12, "memory")]
)
def test_refuses_at_the_start_what_cannot_be_done(score, plies, cause, proof, tmp_path):
    with pytest.raises(OptionError, match=cause):
        proof(Ganymede().position("6x6"), score, plies)
    assert not list(tmp_path.iterdir())


def test_a_strategy_that_a_mirror_proves_needs_next_to_no_search(tmp_path):
    start = Wong().position("8x6")
    coverage = Coverage(start.game, start.size, 2, None, 20)
    run = build_listing(coverage, tmp_path / "t.npz", searching_solver(), at_least=1, check=True)
    assert run.nodes < 100_000


def test_play_keeps_to_a_strategy_where_a_book_has_another_move_as_good(built, tmp_path):
    start, path = Wong().position("4x4"), tmp_path / "t.npz"
    book = built(Wong(), "4x4", 1)
    line = layout_of(book).held(start).line
    move = next(m for m in start.moves() if m != line[0] and book.lookup(start.play(m)) == (0, 0))
    row = TableKey.of(start), Bounds(0, 16), move
    compact.write(path, Coverage(start.game, start.size, 0, Side.BLACK), "", [row], {})
    solver = Solver(tables=[book, Table.open(path)], memory="1M")
    assert solver.solve(start, line=False).best_move == move
    assert solver.solve_at_least(start, 0).best_move == move
    assert solver.solve(start).line == list(line)
