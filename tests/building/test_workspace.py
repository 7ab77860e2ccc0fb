"""No build loses unfinished work: its own, another's, or the first release's."""

import errno
import itertools
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from smallboard import Table, Wong
from smallboard.building.workspace import workspace_for
from smallboard.cli import main
from smallboard.saving import OutputFile

# Builds that version 0.1.0 left when it was killed. Every later version must resume them.
KEPT = Path(__file__).parent / "kept"
BUILDS = {
    "complete": "wong 3x3",
    "opening": "wong 3x3 --plies 2",
    "proof": "wong 5x5 --plies 1 --at-least 1",
}
FOLDER = Path("t.npz.partial")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def build(capsys):
    """Gives the exit status and the standard error."""

    def run(arguments):
        status = main(f"table build {arguments} --memory 16M -o t.npz".split())
        return status, capsys.readouterr().err

    return run


@pytest.fixture
def interrupt(build, monkeypatch):
    """Stops a build when all its work is done but for writing the table."""

    def stop(*_):
        raise KeyboardInterrupt

    def run(arguments):
        with monkeypatch.context() as patch:
            patch.setattr("smallboard.tables.formats.archive.write", stop)
            assert build(arguments)[0] == 130

    return run


def left_by_the_release(kind):
    shutil.copytree(KEPT / kind, FOLDER)


def contents():
    return {path.name: path.read_bytes() for path in FOLDER.iterdir()}


def assert_refused(build, arguments):
    before = contents()
    status, said = build(arguments)
    assert (status, said.count("\n")) == (2, 1)
    assert "holds the unfinished" in said
    assert contents() == before


def test_every_kind_of_build_refuses_the_work_of_another(build, interrupt):
    flags = ["", "--plies 1", "--plies 1 --at-least 1", "--plies 1 --at-least 2"]
    builds = [f"wong 3x3 {each}" for each in flags]
    for owner in builds:
        interrupt(owner)
        for other in set(builds) - {owner}:
            assert_refused(build, other)
        assert build(owner) == (0, f"Resuming from {FOLDER}.\n")
        assert list(Path().iterdir()) == [Path("t.npz")]
        Path("t.npz").unlink()


@pytest.mark.parametrize(("kind", "other"), list(itertools.permutations(BUILDS, 2)))
def test_the_work_of_the_first_release_is_refused_to_others(kind, other, build):
    left_by_the_release(kind)
    assert_refused(build, BUILDS[other])


@pytest.mark.parametrize("other", ["wong 5x5 --drops 3 --plies 1 --at-least 1", "wong 4x3"])
def test_a_checkpoint_without_an_owner_is_refused_under_other_rules(other, build):
    left_by_the_release("proof")
    assert_refused(build, other)


@pytest.mark.parametrize("kind", BUILDS)
def test_the_work_of_the_first_release_resumes(kind, build, interrupt):
    left_by_the_release(kind)
    interrupt(BUILDS[kind])
    assert build(BUILDS[kind]) == (0, f"Resuming from {FOLDER}.\n")
    assert list(Path().iterdir()) == [Path("t.npz")]
    assert main(["table", "verify", "t.npz", "--sample", "30", "--memory", "16M"]) == 0


def test_a_complete_build_goes_on_from_the_step_that_the_first_release_reached(
    build, built, monkeypatch
):
    left_by_the_release("complete")
    shown = []

    @contextmanager
    def listen():
        yield lambda stage, done, _: shown.append((stage, done))

    monkeypatch.setattr("smallboard.cli.commands.table.stage_bars", listen)
    build(BUILDS["complete"])
    assert shown[0] == ("layers", 25)
    assert Table.open("t.npz").info.checksum == built(Wong(), "3x3").info.checksum


def test_an_opening_build_adopts_a_checkpoint_without_an_owner_and_keeps_a_copy(build):
    left_by_the_release("proof")
    query = "SELECT * FROM bounds"
    with closing(sqlite3.connect(FOLDER / "checkpoint")) as database:
        rows = database.execute(query).fetchall()
    status, said = build("wong 5x5 --plies 0")
    assert status == 0
    assert "t.npz.checkpoint keeps a copy" in said
    with closing(sqlite3.connect("t.npz.checkpoint")) as database:
        assert database.execute(query).fetchall() == rows != []


def test_a_folder_without_work_is_anyones_and_nothing_resumes(build):
    with (
        pytest.raises(KeyboardInterrupt),
        workspace_for(OutputFile(Path("t.npz")), "another build"),
    ):
        raise KeyboardInterrupt
    assert build("wong 2x2") == (0, "")


def test_nothing_is_said_to_resume_when_an_option_is_refused(build):
    left_by_the_release("complete")
    assert "Resuming" not in build("wong 3x3 --threads 0")[1]


def test_the_lock_is_closed_before_it_is_removed(build, monkeypatch):
    """NFS and FUSE would keep it under a hidden name, and so could not remove the folder."""
    locks, unlink = [], Path.unlink
    monkeypatch.setattr("fcntl.flock", lambda file, _: locks.append(file))

    def unlink_as_nfs(path, **options):
        if any(Path(lock.name) == path and not lock.closed for lock in locks):
            path.rename(path.with_name(".nfs0001"))
        else:
            unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", unlink_as_nfs)
    assert build("wong 2x2") == (0, "")
    assert locks
    assert list(Path().iterdir()) == [Path("t.npz")]


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_gets_a_warning_and_its_table(number, build, monkeypatch):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr("fcntl.flock", refuse)
    status, said = build("wong 2x2")
    assert status == 0
    assert "has no locks" in said


def test_a_failed_write_names_the_table():
    script = (
        "import resource, sys; from smallboard.cli import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)); sys.exit(main(sys.argv[1:]))"
    )
    command = [sys.executable, "-B", "-c", script, "table", "build", "wong", "3x3", "-o", "t.npz"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, "Error: cannot write t.npz: File too large\n")
