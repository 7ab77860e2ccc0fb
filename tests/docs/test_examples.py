"""The examples in the docs do what they say."""

import doctest
import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
CONSOLE = re.compile(r"^\$ smallboard (.+)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)


def test_the_python_examples():
    failed, attempted = doctest.testfile(
        str(DOCS / "reference/python.md"), module_relative=False, encoding="utf-8"
    )
    assert failed == 0
    assert attempted > 20


def without_what_varies(output):
    """Costs differ from run to run, as does the choice among equally good moves."""
    output = re.sub(r"(?m)^(Searched|From a table|Line:|Best move:).*", r"\1", output)
    output = re.sub(r"best move [a-i0-9,-]+", "best move", output)
    return re.sub(r'"(nodes|seconds|line)": (\[.*?\]|[0-9.e-]+)', r"\1", output)


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        example
        for page in ("reference/cli.md", "reference/input.md")
        for example in CONSOLE.findall((DOCS / page).read_text("utf-8"))
    ],
    ids=lambda text: text[:20],
)
def test_the_command_line_examples(run, command, shown, monkeypatch):
    monkeypatch.chdir(DOCS.parent)
    _, out, err = run(command)
    assert without_what_varies(out + err) == without_what_varies(shown)
