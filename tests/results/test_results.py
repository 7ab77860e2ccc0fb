"""What results/ publishes."""

import ast
import json
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import smallboard
from smallboard import Ganymede, Opponent, Side, Solver, Source, Table, Wong
from smallboard.building.verifying.verifier import Verifier
from smallboard.building.verifying.verify import verify
from smallboard.cli import main
from smallboard.tables.table import layout_of
from support import play_out, vector_rows
from support.proven_play import answers_in_game, ask_a_new_solver, published_margin

ROOT = Path(__file__).parents[2]
PUBLISHED = sorted((ROOT / "results/tables").glob("*.npz"))


def check_page(root):
    command = [sys.executable, root / "results/write_page.py", "--check"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_page_agrees_with_the_data():
    result = check_page(ROOT)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("README.md", "| 3x3 | **+3**", "| 3x3 | **+2**"),
        ("checked.jsonl", '"lower": 3, "upper": 3', '"lower": 2, "upper": 2'),
        ("scores.jsonl", '"lower": 3, "upper": 3', '"lower": 2, "upper": 2'),
    ],
)
def test_the_check_fails_if_they_disagree(name, old, new, tmp_path):
    for folder in ("results", "tests/vectors", "tests/tables"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path = tmp_path / "results" / name
    path.write_text(path.read_text().replace(old, new, 1))
    result = check_page(tmp_path)
    assert result.returncode == 1
    assert "disagree" in result.stderr


def test_the_scripts_use_only_the_public_names():
    for path in (ROOT / "results").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            match node:
                case ast.ImportFrom(module=module, names=names) if module.startswith("smallboard"):
                    assert module == "smallboard", path
                    assert {alias.name for alias in names} <= set(smallboard.__all__), path
                case ast.Import(names=names):
                    assert not any(alias.name.startswith("smallboard") for alias in names), path
                case ast.Attribute(attr=name) if name.startswith("_"):
                    assert name == "_repr_svg_", path


@pytest.mark.parametrize("name", ["wong-4x4.npz", "ganymede-4x4-required.npz"])
def test_the_published_counts_are_those_of_the_tables(name, capsys):
    assert main(["table", "stats", name, "--json"]) == 0
    fresh = json.loads(capsys.readouterr().out)
    records = map(json.loads, (ROOT / "results/counts.jsonl").read_text().splitlines())
    (published,) = (each for each in records if each["checksum"] == fresh["checksum"])
    assert all(published[key] == fresh[key] for key in ("by_stones", "by_score", "zugzwangs"))


def test_the_published_tables_are_installed_and_small():
    assert [t.info for t in Table.installed()] == [Table.open(path).info for path in PUBLISHED]
    assert sum(path.stat().st_size for path in PUBLISHED) < 20e6
    assert sum(path.stat().st_size for path in (ROOT / "results").rglob("*")) < 25e6


def tables_where(wanted):
    tables = [table for table in Table.installed() if wanted(table.info)]
    return pytest.mark.parametrize("table", tables, ids=lambda table: table.info.name)


def checked_records():
    return list(map(json.loads, (ROOT / "results/checked.jsonl").read_text().splitlines()))


@tables_where(lambda info: info.size.area <= 20 or info.name.endswith("5x5-opening.npz"))
def test_a_small_published_table_is_sound(table, searcher):
    report = verify(table, searcher, sample=10)
    assert report.entries == min(10, table.info.positions)
    assert report.searches == int(report.edges > 0)


@tables_where(lambda info: info.size.area > 25)
def test_a_large_published_table_agrees_with_the_rules_from_its_start_to_its_edge(table):
    verifier, position = Verifier(table), layout_of(table).archive.start
    while (bounds := table.lookup(position)) and not position.is_over:
        entry = verifier.check_entry(position, bounds)
        verifier.check_children(position, entry)
        position = position.play((entry.line or position.moves())[0])
    assert position != layout_of(table).archive.start


def test_the_checker_accepted_each_published_book_and_strategy_but_those_that_the_page_excepts():
    """A search at the edge of one takes too long for a test, so this goes by the record."""
    words = {record["checksum"]: record["checker"] for record in checked_records()}
    unchecked = []
    for table in (each for each in Table.installed() if each.info.kind != "complete"):
        if checker := words.get(table.info.checksum):
            start, said = layout_of(table).archive.start, json.loads(checker["said"])
            assert (said["position"], said["lower"], said["upper"]) == (
                str(start),
                *table.lookup(start),
            )
            assert len(checker["source"]) == 64
        else:
            unchecked.append(table.info.name)
    assert unchecked == ["ganymede-7x6-line.npz", "ganymede-7x7-line.npz", "wong-7x7-line.npz"]


def test_an_installed_table_is_named_for_its_board():
    for info in (table.info for table in Table.installed()):
        assert info.name.removesuffix(".npz").split("-")[:2] == [info.game.name, str(info.size)]


def test_the_solver_knows_every_certified_result_without_a_search():
    solver = Solver(memory="1M")
    for claim in (record["claim"] for record in checked_records()):
        game = Wong(claim["drops"]) if claim["game"] == "wong" else Ganymede(claim["slide"])
        answer = solver.solve(game.position(claim["position"]), time_limit=0, line=False)
        assert claim["lower"] <= answer.lower <= answer.upper <= claim["upper"]
    assert solver.solve(Wong().position("7x7").play("d4"), time_limit=0).outcome == "white"


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize(
    "start",
    [Wong().position("7x7"), Wong().position("6x6"), *map(Ganymede().position, ("6x6", "7x6"))],
    ids=lambda start: f"{start.game.name} {start.size}",
)
def test_every_move_is_proven_to_keep_the_published_bound(start, side):
    """benchmarks/tables/play.py plays more games, against the clock."""
    margin, ask = published_margin(start, side), partial(ask_a_new_solver, node_limit=100_000)
    answers = answers_in_game(start, side, 1, ask)
    assert min(side.sign * answer.secured for answer in answers) >= margin


def test_every_black_move_on_ganymede_7x7_is_proven_to_win_by_2():
    start, ask = Ganymede().position("7x7"), partial(ask_a_new_solver, node_limit=300_000)
    assert min(answer.secured for answer in answers_in_game(start, Side.BLACK, 1, ask)) >= 2


def test_every_white_move_on_ganymede_7x7_is_proven_to_lose_by_no_more_than_2():
    def ask(position):  # White's proofs are larger, so no nodes go on the exact score
        return Solver(threads=1).solve_at_least(position, 3, node_limit=1_000_000)

    answers = answers_in_game(Ganymede().position("7x7"), Side.WHITE, 1, ask)
    assert max(answer.secured for answer in answers) <= 2


def test_the_default_opponent_keeps_its_win_on_wong_7x7_against_a_strong_opening():
    position, opponent = Wong().position("7x7"), Opponent()
    for reply in ("b3", "b5", "f3"):
        position = position.play(opponent.choose(position))
        position = position.play(reply if reply in map(str, position.moves()) else "g7")
    after = position.play(opponent.choose(position))
    assert Solver(memory="1M").solve(after, time_limit=0).outcome == "black"


def test_the_installed_tables_agree_with_outside_solvers():
    tables, held = Table.installed(), 0
    for position, row in vector_rows("positions") + vector_rows("starts"):
        for bounds in filter(None, (table.lookup(position) for table in tables)):
            assert bounds.lower <= int(row["score"]) <= bounds.upper
            held += bounds.score is not None
    assert held > 230


@pytest.mark.parametrize("size", ["5x5", "6x6"])
@pytest.mark.parametrize("game", [Wong(), Ganymede()], ids=str)
def test_the_start_is_answered_without_a_search(game, size):
    start = game.position(size)
    analysis = Solver().analyze(start, time_limit=0)
    assert (analysis.source, analysis.timed_out, analysis.nodes) == (Source.TABLE, False, 0)
    assert all(move.score is not None for move in analysis.moves)
    assert play_out(start, analysis.line).final_score == analysis.score


@pytest.mark.parametrize(
    ("start", "score"),
    [(Wong().position("7x7"), 1), (Ganymede().position("7x6"), 2), (Ganymede().position("7x7"), 2)],
    ids=repr,
)
def test_a_larger_start_has_its_score_and_a_line_without_a_search(start, score):
    answer = Solver().solve(start, time_limit=0)
    assert (answer.source, answer.timed_out, answer.nodes) == (Source.TABLE, False, 0)
    assert play_out(start, answer.line).final_score == answer.score == score
