"""The unit of work: a few null-window tests, and a budget.

A job and its report are plain data, and running one needs only a `Search`.
"""

from time import monotonic
from typing import NamedTuple

from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.journal import Journal
from smallboard.proof.branch import Branch, branches_of, look_up
from smallboard.proof.graph import Node

# A cheaper proof is searched again sooner than its securing move is looked for.
_LEAST_WORK_TO_NAME_A_MOVE = 2000


class Job(NamedTuple):
    nodes: list[Node]
    """The positions after some moves from one position, in the order to try them."""
    target: int
    """For their movers."""
    budget: int
    """The work after which no test is started, and after which one test is given up."""
    effort: int
    """The work to spend on ordering the moves of a test that is given up."""
    poll_effort: int
    """The most that polls may add to that."""
    least_journal_work: int | None
    """The report's page has the bounds that cost this much. None asks for no page."""


class Result(NamedTuple):
    bound: int | None
    """A lower bound if it reaches the target, and otherwise an upper one; None if unfinished."""
    work: int
    securing: Node | None = None
    branches: list[Branch] | None = None
    """The node's moves, if its test was too big."""


class Report(NamedTuple):
    results: list[Result]
    """For the first few of the job's nodes."""
    seconds: float = 0.0
    page: bytes = b""
    runner: str | None = None
    """Whose transposition table holds the first steps of an unfinished test."""


def run(search: Search, job: Job) -> Report:
    """Run tests until one makes the rest needless, or is unfinished, or the budget is spent."""
    _, size = search.game.rules
    least = job.least_journal_work
    search.journal = journal = None if least is None else Journal(size.area, least)
    results, limit, began = [], search.work + job.budget, monotonic()
    for node in job.nodes:
        results.append(result := _test(search, node, job))
        if result.bound is None or result.bound < job.target or search.work >= limit:
            break
    return Report(results, monotonic() - began, b"" if journal is None else journal.take())


def _test(search: Search, node: Node, job: Job) -> Result:
    began = search.work
    bound = search.test(node, job.target, job.budget)
    securing = branches = None
    if bound is None:
        if not search.stopped:
            branches = branches_of(search, node, job.effort, job.target, job.poll_effort)
            look_up(search, branches, job.target)
    elif bound >= job.target and search.work - began >= _LEAST_WORK_TO_NAME_A_MOVE:
        securing = search.securing_child(node, bound)
    return Result(bound, search.work - began, securing, branches)
