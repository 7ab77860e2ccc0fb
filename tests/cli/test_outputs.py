"""What an output may replace."""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from smallboard import OptionError, Solver, Table, Wong
from smallboard.proof.checkpoints.checkpoint import Checkpoint
from smallboard_check import PROGRAM
from support import searching_solver

TESTS = Path(__file__).parents[1]
WORK = {
    "table": TESTS / "tables/kept/complete.npz",
    "checkpoint": TESTS / "proof/checkpoints/kept/wong-5x5-format-1.checkpoint",
    "record": TESTS / "checker/kept/wong-2x2-2.record",
    "certificate": TESTS / "checker/kept/wong-4x4-3.proof",
}
# Each writes x.csv, which is of this kind.
WRITERS = {
    "solve wong 2x2 --svg x.csv": None,
    "analyze wong 2x2 --svg x.csv": None,
    "solve wong 2x2 --memory 1M --certificate x.csv": "certificate",
    "sample wong 3x3 --count 2 --plies 2 -o x.csv": None,
    "table build wong 2x2 -o x.csv": "table",
    "table build wong 2x2 --plies 1 --memory 16M -o x.csv": "table",
    "table export table -o x.csv": None,
    "checkpoint compact checkpoint -o x.csv": "checkpoint",
}
OUTPUT = Path("x.csv")
START = Wong().position("5x5")


@pytest.fixture(autouse=True)
def _among_finished_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, path in WORK.items():
        shutil.copy(path, name)


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def assert_refused(run, command, cause):
    before = contents()
    status, out, err = run(command)
    assert (status, out) == (2, "")
    assert cause in err
    assert contents() == before


def proven(path):
    claim = json.loads(subprocess.check_output([PROGRAM, path, "--json"]))
    return claim["lower"], claim["upper"]


@pytest.mark.parametrize("command", WRITERS)
def test_work_is_replaced_by_another_kind_only_with_force(run, command):
    for kind in sorted(WORK.keys() - {WRITERS[command]}):
        shutil.copy(kind, OUTPUT)
        assert_refused(run, command, f"{kind}: choose another name, or replace it with --force")
    assert run(f"{command} --force").status == 0
    assert OUTPUT.read_bytes() != Path(kind).read_bytes()


@pytest.mark.parametrize("command", WRITERS)
def test_a_command_follows_a_link_and_replaces_its_own_output(run, command):
    Path("far").mkdir()
    OUTPUT.symlink_to("far/real")
    for _ in range(2):
        assert run(command).status == 0
        assert OUTPUT.is_symlink()
        assert [path.name for path in Path("far").iterdir()] == ["real"]


@pytest.mark.parametrize("command", WRITERS)
def test_a_file_in_use_is_never_replaced(run, command):
    with Checkpoint(OUTPUT, START):
        assert_refused(run, f"{command} --force", "in use")
    with OUTPUT.open() as as_a_checker_holds_it:
        fcntl.flock(as_a_checker_holds_it, fcntl.LOCK_EX)
        assert_refused(run, f"{command} --force", "in use")


@pytest.mark.parametrize("name", ["c-journal", "c.checked"])
def test_nor_is_a_file_that_belongs_to_a_running_solve(run, name):
    with Checkpoint("c", START):
        assert_refused(run, f"solve wong 2x2 --svg {name} --force", "in use")


@pytest.mark.parametrize(
    "command",
    [
        "solve wong 5x5 --checkpoint w --svg w",
        "analyze wong 5x5 --checkpoint checkpoint --svg ./checkpoint",
        "solve wong 5x5 --checkpoint w --check --svg w.checked",
        "solve wong 5x5 --checkpoint w --certificate w-journal",
        "solve wong 5x5 --certificate w --svg to-w",
        "solve wong 3x3 --table table --certificate table",
        "solve wong 3x3 --table table --svg hard.csv",
        "solve wong 3x3 --table table --checkpoint table",
        "sample wong 3x3 --count 2 --plies 2 --table table -o soft.npz",
        "table build wong 3x3 --plies 1 --table t.npz -o t.npz",
        "table export table -o hard.csv",
        "checkpoint compact checkpoint -o checkpoint.checked",
        "checkpoint compact checkpoint -o checkpoint-journal",
    ],
)
def test_no_output_is_another_file_of_its_command(run, command):
    Path("to-w").symlink_to("w")
    Path("soft.npz").symlink_to("table")
    Path("hard.csv").hardlink_to("table")
    shutil.copy(Table.open("wong-3x3.npz").path, "t.npz")
    assert_refused(run, f"{command} --force", "name two files")


def test_python_keeps_to_the_rule():
    before, solver, start = contents(), Solver(tables=[Table.open("table")]), Wong().position("2x2")
    with pytest.raises(OptionError, match="also an input"):
        solver.solve(start, certificate="table", force=True)
    with pytest.raises(OptionError, match="is a checkpoint"):
        solver.solve(start, certificate="checkpoint", checkpoint="new")
    assert contents() == before
    solver.solve(start, certificate="checkpoint", force=True)
    assert proven("checkpoint") == (0, 0)


def test_work_that_takes_the_name_meanwhile_is_kept(run, monkeypatch):
    monkeypatch.setattr(
        "smallboard.proof.certificates.certifier.keeps_earlier_proof",
        lambda *_: not shutil.copy("table", "p"),
    )
    assert run("solve wong 2x2 --certificate p").status == 2
    assert Path("p").read_bytes() == Path("table").read_bytes()


def test_a_weaker_proof_does_not_replace_a_stronger_one(run, caplog):
    command = "solve wong 4x4 --drops 2 --moves a1 --memory 1M --certificate p"
    assert run(f"{command} --time 0").status == run(command).status == 0
    finished, (lower, upper) = Path("p").read_bytes(), proven("p")
    assert lower == upper
    for flags in ("--time 0", "--nodes 1 --check", "--outcome-only --komi 15.5"):
        caplog.clear()
        assert run(f"{command} {flags}").status == 0
        assert "p keeps its earlier proof" in caplog.text
    (stop := threading.Event()).set()
    searching_solver().solve(Wong(2).position("4x4").play("a1"), certificate="p", stop=stop)
    assert_refused(run, "solve wong 6x6 --time 0 --certificate p", "another position")
    assert Path("p").read_bytes() == finished
    assert run(f"{command} --time 0 --force").status == 0
    assert proven("p") == (-16, 16)


@pytest.mark.parametrize(
    ("weaker", "stronger"),
    [
        ("--plies 1", ""),
        ("--plies 1", "--plies 2"),
        ("--plies 2 --time 0", "--plies 1"),
        ("--plies 1 --time 0", "--plies 1 --time 60"),
        ("--plies 1 --strategy white", "--plies 1"),
        ("--plies 1 --at-least 1", "--plies 1 --strategy black"),
    ],
)
def test_a_weaker_table_does_not_replace_a_stronger_one(run, weaker, stronger):
    build = "table build wong 3x2 --memory 16M -o t"
    assert run(f"{build} {weaker}").status == run(f"{build} {stronger}").status == 0
    assert_refused(run, f"{build} {weaker}", "holds more than this build may find")
    assert run(f"{build} {weaker} --force").status == 0


def test_a_certificate_goes_to_a_named_pipe(run):
    os.mkfifo("pipe")
    with subprocess.Popen([PROGRAM, "pipe"], stdout=subprocess.PIPE) as checker:
        assert run("solve wong 4x4 --certificate pipe").status == 0
        assert checker.stdout.read().startswith(b"Verified")


def test_a_certificate_has_standard_output_to_itself():
    command = [sys.executable, "-m", "smallboard", "solve", "wong", "4x4", "--certificate", "-"]
    done = subprocess.run([*command, "--json"], capture_output=True, check=True)
    Path("p").write_bytes(done.stdout)
    assert proven("p") == (json.loads(done.stderr)["score"],) * 2
