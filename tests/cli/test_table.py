import json
import shlex
import signal
import subprocess
import sys

import pytest

from smallboard import Table, Wong
from smallboard.cli import main

KILLED_AFTER_A_SAVE = """
import signal
from smallboard.building.workspace import Workspace
from smallboard.cli import main

save = Workspace.save_if_due
Workspace.save_if_due = lambda *given: (save(*given), signal.raise_signal(signal.SIGKILL))
main()
"""


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder, checks its exit status, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run_command(command, status=0):
        assert main(shlex.split(command)) == status
        out, err = capsys.readouterr()
        return err if status else out

    return run_command


def test_build_describe_verify_export_and_use_a_table(run, tmp_path):
    made = json.loads(run("table build wong 4x3 --drops 3 --output t.npz --json"))
    assert made == json.loads(run("table info t.npz --json"))
    assert (made["game"], made["drops"], made["size"], made["plies"]) == ("wong", 3, "4x3", None)
    assert made["command"] == "smallboard table build wong 4x3 --drops 3"
    assert made["checksum"] in run("table info t.npz")
    assert "30 entries agree with their children" in run("table verify t.npz --sample 30")
    run("table export t.npz --output t.jsonl")
    assert len((tmp_path / "t.jsonl").read_text().splitlines()) == made["positions"]
    for command in ("solve", "analyze"):
        ask = f"{command} wong 4x3 --drops 3 --json"
        searched, tabled = json.loads(run(ask)), json.loads(run(f"{ask} --table t.npz"))
        assert (searched["source"], tabled["source"]) == ("search", "table")
        assert searched["score"] == tabled["score"]


def test_build_a_strategy_and_verify_all_of_it(run):
    assert "strategy for White: 2 plies" in run(
        "table build ganymede 3x3 --plies 2 --strategy white -o t.npz"
    )
    report = json.loads(run("table verify t.npz --all --json"))
    assert report["checked"]["entries"] == report["positions"]
    assert report["checked"]["searches"] >= report["checked"]["edges"] > 0


def test_installed_tables_are_listed_used_and_found_by_name(run):
    listed = {json.loads(line)["name"] for line in run("table list --json").splitlines()}
    assert {"wong-4x4.npz", "ganymede-5x4-required.npz"} <= listed
    assert len(run("table list").splitlines()) == len(listed) + 1
    assert "Wong's Game 4x4, drops 3" in run("table info wong-4x4.npz")
    assert json.loads(run("solve wong 4x4 --json"))["source"] == "table"
    assert json.loads(run("solve wong 4x4 --json --no-tables"))["source"] == "search"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("table build wong '.../.../... x' -o t.npz", "cannot read the size"),
        ("table build wong 3x3 --slide optional -o t.npz", "not an option"),
        ("table build wong 3x3 --strategy black -o t.npz", "add --plies"),
        ("table build wong 3x3 --time 1 -o t.npz", "add --plies"),
        ("table build wong 3x3 --at-least 1 -o t.npz", "add --plies"),
        ("table build wong 3x3 --cluster nowhere -o t.npz", "add --plies"),
        ("table build wong 3x3 --plies 1 --at-least 1 --time 1 -o t.npz", "leave out"),
        ("table build wong 3x3 --check -o t.npz", "add --plies"),
        ("table build wong 3x3 --moves b2 -o t.npz", "add --plies"),
        ("table build wong 3x3 --plies 1 --moves 'b2 b2' -o t.npz", "b2 is taken"),
        ("table build wong 3x3 --plies 1 --check --table wong-3x3.npz -o t.npz", "leave out"),
        ("table build wong 3x3 --costliest -1 -o t.npz", "costliest must be"),
        ("table build wong 3x3 --costliest 99999999999999 -o t.npz", "memory"),
        ("table build wong 3x3 --plies -1 -o t.npz", "plies must be"),
        ("table build wong 3x3 --threads 0 -o t.npz", "threads must be"),
        ("table build wong 6x6 -o t.npz", "too big"),
        ("table build wong 3x3 -o .", "is a folder"),
        ("table build wong 3x3 -o nowhere/t.npz", "no folder nowhere"),
        ("table info missing.npz", "missing.npz cannot be read"),
        ("table verify junk.npz", "junk.npz is truncated"),
        ("table export wong-3x3.npz -o t.xlsx", ".csv, .jsonl, .parquet"),
        ("solve wong 3x3 --table junk.npz", "junk.npz is truncated"),
        ("solve wong 3x3 --table junk.npz --no-tables", "contradict"),
        ("solve wong 3x3 --table junk.npz --server 127.0.0.1:0", "leave it out with --server"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(command, cause, run, tmp_path):
    (tmp_path / "junk.npz").write_text("junk")
    (message,) = run(command, status=2).splitlines()
    assert cause in message
    assert [path.name for path in tmp_path.iterdir()] == ["junk.npz"]


def test_a_killed_build_resumes(built, run, tmp_path):
    command = "table build wong 3x3 --threads 1 -o t.npz"
    killed = subprocess.run([sys.executable, "-c", KILLED_AFTER_A_SAVE, *command.split()])
    assert killed.returncode == -signal.SIGKILL
    assert (tmp_path / "t.npz.partial" / "saved").exists()
    assert not (tmp_path / "t.npz").exists()
    run(command)
    assert Table.open("t.npz").info.checksum == built(Wong(), "3x3").info.checksum


def test_a_look_up_does_not_wait_for_numpy():
    script = "import sys, smallboard as s; s.Solver().solve(s.Wong().position('4x4'))"
    subprocess.run(
        [sys.executable, "-c", f"{script}; sys.exit('numpy' in sys.modules)"], check=True
    )
