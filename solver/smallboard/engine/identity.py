"""Names this engine by its sources, so that a proof can say who made it."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from smallboard.version import __version__

# Everything that decides what a job or its report means. Compiled files differ between machines,
# so setup.py installs their sources. The networks' weights only order moves.
_SOURCES = (
    "engine/**/*.py",
    "engine/**/*.pyx",
    "engine/**/*.pxd",
    "engine/**/*.h",
    "games/*.py",
    "proof/branch.py",
    "proof/job.py",
    "proof/executors/dask/messages.py",
    "proof/executors/dask/worker.py",
)
_CIMPORT = re.compile(r"smallboard\.(engine[\w.]+) cimport")
_HEADER = re.compile(r'"([\w/]+\.h)"')


@cache
def engine_name() -> str:
    """The version, and a hash of the sources."""
    return f"smallboard {__version__} {source_hash(Path(__file__).parents[1])}"


def source_hash(package: Path) -> str:
    """Raises FileNotFoundError if a source is missing, as a difference in it would go unseen."""
    sources = {
        path.relative_to(package).as_posix(): path.read_text("utf-8")
        for pattern in _SOURCES
        for path in package.glob(pattern)
    }
    for pattern in _needed(package, "\n".join(sources.values())):
        if not any(package.glob(pattern)):
            raise FileNotFoundError(f"{package} lacks {pattern}: install smallboard again")
    return hashlib.sha256(ascii(sorted(sources.items())).encode()).hexdigest()[:16]


def _needed(package: Path, text: str) -> Iterator[str]:
    yield from _SOURCES
    for compiled in package.glob("engine/**/*.so"):
        yield compiled.relative_to(package).as_posix().partition(".")[0] + ".pyx"
    yield from (f"{name.replace('.', '/')}.pxd" for name in set(_CIMPORT.findall(text)))
    yield from (f"engine/{name}" for name in set(_HEADER.findall(text)))
