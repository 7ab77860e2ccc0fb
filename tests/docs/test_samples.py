"""docs/guide/samples.md runs from top to bottom."""

import doctest
import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/guide/samples.md"


def test_the_page(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"(?m)^\$ smallboard (.+)\n([^$`]+)", PAGE.read_text("utf-8"))
    assert len(examples) == 4
    for command, shown in examples:
        assert run(command) == (0, shown, "")
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 20) == (0, True)
