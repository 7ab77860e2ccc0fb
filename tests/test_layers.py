"""Imports point one way: in Python and Cython, and also those that are only for types."""

import re
from pathlib import Path

import smallboard

ROOT = Path(__file__).parents[1]
# From the bottom up. Each part may import only those before it.
LAYERS = [
    "check", "version", "errors", "extras", "machine",
    "options", "saving", "games", "answer", "engine",
    "tables", "proof", "solving", "solver", "building", "sampling", "bench",
    "files", "play", "openspiel", "service", "cli",
]  # fmt: skip
IMPORT = re.compile(
    r"^\s*(?:from (smallboard[\w.]*) c?import (\([^)]*\)|.*)|c?import (smallboard[\w.]*))",
    re.MULTILINE,
)


def imported_names(path):
    for module, names, whole in IMPORT.findall(path.read_text("utf-8")):
        yield from [whole] if whole else (f"{module}.{name}" for name in re.findall(r"\w+", names))


def part_of(name):
    """A public name belongs to the part that defines it. None for the package itself."""
    package, _, inner = name.partition(".")
    part = inner.partition(".")[0]
    if package != "smallboard":
        return package.removeprefix("smallboard_")
    if part in smallboard.__all__:
        return part_of(getattr(smallboard, part).__module__)
    return None if part in ("", "__init__", "__main__", "__version__") else part


def test_no_part_imports_a_higher_one():
    pairs = {
        (part_of(".".join(path.relative_to(folder).with_suffix("").parts)), part_of(name), path)
        for folder in (ROOT / "solver", ROOT / "service")
        for path in folder.glob("smallboard*/**/*")
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd")
        for name in imported_names(path)
    }
    seen = {(part, other, path.suffix) for part, other, path in pairs}
    assert {("engine", "games", ".pyx"), ("service", "solver", ".py")} <= seen
    assert not {
        (str(path), other)
        for part, other, path in pairs
        if part and other and LAYERS.index(other) > LAYERS.index(part)
    }


def test_the_results_use_only_the_public_api():
    names = {name for path in ROOT.glob("results/*.py") for name in imported_names(path)}
    assert names
    assert names <= {"smallboard", *(f"smallboard.{name}" for name in smallboard.__all__)}
