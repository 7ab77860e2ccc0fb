import pytest

from smallboard import Ganymede, OptionError, Side, Size, Solver, Source, Table, Wong
from smallboard.building import opening as building
from smallboard.building.opening import build_opening
from smallboard.building.verify import verify
from smallboard.building.workspace import Workspace
from smallboard.tables.canonical import canonicalise
from smallboard.tables.coverage import Coverage
from smallboard.tables.entry import TableKey
from support import play_out, searching_solver, stored

BOARDS = [(Wong(), "4x4"), (Ganymede(), "4x3"), (Ganymede(slide="optional"), "3x3")]


class KilledError(Exception):
    pass


def walk(table, moves_of):
    """The positions within the table's plies, by the moves that `moves_of` gives."""
    layer = {table.info.game.position(str(table.info.size))}
    seen = set(layer)
    for _ in range(table.info.plies):
        layer = {position.play(move) for position in layer for move in moves_of(position)}
        seen |= layer
    return seen


def strategy_of(solver, side):
    def moves_of(position):
        if position.to_move is side and not position.is_over:
            return [solver.solve(position, time_limit=0).best_move]
        return position.moves()

    return moves_of


def check_holds_just(table, positions, complete):
    assert (
        len({canonicalise(p.size, TableKey.of(p)).name for p in positions}) == table.info.positions
    )
    solver = Solver(tables=[table], memory="1M")
    for position in positions:
        bounds, answer = complete.lookup(position), solver.solve(position, time_limit=0)
        assert table.lookup(position) == bounds
        assert (answer.source, answer.timed_out, answer.nodes) == (Source.TABLE, False, 0)
        assert answer.line[:1] == ([] if position.is_over else [answer.best_move])
        for move in answer.line:
            position = position.play(move)
            assert complete.lookup(position) == bounds
        assert position.is_over


@pytest.mark.parametrize(("game", "size"), BOARDS, ids=str)
def test_holds_just_the_positions_within_its_plies_with_lines_of_best_play(game, size, built):
    table = built(game, size, 2)
    check_holds_just(table, walk(table, lambda position: position.moves()), built(game, size))


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize(("game", "size"), BOARDS, ids=str)
def test_a_solver_stays_within_a_strategy_whatever_other_tables_say(game, size, side, built):
    table = built(game, size, 3, side)
    solver = Solver(tables=[built(game, size), built(game, size, 2), table], memory="1M")
    check_holds_just(table, walk(table, strategy_of(solver, side)), built(game, size))


@pytest.mark.parametrize(
    ("size", "plies", "side"), [("4x4", 6, Side.BLACK), ("4x3", 5, Side.WHITE)]
)
def test_a_strategy_picks_best_moves_that_make_it_smaller(
    size, plies, side, built, tmp_path, monkeypatch
):
    start = Ganymede(slide="optional").position(size)

    def build(name):
        coverage = Coverage(start.game, start.size, plies, side)
        build_opening(coverage, tmp_path / name, Solver(tables=[], threads=1, memory="16M"))
        return Table.open(tmp_path / name)

    thrifty = build("thrifty.npz")
    monkeypatch.setattr(building.TranspositionPreference, "cheaper_moves", lambda *_: [])
    assert thrifty.info.positions < build("plain.npz").info.positions
    solver = Solver(tables=[thrifty], memory="1M")
    check_holds_just(thrifty, walk(thrifty, strategy_of(solver, side)), built(start.game, size))


def test_plies_beyond_the_end_give_every_reachable_position(built):
    assert built(Wong(), "3x3", 10**9).info.positions == built(Wong(), "3x3").info.positions


def test_a_table_of_several_blocks(built, searcher, tmp_path, monkeypatch):
    monkeypatch.setattr(building.opening, "_BLOCK_BYTES", 200)
    whole = built(Wong(), "4x4", 2)
    coverage = Coverage(whole.info.game, whole.info.size, 2)
    build_opening(coverage, tmp_path / "table.npz", searcher)
    table = Table.open(tmp_path / "table.npz")
    assert table._layout.archive.block_count > 5
    check_holds_just(table, walk(table, lambda position: position.moves()), built(Wong(), "4x4"))


@pytest.mark.parametrize("strategy", [None, Side.WHITE])
def test_a_time_limit_gives_true_bounds_and_moves_that_secure_them(strategy, built, tmp_path):
    start, complete = Ganymede().position("4x4"), built(Ganymede(), "4x4")
    coverage, path = Coverage(start.game, start.size, 2, strategy), tmp_path / "table.npz"
    build_opening(coverage, path, Solver(tables=[], memory="1M"), time_limit=0)
    table = Table.open(path)
    lower, upper = table.lookup(start)
    assert lower < complete.lookup(start).score < upper
    assert "--time 0" in table.info.command
    verify(table, Solver(tables=[], threads=1, memory="16M"), sample=None)
    answer = Solver(tables=[table], memory="16M").solve(start)
    assert (answer.source, answer.score) == (Source.SEARCH, complete.lookup(start).score)
    assert play_out(start, answer.line).final_score == answer.score


def test_resumes_without_searching_again(built, searcher, tmp_path, monkeypatch):
    monkeypatch.setattr("smallboard.building.workspace._WORK_PER_SAVE", 0)
    whole, path, asked = built(Wong(), "4x4", 2), tmp_path / "table.npz", []
    coverage = Coverage(whole.info.game, whole.info.size, 2)

    solve = building._Builder._solve

    def counting(builder, question, line):
        asked.append(question.position)
        return solve(builder, question, line)

    monkeypatch.setattr(building._Builder, "_solve", counting)

    def kill(_stage, done, _total):
        if done == 20:
            raise KilledError

    with pytest.raises(KilledError):
        build_opening(coverage, path, searcher, on_progress=kill)
    assert len(asked) == 20
    assert not path.exists()
    build_opening(coverage, path, searcher)
    assert len(set(asked)) == len(asked)
    assert Table.open(path).info.positions == whole.info.positions


def test_no_search_drops_the_checkpoint_of_another(tmp_path, small_jobs, monkeypatch):
    monkeypatch.setattr(Workspace, "save_if_due", lambda *_: None)
    coverage, path, kept = Coverage(Wong(3), Size(4, 4), 1), tmp_path / "table.npz", []
    for last in (2, 1):

        def kill(stage, done, _total, last=last):
            if (stage, done) == ("ply 1", last):
                raise KilledError

        with pytest.raises(KilledError):
            build_opening(coverage, path, searching_solver(), on_progress=kill)
        kept.append(set(stored(tmp_path / "table.npz.partial/checkpoint")[0].vertices))
    assert kept[1] >= kept[0] > set()


@pytest.mark.parametrize(
    ("game", "size", "plies", "cause"),
    [(Ganymede(), "6x6", 8, "memory"), (Wong(), "6x6", 40, "memory"), (Wong(), "9x9", 1, "--time")],
)
def test_refuses_at_the_start_what_cannot_be_done(game, size, plies, cause, searcher, tmp_path):
    start = game.position(size)
    with pytest.raises(OptionError, match=cause):
        build_opening(Coverage(start.game, start.size, plies), tmp_path / "table.npz", searcher)
    assert not list(tmp_path.iterdir())
