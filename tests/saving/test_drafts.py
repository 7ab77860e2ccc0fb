"""An output appears whole or not at all, however its writer ends."""

import errno
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from smallboard.saving import writing

PAUSED_EXPORT = """
import pathlib, sys
from smallboard import Table
from smallboard.tables.export import export

def pause(*_):
    print(flush=True)
    sys.stdin.read()

export(Table.installed()[0], pathlib.Path(sys.argv[1]), on_progress=pause)
"""

CRAMPED_COMMAND = """
import resource, sys
from smallboard.cli import main

resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
sys.exit(main(sys.argv[1:]))
"""


@contextmanager
def paused_export(output):
    command = [sys.executable, "-c", PAUSED_EXPORT, output]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"\n"
        yield process


@pytest.fixture
def output(tmp_path):
    (path := tmp_path / "rows[1].csv").write_text("old")
    return path


def write(path):
    with writing(path) as file:
        file.write(b"new")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_sigterm_leaves_only_the_old_file(output):
    with paused_export(output) as process:
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert contents(output.parent) == {output.name: b"old"}


def test_the_next_write_clears_a_draft_once_its_writer_is_dead(output):
    with paused_export(output) as process:
        write(output)
        process.kill()
    assert len(contents(output.parent)) == 2
    write(output)
    assert contents(output.parent) == {output.name: b"new"}


def test_a_file_system_without_locks_is_written_to(output, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    output.with_name(f"{output.name}.123.partial").touch()
    write(output)
    assert contents(output.parent) == {output.name: b"new"}


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl", "rows.parquet"])
def test_a_failed_write_names_its_file(name, tmp_path):
    command = [sys.executable, "-B", "-c", CRAMPED_COMMAND, "table", "export", "wong-3x3.npz"]
    result = subprocess.run([*command, "-o", name], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (
        1,
        f"Error: cannot write {name}: File too large\n",
    )
    assert not contents(tmp_path)
