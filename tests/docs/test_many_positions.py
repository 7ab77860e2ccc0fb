import doctest
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/guide/many-positions.md"


def test_the_examples():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 5) == (0, True)
