"""docs/guide/samples.md runs from top to bottom."""

import doctest
import re
import shlex
from pathlib import Path

from smallboard.cli import main

PAGE = Path(__file__).parents[2] / "docs/guide/samples.md"


def test_the_page(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    ((command, shown),) = re.findall(r"\$ smallboard (.+)\n(.+\n)", PAGE.read_text("utf-8"))
    assert main(shlex.split(command)) == 0
    assert capsys.readouterr().out == shown
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert failed == 0
    assert attempted > 14
