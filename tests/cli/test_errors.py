"""Whatever goes wrong ends in a short message and the right exit status."""

import pytest

from smallboard import Solver


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("frobnicate", "No such command"),
        ("solve", "Missing argument 'GAME'"),
        ("solve wong", "Missing argument 'POSITION'"),
        ("solve chess 4x4", "'wong', 'ganymede'"),
        ("solve wong 4x4 --fast", "No such option"),
        ("solve wong 10x10", "width and height are 2 to 9"),
        ("solve wong '.../../... x'", "rows differ in length"),
        ("solve wong '.q./.../... x'", "unknown mark 'q'"),
        ("solve wong .../.../... x", "put quotes round a position"),
        ("solve wong 'xx./.../... o'", "placement cannot lead"),
        ("analyze ganymede 'xo/.. x'", "may not touch"),
        ("solve wong 4x4 --moves 'b2 b2'", "move 2 of --moves: b2 is illegal: b2 is taken"),
        ("solve wong 4x4 --moves b2 c3", "unexpected 'c3'"),
        ("solve wong 4x4 --moves 2b", "cannot read the move '2b'"),
        ("solve wong 4x4 --slide optional", "slide is not an option of Wong's Game"),
        ("perft ganymede 4x4 --depth 1 --drops 2", "drops is not an option of Ganymede"),
        ("solve wong 4x4 --drops 9", "at most half the cells"),
        ("solve wong 4x4 --time -1", "time"),
        ("solve wong 4x4 --time nan", "time"),
        ("solve wong 4x4 --time soon", "--time"),
        ("solve wong 9x9 --komi 0.3", "komi"),
        ("solve wong 9x9 --threads 0", "threads"),
        ("solve wong 4x4 --memory lots", "memory"),
        ("solve wong 4x4 --memory 999999G", "machine"),
        ("solve wong 4x4 --checkpoint .", "is a directory"),
        ("solve wong 4x4 --server 127.0.0.1:0 --threads 2", "--threads is for a search here"),
        ("solve wong 4x4 --server 127.0.0.1:0 --memory 1G", "--memory is for a search here"),
        ("solve wong 4x4 --server 127.0.0.1:0 --no-tables", "--no-tables is for a search here"),
        ("analyze wong 4x4 --server 127.0.0.1:0 --checkpoint f", "--checkpoint is for a search"),
        (f"solve wong 4x4 --tls-ca '{__file__}'", "add --server"),
        ("solve wong 4x4 --file -", "POSITION and --file contradict"),
        ("solve wong --file missing.txt", "cannot read missing.txt: No such file"),
        ("solve wong --file .", "cannot read .: Is a directory"),
        ("solve wong --file - --checkpoint f", "--checkpoint is for one position"),
        ("solve wong --file - --slide optional", "slide is not an option"),
        ("solve wong --file - --moves 2b", "cannot read the move"),
        ("solve wong --file - --json --csv", "--json and --csv contradict"),
        (f"solve wong --file '{__file__}' --csv --threads 0", "threads"),
        ("solve wong 4x4 --csv", "--csv is for many positions"),
        ("solve wong '-q-/---/--- x'", "unknown mark 'q'"),
        ("solve ganymede 4x4 --moves a1,c3", "two moves or a broken slide"),
        ("perft wong 4x4", "--depth"),
        ("perft wong 4x4 --depth -1", "depth"),
        ("bench --memory lots", "memory"),
    ],
)
def test_bad_input_is_named_in_a_line_or_two(run, command, cause):
    status, out, err = run(command)
    assert (status, out) == (2, "")
    assert err.startswith("Error: ")
    assert cause in err.splitlines()[0]
    assert len(err.splitlines()) <= 2


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (OSError("the disk is full"), 1, "Error: the disk is full"),
        (MemoryError(), 1, "Error: out of memory: try a smaller --memory"),
        (RuntimeError("two\nlines"), 1, "Error: unexpected RuntimeError: two lines"),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_other_failures_take_one_line(run, monkeypatch, error, status, message):
    def fail(*args, **kwargs):
        raise error

    monkeypatch.setattr(Solver, "solve", fail)
    result = run("solve wong 3x3")
    assert (result.status, result.out, result.err.strip()) == (status, "", message)
