"""What travels to a worker and back."""

from typing import NamedTuple

from smallboard.games.position import Position
from smallboard.search.task import Report, Task


class Order(NamedTuple):
    query: str
    """Unique to one call of a solver."""
    position: Position
    """Any with the task's rules and size."""
    task: Task
    wants_findings: bool
    pages: list[bytes]
    """From the journals of others."""
    least_work: int
    """For the worker's own journal."""


class Receipt(NamedTuple):
    report: Report
    page: bytes
    search: str
    """Unique to one thread's part in one query."""
    nodes: int
    """All that it has searched so far, so that stopped tasks count too."""
