"""The identifier that a coordinator and a worker must share to trust each other's results."""

import hashlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from smallboard.errors import ClusterError

# Everything that decides what a task or a report means. Compiled files differ between machines,
# so setup.py installs their sources.
_SOURCES = (
    "engine/*.py",
    "engine/*.pyx",
    "engine/*.pxd",
    "engine/kernels/*.h",
    "engine/weights/*.json",
    "games/*.py",
    "search/branch.py",
    "search/task.py",
    "cluster/messages.py",
    "cluster/worker.py",
)
_CIMPORT = re.compile(r"smallboard\.engine\.(\w+) cimport")
_HEADER = re.compile(r'"(\w+\.h)"')


def engine_id(package: Path) -> str:
    """Raises ClusterError if a source is missing, as a difference in it would go unseen."""
    sources = {
        path.relative_to(package).as_posix(): path.read_text("utf-8")
        for pattern in _SOURCES
        for path in package.glob(pattern)
    }
    for pattern in _needed(package, "\n".join(sources.values())):
        if not any(package.glob(pattern)):
            raise ClusterError(f"{package} lacks {pattern}: install smallboard again")
    sources["the byte order of journals"] = sys.byteorder
    return hashlib.sha256(ascii(sorted(sources.items())).encode()).hexdigest()[:16]


def _needed(package: Path, text: str) -> Iterator[str]:
    yield from _SOURCES
    yield from (f"engine/{path.name.split('.')[0]}.pyx" for path in package.glob("engine/*.so"))
    yield from (f"engine/{name}.pxd" for name in set(_CIMPORT.findall(text)))
    yield from (f"engine/kernels/{name}" for name in set(_HEADER.findall(text)))


ENGINE_ID = engine_id(Path(__file__).parents[1])
