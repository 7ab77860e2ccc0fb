import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from smallboard import Ganymede, Wong
from smallboard.cli import main
from smallboard.proof import deadline
from smallboard.proof.certificates.record import recorded
from support import searching_solver, stored, stored_bounds

SMALL = Wong().position("5x5")
START = Ganymede().position("6x5")
KEPT = Path(__file__).parent / "kept"


def compact(source, output, most="2M", *flags):
    return main(["checkpoint", "compact", str(source), "-o", str(output), "--most", most, *flags])


def test_another_solver_goes_on_from_the_top_of_an_unfinished_proof(
    tmp_path, small_jobs, stop_after, capsys
):
    whole, small = tmp_path / "whole", tmp_path / "small"
    first = searching_solver().solve(START, checkpoint=whole, stop=stop_after(1500))
    before = whole.read_bytes()
    assert compact(whole, small, "100K") == 0
    assert "open tests" in capsys.readouterr().out
    assert whole.read_bytes() == before
    assert 80 << 10 < small.stat().st_size <= 100 << 10 < len(before) / 2
    assert stored(small)[0].attempts == stored(whole)[0].attempts != {}
    assert set(stored_bounds(small, START)) < set(stored_bounds(whole, START))

    at_once = searching_solver().solve(START, checkpoint=small, time_limit=0)
    assert first.timed_out
    assert (at_once.lower, at_once.upper) == (first.lower, first.upper)
    rest = searching_solver().solve(START, checkpoint=small, line=False)
    assert rest.score == 2
    assert rest.nodes < searching_solver().solve(START, line=False).nodes - first.nodes / 2


def test_a_resumed_proof_shows_the_share_that_was_done(
    tmp_path, small_jobs, stop_after, monkeypatch
):
    def shares(checkpoint, jobs):
        reports, stop = [], stop_after(jobs)
        searching_solver().solve_at_least(
            START, 3, checkpoint=checkpoint, stop=stop, on_progress=reports.append
        )
        return [report.proof_done for report in reports if report.proof_done]

    monkeypatch.setattr(deadline, "SECONDS_BETWEEN_REPORTS", 0)
    before = shares(tmp_path / "whole", 500)[-1]
    assert compact(tmp_path / "whole", tmp_path / "small") == 0
    assert shares(tmp_path / "small", 10)[-1] == pytest.approx(before, rel=0.15)


@pytest.mark.parametrize("version", [1, 2])
def test_every_format_can_be_compacted_and_keeps_its_engines(version, tmp_path):
    source = shutil.copy(KEPT / f"wong-5x5-format-{version}.checkpoint", tmp_path / "source")
    assert compact(source, tmp_path / "small", "2M") == 0
    assert stored(tmp_path / "small")[0].vertices == stored(source)[0].vertices
    start = Wong().position("5x5")
    assert searching_solver().solve(start, checkpoint=tmp_path / "small").score == 1


@pytest.mark.parametrize(
    ("source", "output", "most", "cause"),
    [
        ("missing", "small", "2M", "there is no checkpoint"),
        ("notes", "small", "2M", "not a smallboard checkpoint"),
        ("empty", "small", "2M", "is empty"),
        ("sound", "sound", "2M", "also an input"),
        ("sound", "small", "4K", "allow more"),
        ("sound", "small", "lots", "512M"),
        ("sound", "no/small", "2M", "no folder"),
    ],
)
def test_what_is_refused(source, output, most, cause, tmp_path, capsys):
    shutil.copy(KEPT / "wong-5x5-format-2.checkpoint", tmp_path / "sound")
    (tmp_path / "notes").write_text("my notes\n" * 50)
    (tmp_path / "empty").touch()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert compact(tmp_path / source, tmp_path / output, most) == 2
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.fixture
def source(tmp_path):
    return Path(shutil.copy(KEPT / "wong-5x5-format-2.checkpoint", tmp_path / "source"))


def test_an_output_is_replaced_only_while_it_has_no_work_of_its_own(source, tmp_path, capsys):
    small, whole = tmp_path / "small", source.read_bytes()
    assert compact(source, small, "28K") == 0
    assert compact(small, source) == 2
    assert "larger checkpoint" in capsys.readouterr().err
    assert source.read_bytes() == whole

    searching_solver().solve(SMALL.play("a1"), checkpoint=source, line=False)
    assert compact(source, small) == compact(source, small) == 0

    searching_solver().solve(SMALL.play("b1"), checkpoint=small, line=False)
    before = small.read_bytes()
    assert compact(source, small) == 2
    assert "--force" in capsys.readouterr().err
    assert small.read_bytes() == before
    assert compact(source, small, "2M", "--force") == 0
    assert stored(small)[0].vertices == stored(source)[0].vertices


def test_the_checkers_record_goes_with_it(tmp_path, capsys):
    whole, small = tmp_path / "whole", tmp_path / "small"
    searching_solver().solve(SMALL, checkpoint=whole, check=True)
    assert compact(whole, small) == compact(whole, small) == 0
    assert f"Wrote {small}.checked" in capsys.readouterr().out
    record = Path(f"{small}.checked")
    assert record.read_bytes() == Path(f"{whole}.checked").read_bytes()
    assert searching_solver().solve(SMALL, checkpoint=small, check=True).resumed > 0

    searching_solver().solve(SMALL.play("a1"), checkpoint=small, check=True)
    small.unlink()
    before = record.read_bytes()
    assert compact(whole, small) == 2
    assert "has facts that" in capsys.readouterr().err
    assert (record.read_bytes(), small.exists()) == (before, False)


def test_a_cut_record_keeps_the_costly_facts_and_adds_none(tmp_path, small_jobs, stop_after):
    whole, small = tmp_path / "whole", tmp_path / "small"
    first = searching_solver().solve(START, checkpoint=whole, check=True, stop=stop_after(1500))
    assert first.timed_out
    for most in ("100K", "64K"):  # the second replaces the first, which has nothing of its own
        small.unlink(missing_ok=True)
        assert compact(whole, small, most, "--cut-record") == 0
    every, kept = (set(recorded(Path(f"{path}.checked"), START)) for path in (whole, small))
    assert kept < every

    rest = searching_solver().solve(START, checkpoint=small, check=True, line=False)
    assert (rest.score, rest.certified) == (2, True)
    assert rest.resumed >= len(kept) > 0
    assert rest.nodes < searching_solver().solve(START, check=True, line=False).nodes


CRASHING = """
import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.execute("PRAGMA cache_size = 1")
database.execute("DELETE FROM vertices")
database.execute("UPDATE pages SET entries = zeroblob(50000)")
os._exit(0)
"""


def test_a_stale_journal_is_not_rolled_into_the_output(source, tmp_path):
    small = tmp_path / "small"
    assert compact(source, small, "28K") == 0
    subprocess.run([sys.executable, "-c", CRASHING, small], check=True)
    assert Path(f"{small}-journal").stat().st_size
    small.unlink()
    assert compact(source, small) == 0
    assert stored_bounds(small, SMALL)
    assert set(stored_bounds(small, SMALL)) == set(stored_bounds(source, SMALL))


def test_it_needs_neither_serialize_nor_a_positional_timeout(source, tmp_path, monkeypatch):
    class Plain(sqlite3.Connection):
        serialize = None

    def connect(database, *, plain=sqlite3.connect, **options):  # as from Python 3.15
        return plain(database, factory=Plain, **options)

    monkeypatch.setattr(sqlite3, "connect", connect)
    assert compact(source, tmp_path / "small") == 0
    assert searching_solver().solve(SMALL, checkpoint=tmp_path / "small").score == 1
