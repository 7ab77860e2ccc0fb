import shutil
from pathlib import Path

import pytest

from smallboard import Ganymede, Wong
from smallboard.cli import main
from support import searching_solver, stored, stored_bounds

START = Ganymede().position("6x5")
KEPT = Path(__file__).parent / "kept"


def compact(source, output, most):
    return main(["checkpoint", "compact", str(source), "--output", str(output), "--most", most])


def test_another_solver_goes_on_from_the_top_of_an_unfinished_proof(
    tmp_path, small_jobs, stop_after, capsys
):
    whole, small = tmp_path / "whole", tmp_path / "small"
    first = searching_solver().solve(START, checkpoint=whole, stop=stop_after(900))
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
        ("sound", "sound", "2M", "the checkpoint itself"),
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
