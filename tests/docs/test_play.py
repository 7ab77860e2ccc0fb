import doctest
import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/guide/play.md"


def test_the_python_example():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 5) == (0, True)


def test_the_review_example(run):
    ((command, shown),) = re.findall(r"\$ smallboard (.+)\n([^`]+)", PAGE.read_text("utf-8"))
    assert run(f"{command} --threads 1") == (0, shown, "")
