"""Imports point one way, and no package uses another's underscored names.

It reads Python and Cython as text, so imports inside functions and those only for types count too.
"""

import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import smallboard

ROOT = Path(__file__).parents[1]
# From the bottom up. Each part may import only those before it.
LAYERS = [
    "check", "version", "errors", "machine", "options", "saving", "games", "answer", "engine",
    "tables", "proof", "solving", "solver", "building", "bench", "files",
    "sampling", "play", "openspiel", "service", "cli",
]  # fmt: skip
IMPORT = re.compile(
    r"^\s*(?:from (smallboard[\w.]*) c?import (\([^)]*\)|.*)|c?import (smallboard[\w.]*))",
    re.MULTILINE,
)
PRIVATE_USE = re.compile(r"(?<!\w)(?<!super\(\))(?=(\w*+)\.(_[A-Za-z]\w*))")
CLASS = re.compile(r"class _?(\w+)")
# What stands before a function's arguments, an assignment's value or an annotation's type.
DEFINITION = re.compile(
    r"^ *(?:(?:cp?|async )?def [^(\n]*|(?:[\w.]++(?:,| =) )*[\w.]++ ?[:=])", re.MULTILINE
)
# Those of named tuples and notebooks are public. The rest are libraries', and say why where used.
NOT_OURS = {
    "_asdict", "_fields", "_replace", "_repr_svg_", "_srcfile", "_exit", "_expr",
    "_graph_to_futures",
}  # fmt: skip


@pytest.fixture(scope="module")
def sources():
    """The text of each module, by its name. A package's `__init__` has that name."""
    found = {}
    for folder in (ROOT / "solver", ROOT / "service"):
        for path in sorted(folder.glob("smallboard*/**/*")):
            if path.suffix in (".py", ".pyi", ".pyx", ".pxd"):
                name = ".".join(path.relative_to(folder).with_suffix("").parts)
                found[name] = found.get(name, "") + path.read_text("utf-8")
    return {name: text for name, text in found.items() if "_pb2" not in name}


def imported_names(text):
    for module, names, whole in IMPORT.findall(text):
        names = re.findall(r"\w+", re.sub(r"#.*| as \w+", "", names))
        yield from [whole] if whole else (f"{module}.{name}" for name in names)


def package_of(name):
    return name.rpartition(".")[0]


def part_of(name):
    """A public name belongs to the part that defines it. None for the package itself."""
    package, _, inner = name.partition(".")
    part = inner.partition(".")[0]
    if package != "smallboard":
        return package.removeprefix("smallboard_")
    if part in smallboard.__all__:
        return part_of(getattr(smallboard, part).__module__)
    return None if part in ("", "__init__", "__main__", "__version__") else part


def upward_imports(sources):
    return [
        (module, name)
        for module, text in sources.items()
        for name in imported_names(text)
        if (own := part_of(module)) and (other := part_of(name))
        if LAYERS.index(other) > LAYERS.index(own)
    ]


def circles(sources):
    """One circle of modules, if there is any."""

    def module_of(name):
        places = (name, f"{name}.__init__", package_of(name), f"{package_of(name)}.__init__")
        return next((place for place in places if place in sources), None)

    graph = {
        module: set(map(module_of, imported_names(text))) - {module}
        for module, text in sources.items()
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return [error.args[1]]
    return []


def private_uses(sources):
    """`table._layout` may stand only in the package that has the class `Table` and that name."""
    classes_in, defined_in, found = defaultdict(set), defaultdict(set), []
    for module, text in sources.items():
        classes_in[package_of(module)].update(map(str.lower, CLASS.findall(text)))
        for definition in DEFINITION.findall(text):
            defined_in[package_of(module)].update(re.findall(r"\b_\w+", definition))
    for module, text in sources.items():
        classes, defined = classes_in[package_of(module)], defined_in[package_of(module)]
        for name in imported_names(text):
            is_private = re.search(r"\._[A-Za-z]", name)
            if is_private and package_of(package_of(name)) != package_of(module):
                found.append((module, name))
        for owner, name in set(PRIVATE_USE.findall(text)):
            is_ours = owner in ("self", "cls") or any(
                owner and each.endswith(owner.lower().lstrip("_")) for each in classes
            )
            if name not in NOT_OURS and not (is_ours and name in defined):
                found.append((module, f"{owner}.{name}"))
    return found


@pytest.mark.parametrize("faults", [upward_imports, circles, private_uses])
def test_the_source_has_none(faults, sources):
    assert faults(sources) == []


@pytest.mark.parametrize(
    ("faults", "module", "line"),
    [
        (upward_imports, "smallboard.games.grid", "    from smallboard import Solver"),
        (upward_imports, "smallboard.engine.bits", "from smallboard.solving.boards cimport x"),
        (upward_imports, "smallboard_service.wire.access", "import smallboard.cli"),
        (circles, "smallboard.games.picture", "from smallboard.games.position import Position"),
        (circles, "smallboard.games.position", "from smallboard import games"),
        (circles, "smallboard.tables.formats.archive", "import smallboard"),
        (private_uses, "smallboard.building.verifying.verifier", "self._layout = table._layout"),
        (private_uses, "smallboard_service.server.questions", "self._solver._core.threads"),
        (private_uses, "smallboard.cli.searching", "tables[0]._path"),
        (private_uses, "smallboard.cli.searching", "from smallboard.solver import _deadline"),
        (private_uses, "smallboard.tables.export", "self._readable()"),
    ],
)
def test_a_planted_fault_is_found(faults, module, line, sources):
    assert faults(sources | {module: f"{sources[module]}\n{line}\n"})


def test_the_results_use_only_the_public_api():
    texts = (path.read_text("utf-8") for path in ROOT.glob("results/*.py"))
    names = {name for text in texts for name in imported_names(text)}
    assert names
    assert names <= {"smallboard", *(f"smallboard.{name}" for name in smallboard.__all__)}
