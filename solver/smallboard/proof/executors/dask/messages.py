"""What travels to a worker and back."""

from typing import Any, NamedTuple

from smallboard.games.position import Position
from smallboard.proof.executors.tasks import Task
from smallboard.proof.job import Job, Report


class Order(NamedTuple):
    session: str
    """Unique to one solve, or one build of a table."""
    position: Position
    """Any with the job's rules and size."""
    job: Job
    page: bytes
    """From the journals of others."""


class Receipt(NamedTuple):
    report: Report
    search: str
    """Unique to one thread's part in one session."""
    nodes: int
    """All that it has searched so far, so that stopped jobs count too."""


class TaskOrder(NamedTuple):
    session: str
    kit: bytes | None
    """Pickled. None if the worker should have it already."""
    task: Task


class TaskReceipt(NamedTuple):
    result: Any = None
    error: Exception | None = None
    """One that is about the work, and not about the worker."""
