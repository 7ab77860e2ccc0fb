"""The loop that decides a test: choose leaves, send them out as jobs, and take in the results."""

import math
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from smallboard.engine.search.alphabeta import Search
from smallboard.proof.branch import Branch
from smallboard.proof.checkpoints.checkpoint import Checkpoint
from smallboard.proof.deadline import Deadline
from smallboard.proof.executors.protocol import Executor
from smallboard.proof.frontier import Frontier
from smallboard.proof.goal import Goal
from smallboard.proof.graph import Node
from smallboard.proof.job import Job
from smallboard.proof.selection import choose

# In the engine's units of work, of which a core does one to five million a second.
INLINE_WORK = 4_000  # done on the calling thread: too little to be worth a job, or to delay a stop
LEAST_BUDGET = 200_000
MOST_BUDGET = 500_000_000
MOST_EFFORT = 50_000_000
MOST_POLL_EFFORT = 16_000_000
# A job's budget is this fraction of the work so far, shared among two threads or more. So the last
# jobs are short beside the whole, and their number grows only with the logarithm of the proof.
_JOBS_PER_THREAD = 16


class TooCostlyError(Exception):
    """A try has used up its work, and is given up."""


class Coordinator:
    """Runs on the caller's thread, and searches there only for moments.

    Its methods raise TimeUp at the deadline, with the bounds proven so far in place.
    """

    def __init__(
        self, search: Search, frontier: Frontier, executor: Executor, checkpoint: Checkpoint | None
    ) -> None:
        self.search = search
        self.frontier = frontier
        self.deadline = Deadline()
        self.work = 0
        """That of all the jobs so far."""
        self.work_limit = math.inf
        """Past this it starts no job, and raises TooCostlyError."""
        self._seconds = 0.0
        self._executor = executor
        self._checkpoint = checkpoint
        self._jobs: dict[Future[Any], list[Goal]] = {}

    @property
    def nodes(self) -> int:
        """Its own, and those that other machines have reported."""
        return self.search.nodes + self._executor.nodes

    @property
    def poll_effort(self) -> int:
        """Polls pay only if the proof is finished, so they get little of a limit."""
        return self.deadline.worth_risking(MOST_POLL_EFFORT)

    def test(self, node: Node, branches: list[Branch], target: int, work: float = math.inf) -> bool:
        """Narrow the bounds of some of the node's moves until one is known to reach `target`, or
        none can. False if that takes more than `work`.
        """
        with self.testing(node, branches, target) as root:
            return self.advance(root, work)

    @contextmanager
    def testing(self, node: Node, branches: list[Branch], target: int) -> Iterator[Goal]:
        """A test to `advance` in stages. Its jobs run on between them."""
        root = self.frontier.open_root(node, branches, target)
        try:
            yield root
        finally:
            self.frontier.close_root(root)
            self._collect(self._stop_needless())

    def advance(self, root: Goal, work: float = math.inf) -> bool:
        """Spend about this much more work on the test, and say whether it is decided."""
        limit = self.work + work
        self.frontier.review(root)
        self._test_inline(root)
        while not root.is_decided and self.work < limit:
            self.deadline.check()
            if self.work > self.work_limit:
                raise TooCostlyError
            most = max(min(work, self._work_to_the_node_limit()), INLINE_WORK)
            self._dispatch(root, int(min(self._budget(root), most)))
            if not root.is_decided:
                self._collect(self._executor.finished(self._jobs, self.deadline.patience))
                self._stop_needless()
            if self._checkpoint and self._checkpoint.is_due:
                self.frontier.note_attempts()
                self._checkpoint.save()
        return root.is_decided

    def _test_inline(self, root: Goal) -> None:
        """A small test is decided here, with no goals, jobs or threads."""
        if root.work:
            return
        limit = self.search.work + INLINE_WORK
        for rank in root.open_ranks():
            if root.winner or self.search.work >= limit:
                break
            self.deadline.check()
            branch, work = root.branches[rank], self.deadline.affordable_unchecked(INLINE_WORK)
            if (bound := self.search.test(branch.node, 1 - root.target, work)) is None:
                break
            branch.narrow_by_test(root.target, -bound)
            if branch.lower >= root.target:
                root.winner = branch
        root.reassess()

    def _budget(self, root: Goal) -> int:
        share = root.work // (_JOBS_PER_THREAD * max(self._executor.count, 2))
        least = self._executor.least_seconds * self.work / self._seconds if self._seconds else 0
        return min(max(share, int(least), LEAST_BUDGET), MOST_BUDGET)

    def _work_to_the_node_limit(self) -> float:
        """For one job, which may take twice its budget."""
        work_per_node = max(self.work / (self.deadline.nodes + 1), 1)
        return self.deadline.nodes_left * work_per_node / (2 * max(self._executor.count, 1))

    def _dispatch(self, root: Goal, budget: int) -> None:
        while self._executor.has_room and not root.is_decided:
            if (choice := choose(root, budget, self._executor.count)) is None:
                return
            if leaves := self.frontier.leaves(*choice):
                self._start(leaves, budget, choice.goal.runner)

    def _start(self, leaves: list[Goal], budget: int, near: str | None) -> None:
        job = Job(
            nodes=[leaf.node for leaf in leaves],
            target=leaves[0].target,
            budget=budget,
            effort=min(budget // 10, MOST_EFFORT),
            poll_effort=self.poll_effort,
            least_journal_work=self._checkpoint.least_work(budget) if self._checkpoint else None,
        )
        self._jobs[self._executor.start(job, near)] = leaves
        for leaf in leaves:
            leaf.is_running = True

    def _collect(self, futures: Iterable[Future[Any]]) -> None:
        for future in futures:
            leaves = self._jobs.pop(future)
            for leaf in leaves:
                leaf.is_running = False
            report, parents = self._executor.collect(future), list(leaves[0].parents)
            self._seconds += report.seconds
            for leaf, result in zip(leaves, report.results, strict=False):
                self.work += result.work
                self.frontier.take_in(leaf, result, report.runner)
            for parent in parents:
                self.frontier.reassess(parent)
            if self._checkpoint:
                self._checkpoint.add_page(report.page)

    def _stop_needless(self) -> list[Future[Any]]:
        needless = [
            future
            for future, leaves in self._jobs.items()
            if not any(leaf.parents for leaf in leaves)
        ]
        for future in needless:
            self._executor.stop(future)
        return needless
