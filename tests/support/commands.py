"""Runs a command line, or only parses one."""

import json
import re
import shlex
from typing import NamedTuple

import click
import pytest

from smallboard.cli import main, smallboard

EXAMPLE = re.compile(r"^(?: +|\$ |)smallboard ((?:.*\\\n)*.+)", re.MULTILINE)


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


def assert_parses(example):
    """Check a command line that is too slow to run, or needs files or a network."""
    words = shlex.split(re.split(r" {2,}(?!-)| [>|#]", example.replace("\\\n", ""))[0])
    command, context = smallboard, None
    while isinstance(command, click.Group):
        context = click.Context(command, context)
        _, command, words = command.resolve_command(context, words)
    command.make_context(command.name, words, context)
