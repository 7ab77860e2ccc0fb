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
    parcels: list[bytes]
    """Pickled lists of what has been proven elsewhere."""


class Receipt(NamedTuple):
    report: Report
    search: str
    """Unique to one thread's part in one query."""
    nodes: int
    """All that it has searched so far, so that stopped tasks count too."""
