import io
import shlex

import pytest

from smallboard.cli import main


@pytest.fixture
def run(capsys, monkeypatch):
    """Runs a command in this process, on the input `typed`: its status, output and errors."""

    def run(command, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed) if isinstance(typed, str) else typed)
        return main([*shlex.split(command), "--threads", "1"]), *capsys.readouterr()

    return run
