"""What results/ publishes."""

import ast
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import smallboard
from smallboard import Ganymede, Solver, Source, Table, Wong
from smallboard.building.verifier import Verifier
from smallboard.building.verify import verify
from smallboard.cli import main
from support import play_out, vector_rows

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
    assert sum(path.stat().st_size for path in PUBLISHED) < 10e6
    assert sum(path.stat().st_size for path in (ROOT / "results").rglob("*")) < 25e6


def tables_where(wanted):
    tables = [table for table in Table.installed() if wanted(table.info)]
    return pytest.mark.parametrize("table", tables, ids=lambda table: table.info.name)


@tables_where(lambda info: info.size.area <= 25)
def test_a_small_published_table_is_sound(table, searcher):
    report = verify(table, searcher, sample=10, check=True)
    assert (report.entries, report.searches) == (10, int(report.edges > 0))


@tables_where(lambda info: info.size.area > 25)
def test_a_large_published_table_claims_only_what_the_checker_has_accepted(table, searcher):
    """A search at its edge takes too long for a test, so this goes by results/checked.jsonl."""
    start = table.info.game.position(str(table.info.size))
    verifier, position = Verifier(table, searcher), start
    while bounds := table.lookup(position):  # from the start to the edge
        entry = verifier.check_entry(position, bounds)
        verifier.check_children(position, entry)
        position = position.play((entry.line or position.moves())[0])
    assert position != start

    question = {"game": start.game.name, **start.game.options, "position": str(start)}
    records = map(json.loads, (ROOT / "results/checked.jsonl").read_text().splitlines())
    records = [each | each.get("claim", {}) for each in records]
    accepted = [each for each in records if question.items() <= each.items() and each["certified"]]
    lower, upper = table.lookup(start)
    assert max(each["lower"] for each in accepted) >= lower
    assert min(each["upper"] for each in accepted) <= upper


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
    ("start", "score"), [(Wong().position("7x7"), 1), (Ganymede().position("7x6"), 2)], ids=repr
)
def test_a_larger_start_has_its_score_and_a_line_without_a_search(start, score):
    answer = Solver().solve(start, time_limit=0)
    assert (answer.source, answer.timed_out, answer.nodes) == (Source.TABLE, False, 0)
    assert play_out(start, answer.line).final_score == answer.score == score
