"""The unit of work: a few tests, each "does this move reach the target?", and a budget.

A task and its report are plain data, and running one needs only a `Search`.
"""

from typing import NamedTuple

from smallboard.engine.journal import Journal, entries
from smallboard.engine.search import Search
from smallboard.search.branch import Branch, Node, branches_to_prove

Finding = tuple[Node, int, int]
"""A canonical node, with a lower and an upper bound on its mover's margin."""

_WORK_OF_A_FINDING = 4_000  # what a transposition table is told that one saves


class Task(NamedTuple):
    nodes: list[Node]
    """The positions after some moves from one position, in the order to try them."""
    target: int
    """For the side making those moves."""
    budget: int
    """The work after which no test is started, and after which one test is given up."""
    effort: int
    """The work to spend on ordering the moves of a test that is given up."""


class Result(NamedTuple):
    bound: int
    """A lower bound on the move's margin if it reaches the target, and otherwise an upper one."""
    work: int


class Report(NamedTuple):
    results: list[Result]
    """For the first few of the task's nodes."""
    branches: list[Branch] | None
    """The moves from the next node, if its test was too big."""
    findings: list[Finding]
    """Of costly positions further down, for a checkpoint."""


def run(search: Search, task: Task, wants_findings: bool) -> Report:
    """Run tests until one succeeds, one is too big, the budget is spent or `search` is stopped."""
    results: list[Result] = []
    branches = None
    began = search.work
    cells = search.game.rules[1].area
    if wants_findings and search.journal is None:
        search.journal = Journal(cells, 512)
    is_local = search.journal is not None and search.journal.least_work == 512
    for node in task.nodes:
        before = search.work
        reply_bound = search.test(node, 1 - task.target, task.budget)
        if reply_bound is None:
            if not search.stopped:
                branches = branches_to_prove(search, node, 1 - task.target, task.effort)
            break
        results.append(Result(-reply_bound, search.work - before))
        if -reply_bound >= task.target or search.work - began >= task.budget:
            break
    page = search.journal.take() if search.journal and is_local else b""
    findings = [(n, b, 100) if low else (n, -100, b) for n, b, low in entries(page, cells)]
    return Report(results, branches, findings)


def take_in(search: Search, finding: Finding) -> None:
    node, lower, upper = finding
    search.record(node, lower, lower, _WORK_OF_A_FINDING)
    search.record(node, upper + 1, upper, _WORK_OF_A_FINDING)
