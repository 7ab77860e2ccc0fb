"""What the commands tell a person about a table."""

import io
import json

import pytest

from smallboard import Solver, Table, Wong
from support import play_out


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("", "+3"),
        ("--plies 1 --at-least 2", "at least +2"),
        ("--plies 1 --at-least 4", "at most +3"),
    ],
)
def test_a_build_says_what_it_proved(run, flags, said):
    assert f"Score:     {said} from the empty" in run(f"table build wong 3x3 {flags} -o t.npz").out


def test_the_list_gives_each_score(run):
    rows = {line.split()[0]: line for line in run("table list").out.splitlines()}
    assert rows["wong-3x3.npz"].endswith("  +3")
    assert rows["wong-7x6-white.npz"].endswith("  at most 0")


def test_verify_lists_only_the_checks_that_it_made(run):
    checks = run("table verify wong-3x3.npz --sample 20").out.partition("Claim:")[0]
    lines = checks.splitlines()[1:]
    assert lines[0].strip() == "1 block matches its checksum (all)"
    assert lines[-1].strip().startswith("1 late position has ")
    assert all(int(line.split()[0]) > 0 for line in lines)


@pytest.mark.parametrize("command", ["solve", "analyze", "play", "review"])
def test_a_table_for_other_rules_gets_a_warning(run, monkeypatch, command):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    run("table build wong 3x2 -o t.npz")
    for served in ("3x2", "2x3"):
        assert run(f"{command} wong {served} --moves a1 --table t.npz").err == ""
    for other in ("4x2", "3x2 --drops 2"):
        status, _, err = run(f"{command} wong {other} --moves a1 --table t.npz")
        assert status == 0
        assert err == "Warning: t.npz is not used, as it is for Wong's Game 3x2, drops 1.\n"


def test_only_a_checked_build_says_that_the_checker_accepted_it(run):
    build = "table build ganymede 4x3 --plies 2 --at-least 2 --output"
    assert "checker" not in run(f"{build} plain.npz").out
    assert "certified" not in json.loads(run(f"{build} plain-json.npz --json").out)
    assert "The checker accepted" in run(f"{build} checked.npz --check").out
    record = json.loads(run(f"{build} checked-json.npz --check --json").out)
    assert (record["certified"], record["claim"]["lower"], record["resumed"]) == (True, 2, 0)
    assert record["nodes"] > 0


def test_a_line_is_built_on_two_proofs_and_names_them(run):
    for name, score in (("black", 1), ("white", 2)):
        run(f"table build wong 5x5 --plies 2 --at-least {score} --output {name}.npz")
    build = "table build wong 5x5 --plies 0 --table black.npz --table white.npz"
    record = json.loads(run(f"{build} --output line.npz --json").out)
    assert record["command"].endswith("--plies 0 --table black.npz --table white.npz")
    start, solver = Wong().position("5x5"), Solver(tables=[Table.open("line.npz")])
    answer = solver.solve(start, time_limit=0)
    assert (answer.score, answer.nodes, play_out(start, answer.line).final_score) == (1, 0, 1)
    assert run("table verify line.npz --check").status == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("3x3", "add --plies"),
        ("3x3 --plies 1 --at-least 1", "leave out --table"),
        ("4x3 --plies 0", "other rules or another size"),
    ],
)
def test_a_build_refuses_a_table_that_it_cannot_use(run, flags, cause):
    status, _, err = run(f"table build wong {flags} --table wong-3x3.npz --output t.npz")
    assert (status, cause in err) == (2, True)
