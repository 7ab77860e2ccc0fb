import sys

import duckdb
import pytest

from smallboard import Ganymede, OptionError, Side, Solver, Table, TableError, Wong
from smallboard.building.listing import build_listing
from smallboard.tables.coverage import Coverage
from smallboard.tables.export import export
from support import VECTORS, images, minimax

COLUMNS = ["game", "drops", "slide", "position", "lower", "upper", "score", "best_moves"]
SUFFIXES = [".csv", ".jsonl", ".parquet"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_duckdb_finds_the_outside_solvers_figures_in_an_export(suffix, built, tmp_path):
    slides = ("required", "if-able", "optional")
    tables = [built(Wong(), "3x3"), *(built(Ganymede(slide=slide), "3x3") for slide in slides)]
    matches = []
    for number, table in enumerate(tables):
        path = tmp_path / f"{number}{suffix}"
        export(table, path, unfold=True)
        assert duckdb.sql(f"FROM '{path}'").columns == [*COLUMNS, "canonical"]
        matches += duckdb.sql(f"""
            SELECT ours.score = theirs.score AND ours.best_moves = theirs.best_moves
            FROM '{path}' ours JOIN '{VECTORS / "positions.tsv"}' theirs USING (game, position)
            WHERE option = coalesce('drops=' || drops::TEXT, 'slide=' || slide::TEXT)
        """).fetchall()
    assert matches == [(True,)] * (20 + 3 * 16)


@pytest.mark.parametrize("plies", [None, 2])
def test_unfolding_names_each_class_by_its_folded_row(plies, built, tmp_path):
    table = built(Ganymede(), "3x3", plies)
    export(table, tmp_path / "folded.csv")
    export(table, tmp_path / "all.csv", unfold=True)
    folded = duckdb.sql(f"FROM '{tmp_path}/folded.csv'")
    assert folded.columns == COLUMNS + ["ply", "securing_move"] * bool(plies)
    assert len(folded) == table.info.positions
    named = f"SELECT * EXCLUDE canonical FROM '{tmp_path}/all.csv' WHERE position = canonical"
    assert duckdb.sql(named).fetchall() == folded.fetchall()


def test_the_best_moves_of_a_book_are_best_in_every_orientation(built, tmp_path):
    rows = []
    for plies in (None, 2):
        export(built(Ganymede(), "3x3", plies), tmp_path / "rows.csv", unfold=True)
        query = f"SELECT position, coalesce(best_moves, '') FROM '{tmp_path}/rows.csv'"
        query += " WHERE ply NOT NULL" * bool(plies)
        rows.append({text: set(moves.split()) for text, moves in duckdb.sql(query).fetchall()})
    complete, opening = rows
    assert opening[".../.../... x"] == complete[".../.../... x"]
    for text, moves in opening.items():
        assert moves <= complete[text]
        assert bool(moves) == bool(complete[text])


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_strategy_can_be_played_from_its_export(suffix, built, tmp_path):
    export(built(Ganymede(), "3x3", 3, Side.WHITE), tmp_path / f"rows{suffix}", unfold=True)
    query = f"SELECT position, ply, securing_move, score FROM '{tmp_path}/rows{suffix}'"
    query += " WHERE ply NOT NULL"
    rows = {Ganymede().position(text): rest for text, *rest in duckdb.sql(query).fetchall()}
    layer, plies = {Ganymede().position("3x3")}, {}
    for ply in range(4):
        plies |= {image: ply for position in layer for image in images(position)}
        layer = {
            position.play(move)
            for position in layer
            if not position.is_over
            for move in (position.moves() if ply % 2 == 0 else [rows[position][1]])
        } - plies.keys()
    assert {position: ply for position, (ply, _, _) in rows.items()} == plies
    assert plies[Ganymede().position(".../.../... o pass")] == 1  # with no stone on the board
    for position, (_, move, score) in rows.items():
        assert position.is_over if move is None else minimax(position.play(move)) == score


def test_a_strategy_for_a_bound_has_securing_moves_and_no_best_ones(tmp_path):
    export(Table.open("wong-7x5-black.npz"), tmp_path / "rows.csv")
    query = f"""
        SELECT DISTINCT ply, best_moves, securing_move IS NULL FROM '{tmp_path}/rows.csv'
        WHERE position LIKE '% x' ORDER BY ply NULLS LAST
    """
    assert duckdb.sql(query).fetchall() == [(ply, None, False) for ply in (0, 2, 4, None)]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_bounds_have_no_score(suffix, tmp_path):
    start, path = Wong().position("5x5"), tmp_path / "table.npz"
    solver = Solver(tables=[], memory="1M")
    build_listing(Coverage(start.game, start.size, 0), path, solver, time_limit=0)
    export(Table.open(path), tmp_path / f"rows{suffix}")
    query = f"SELECT DISTINCT drops, slide, lower < upper, score FROM '{tmp_path}/rows{suffix}'"
    assert duckdb.sql(query).fetchall() == [(4, None, True, None)]


def test_a_failed_export_leaves_the_old_file(built, rewritten, tmp_path):
    damaged = rewritten(built(Wong(), "3x3"), lambda _, blocks: blocks[0].pop(), reseal=False)
    output = tmp_path / "rows.csv"
    output.write_text("old")
    with pytest.raises(TableError):
        export(Table(damaged), output)
    assert output.read_text() == "old"
    assert set(tmp_path.iterdir()) == {damaged, output}


def test_parquet_names_its_extra(built, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(OptionError, match=r"\[parquet\]"):
        export(built(Wong(), "3x3"), tmp_path / "rows.parquet")
