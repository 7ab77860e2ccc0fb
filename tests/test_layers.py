"""Imports point one way."""

import ast
from pathlib import Path

import smallboard

PACKAGE = Path(smallboard.__file__).parent
# From the bottom up. Each part may import only those before it.
LAYERS = [
    "errors", "extras", "options", "saving", "games", "reach", "answer", "engine", "tables",
    "search", "cluster", "solver", "building", "bench", "files", "play", "openspiel", "cli",
]  # fmt: skip


def imported_names(node):
    """What is imported when the code runs, and not only for its annotations."""
    match node:
        case ast.If(test=ast.Name(id="TYPE_CHECKING")):
            return
        case ast.Import(names=names):
            yield from (alias.name for alias in names)
        case ast.ImportFrom(module=module, names=names):
            yield from (f"{module}.{alias.name}" for alias in names)
    for child in ast.iter_child_nodes(node):
        yield from imported_names(child)


def test_no_part_imports_a_higher_one():
    pairs = set()
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for name in imported_names(ast.parse(path.read_text("utf-8"))):
            package, _, inner = name.partition(".")
            if package == "smallboard" and (other := inner.partition(".")[0]) in LAYERS:
                pairs.add((part, other))
    pairs = {(part, other) for part, other in pairs if not part.startswith("__")}
    assert ("search", "engine") in pairs
    assert not {(part, other) for part, other in pairs if LAYERS.index(other) > LAYERS.index(part)}
