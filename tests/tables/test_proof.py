import pytest

from smallboard import Bounds, Ganymede, OptionError, Side, Solver, Source, Table, TableError, Wong
from smallboard.building.proof import build_proof
from smallboard.building.verify import Verifier, verify
from smallboard.proof.frontier import Frontier
from smallboard.tables.batch import notation_of
from smallboard.tables.coverage import Coverage
from smallboard.tables.entry import TableKey
from support import play_out, searching_solver

BOARDS = [(Wong(), "4x4"), (Wong(), "3x3"), (Ganymede(), "4x3")]


@pytest.fixture
def proof(tmp_path):
    def build(start, score, plies=3, solver=None, **options):
        path, coverage = tmp_path / f"{score}.npz", Coverage(start.game, start.size, plies)
        build_proof(coverage, score, path, solver or searching_solver(), **options)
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
            assert table.lookup(position) == bounds
            assert bounds[0] <= complete.lookup(position).score <= bounds[1]
            moves = position.moves()
            if moves and position.to_move is winner:
                # The solver may know of another move as good, which the table does not follow.
                named = position.play(solver.solve(position, time_limit=0).best_move)
                assert bounds[0] <= complete.lookup(named).score <= bounds[1]
                moves = Verifier(table, solver).check_entry(position, Bounds(*bounds)).line[:1]
            following |= {position.play(move) for move in moves}
        layer = following


@pytest.mark.parametrize("above", [0, 1])
def test_only_the_last_ply_needs_a_search_to_be_checked(above, proof, searcher):
    table = proof(Ganymede().position("4x4"), 3 + above, plies=2)
    report = verify(table, searcher, sample=None)
    stones = [count for batch in table.batches() for count in abs(batch.boards).sum(axis=(1, 2))]
    assert report.edges <= sum(count == 2 for count in stones) + 2  # two may follow a pass
    assert 0 < report.edges < report.entries


def test_a_bound_claimed_too_high_is_caught(proof, searcher, rewritten):
    def overclaim(_header, blocks):
        blocks[0][:] = blocks[0].replace(b"\t3\t16\t", b"\t4\t16\t")

    path = rewritten(proof(Ganymede().position("4x4"), 3), overclaim, reseal=True)
    with pytest.raises(TableError, match="it says 4 to 16"):
        verify(Table.open(path), searcher, sample=None)


@pytest.mark.parametrize("plies", [0, 1, 2, 100])
def test_two_proofs_that_meet_give_the_score(plies, proof):
    start = Wong().position("3x3")
    solver = Solver(tables=[proof(start, 3, plies), proof(start, 4, plies)], memory="1M")
    answer = solver.solve(start, time_limit=0, line=False)
    assert (answer.score, answer.source, answer.nodes) == (3, Source.TABLE, 0)
    assert play_out(start, solver.solve(start).line).final_score == 3


@pytest.mark.parametrize("above", [0, 1])
def test_every_entry_has_a_game_that_keeps_the_bound(above, proof, small_jobs):
    table = proof(Ganymede().position("4x4"), 3 + above, plies=2)
    for batch in table.batches():
        for text in notation_of(batch):
            position = Ganymede().position(text)
            (lower, upper), _, line = table._layout.entry(TableKey.of(position))
            assert lower <= play_out(position, line).final_score <= upper


def test_a_killed_build_keeps_its_proof_and_reads_the_table_off_it(proof, tmp_path, monkeypatch):
    start, work, take_in = Ganymede().position("6x5"), [], Frontier.take_in

    def counting(frontier, leaf, result, runner):
        work.append(result.work)
        take_in(frontier, leaf, result, runner)

    def kill(stage, _done, _total):
        if stage == "ply 0":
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
