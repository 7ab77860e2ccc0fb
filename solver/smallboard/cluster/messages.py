"""What travels to a worker and back, and the identifier that both ends must share to read it."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from smallboard.games.position import Position
from smallboard.search.task import Report, Task

# Everything that decides what a task or a report means. Compiled files differ between machines,
# so the package is installed with their sources.
_ENGINE_SOURCES = (
    "engine/**/*.py",
    "engine/**/*.pyx",
    "engine/**/*.pxd",
    "engine/**/*.h",
    "engine/**/*.json",
    "games/*.py",
    "search/branch.py",
    "search/task.py",
    "cluster/messages.py",
    "cluster/worker.py",
)


def engine_id(package: Path) -> str:
    digest = hashlib.sha256()
    for pattern in _ENGINE_SOURCES:
        for path in sorted(package.glob(pattern)):
            digest.update(path.relative_to(package).as_posix().encode())
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


ENGINE_ID = engine_id(Path(__file__).parents[1])


class Order(NamedTuple):
    query: str
    """Unique to one call of a solver."""
    position: Position
    """Any with the task's rules and size."""
    task: Task
    parcels: list[bytes]
    """Pickled lists of what has been proven elsewhere."""


class Receipt(NamedTuple):
    report: Report
    search: str
    """Unique to one thread's part in one query."""
    nodes: int
    """All that it has searched so far, so that stopped tasks count too."""
