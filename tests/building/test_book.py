"""Books, and strategies of best play."""

import random
from dataclasses import replace

import pytest

from smallboard import Ganymede, OptionError, Side, Size, Solver, Source, Table, Wong
from smallboard.building import searches
from smallboard.building.listing import build_listing
from smallboard.building.settling import Settler
from smallboard.building.verifying.verify import verify
from smallboard.building.workspace import Workspace
from smallboard.tables.coverage import Coverage
from smallboard.tables.formats import compact
from smallboard.tables.formats.orientation import class_of
from smallboard.tables.table import layout_of
from support import play_out, random_game, search_for, searching_solver, stored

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
            return [solver.solve(position, time_limit=0, line=False).best_move]
        return position.moves()

    return moves_of


def least(position):
    return class_of(position).position(position)


def check_holds_just(table, positions, complete):
    """Beside them, it holds only the position after the move of each."""
    solver, layout = Solver(tables=[table], memory="1M"), layout_of(table)
    afters = {play_out(each, layout.held(each).line[:1]) for each in map(least, positions)}
    assert {class_of(each) for each in positions | afters} == {
        class_of(position) for position, _ in layout.rows()
    }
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


@pytest.mark.parametrize("strategy", [None, *Side])
@pytest.mark.parametrize(("game", "size"), [(Wong(), "4x4"), (Ganymede(), "4x4")], ids=str)
def test_entries_beyond_the_plies_are_right_too(game, size, strategy, built, monkeypatch):
    monkeypatch.setattr("smallboard.building.costliest._LEAST_COST", 0)
    table, complete = built(game, size, 1, strategy, 200), built(game, size)
    rows = list(layout_of(table).rows())
    assert max(len(position.black | position.white) for position, _ in rows) > 3
    assert len(rows) <= built(game, size, 1, strategy).info.positions + 2 * 200
    for position, (bounds, _, line) in rows:
        assert complete.lookup(position) == bounds == complete.lookup(play_out(position, line[:1]))


def test_the_costliest_are_those_that_a_search_finds_costly(built):
    start = Wong().position("5x5")
    table, nodes = built(start.game, "5x5", 0, None, 400), {True: [], False: []}
    for seed in range(60):
        position = random_game(start, random.Random(seed))[2 + seed % 3]
        searched = searching_solver(memory="4M").solve(position, line=False)
        nodes[table.lookup(position) is not None].append(searched.nodes)
    held, left = (sorted(nodes[kind]) for kind in (True, False))
    assert held[len(held) // 2] > 2 * left[len(left) // 2]


def test_an_entry_takes_a_few_bytes(built):
    table = built(Ganymede(), "5x4", 0, None, 1500)
    assert table.info.positions > 1500
    assert table.path.stat().st_size < 4 * table.info.positions


def test_tables_and_the_engine_agree_on_the_image_that_stands_for_a_class():
    starts = [Wong().position("9x9"), Wong().position("3x7"), Ganymede().position("5x5")]
    for position in (each for start in starts for each in random_game(start, random.Random(1))):
        game = search_for(position, 1024).game
        assert class_of(position).node == game.canonical(game.node(position))


def test_a_table_may_start_after_some_moves(built, searcher, tmp_path):
    start, path = Wong().position("4x4").play("d3"), tmp_path / "table.npz"
    build_listing(Coverage(start.game, start.size, 1, moves=("d3",)), path, searcher, check=True)
    table = Table.open(path)
    assert table.info.command.endswith("--moves d3 --plies 1")
    assert table.lookup(Wong().position("4x4")) is None
    for position in (start, *map(start.play, start.moves())):
        assert table.lookup(position) == built(Wong(), "4x4").lookup(position)
    assert str(start) in verify(table, searcher, sample=None, check=True).checker.said


def test_plies_beyond_the_end_give_every_reachable_position(built):
    assert built(Wong(), "3x3", 10**9).info.positions == built(Wong(), "3x3").info.positions


def test_a_table_of_several_blocks(built, searcher, tmp_path, monkeypatch):
    monkeypatch.setattr(compact, "ROWS_PER_BLOCK", 5)
    monkeypatch.setattr(compact, "LINES_PER_BLOCK", 5)
    whole = built(Wong(), "4x4", 2)
    coverage = Coverage(whole.info.game, whole.info.size, 2)
    build_listing(coverage, tmp_path / "table.npz", searcher)
    table = Table.open(tmp_path / "table.npz")
    assert layout_of(table).archive.block_count > 5
    check_holds_just(table, walk(table, lambda position: position.moves()), built(Wong(), "4x4"))


@pytest.mark.parametrize("strategy", [None, Side.WHITE])
def test_a_time_limit_gives_true_bounds_and_moves_that_secure_them(strategy, built, tmp_path):
    start, complete = Ganymede().position("4x4"), built(Ganymede(), "4x4")
    coverage, path = Coverage(start.game, start.size, 2, strategy), tmp_path / "table.npz"
    build_listing(coverage, path, Solver(tables=[], memory="1M"), time_limit=0)
    table = Table.open(path)
    lower, upper = table.lookup(start)
    assert lower < complete.lookup(start).score < upper
    assert "--time 0" in table.info.command
    verify(table, Solver(tables=[], threads=1, memory="16M"), sample=None)
    answer = Solver(tables=[table], memory="16M").solve(start)
    assert (answer.source, answer.score) == (Source.SEARCH, complete.lookup(start).score)
    assert play_out(start, answer.line).final_score == answer.score


@pytest.mark.parametrize(("stage", "check"), [("ply 2", False), ("costliest", True)])
def test_resumes_without_searching_again(stage, check, searcher, tmp_path, monkeypatch):
    monkeypatch.setattr("smallboard.building.workspace._WORK_PER_SAVE", 0)
    monkeypatch.setattr("smallboard.building.growing._BATCH", 1)
    monkeypatch.setattr("smallboard.building.costliest._LEAST_COST", 0)
    coverage, path, asked = Coverage(Wong(3), Size(4, 4), 2, None, 30), tmp_path / "table.npz", []
    settle = Settler.settle

    def counting(settler, keys):
        for key, settled in settle(settler, keys):
            yield key, settled
            asked.append(key)

    def kill(*progress):
        if progress[:2] == (stage, 20):
            raise KilledError

    monkeypatch.setattr(Settler, "settle", counting)
    with pytest.raises(KilledError):
        build_listing(coverage, path, searcher, check=check, on_progress=kill)
    before = len(asked)
    assert not path.exists()
    deeper = replace(coverage, costliest=40)
    assert (build_listing(deeper, path, searcher, check=check).checker is not None) == check
    assert 20 <= before < len(set(asked)) == len(asked)
    verify(Table.open(path), searcher, sample=None)


def test_no_search_drops_the_checkpoint_of_another(tmp_path, small_jobs, monkeypatch):
    monkeypatch.setattr(Workspace, "save_if_due", lambda *_: None)
    monkeypatch.setattr(searches, "WORK_OF_A_TRY", 1)
    coverage, path, kept = Coverage(Wong(3), Size(4, 4), 1), tmp_path / "table.npz", []
    for last in (2, 1):

        def kill(stage, done, _total, last=last):
            if (stage, done) == ("ply 1", last):
                raise KilledError

        with pytest.raises(KilledError):
            build_listing(coverage, path, searching_solver(), on_progress=kill)
        kept.append(set(stored(tmp_path / "table.npz.partial/checkpoint")[0].vertices))
    assert kept[1] >= kept[0] > set()


@pytest.mark.parametrize(
    ("game", "size", "plies", "cause"),
    [(Ganymede(), "6x6", 8, "memory"), (Wong(), "6x6", 40, "memory"), (Wong(), "9x9", 1, "--time")],
)
def test_refuses_at_the_start_what_cannot_be_done(game, size, plies, cause, searcher, tmp_path):
    start = game.position(size)
    with pytest.raises(OptionError, match=cause):
        build_listing(Coverage(start.game, start.size, plies), tmp_path / "table.npz", searcher)
    assert not list(tmp_path.iterdir())
