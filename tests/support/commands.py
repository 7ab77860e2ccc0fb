"""A fixture that runs the command line."""

import json
import shlex
from typing import NamedTuple

import pytest

from smallboard.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def record(self):
        (line,) = self.out.splitlines()
        return json.loads(line)


@pytest.fixture
def run(capsys):
    """Runs a command line, as a shell would split it, in this process."""
    return lambda command: Run(main(shlex.split(command)), *capsys.readouterr())
