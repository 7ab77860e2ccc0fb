"""Decides tests by handing out tasks, and splitting any test that proves too big for one."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from smallboard.engine.search import Search
from smallboard.search import task
from smallboard.search.branch import Branch, Node, branches_to_prove
from smallboard.search.checkpoint import Checkpoint
from smallboard.search.crew import Crew, LocalCrew
from smallboard.search.split import Split
from smallboard.search.watch import TimeUp, Watch
from smallboard.search.workers import Workers

# In the engine's units of work, of which a core does a few million a second.
QUICK_WORK = 4_000  # too little to be worth a thread, or to delay a stop
TASK_WORK = 200_000
ORDERING_WORK = 100_000

_MOST_EARLY_TASKS = 8  # more would only keep the coordinator busy


class _Job(NamedTuple):
    split: Split
    branches: list[Branch]
    is_early: bool
    """Started before it was known to be needed."""


class Coordinator:
    """Runs on the caller's thread, and searches there only for moments."""

    def __init__(
        self,
        new_search: Callable[[], Search],
        threads: int,
        watch: Watch,
        checkpoint: Checkpoint | None,
        new_crew: Callable[[Search, bool], Crew] | None = None,
    ) -> None:
        self.search = new_search()
        self.proof: Split | None = None
        """The test in hand."""
        self.threads = Workers(threads, new_search)
        """This machine's threads. They run the tasks, unless there is a `new_crew`."""
        wants_findings = checkpoint is not None
        self._crew = (
            new_crew(self.search, wants_findings)
            if new_crew
            else LocalCrew(self.threads, wants_findings)
        )
        self.watch = watch
        self._checkpoint = checkpoint
        self._jobs: dict[Future[Any], _Job] = {}
        # The engine meets these positions too, by other orders of moves.
        for finding in checkpoint.rows() if checkpoint else ():
            if not watch.is_up:
                task.take_in(self.search, finding)
                self._crew.share()

    @property
    def nodes(self) -> int:
        return self.search.nodes + self.threads.nodes + self._crew.nodes

    def close(self) -> None:
        self._crew.close()
        self.threads.close()

    def reorder(self, node: Node, branches: list[Branch], target: int) -> None:
        """Put the node's moves in the order for a large proof, unless its test is a small one."""
        self.watch.check()
        if self.search.test(node, target, QUICK_WORK) is not None:
            return
        future = self.threads.start(
            partial(branches_to_prove, node=node, target=target, effort=ORDERING_WORK // 3)
        )
        try:
            while not wait([future], self.watch.patience).done:
                self.watch.check()
        finally:
            self.threads.stop(future)
            in_order = self.threads.collect(future)
        by_node = {branch.node: branch for branch in branches}
        for place, ordered in enumerate(in_order):
            branches[place] = by_node[ordered.node]
            branches[place].estimate = ordered.estimate

    def recall(self, branches: list[Branch], target: int) -> None:
        """Narrow the moves' bounds by all that is known without searching."""
        for branch in branches:
            if branch.is_open(target):
                branch.narrow_by_node(*self.search.known(branch.node, 1 - target))
                if self._checkpoint and (kept := self._checkpoint.bounds(branch.node)):
                    branch.narrow_by_node(*kept)

    def test(self, branches: list[Branch], target: int) -> None:
        """Narrow the moves' bounds until one is known to reach `target`, or none can.

        Raises TimeUp, with the bounds proven so far in place, if the watch says to stop.
        """
        self.recall(branches, target)
        self.proof = proof = Split(branches, target)
        self._run_quick_tests(proof)
        try:
            while not proof.is_decided:
                self.watch.check()
                if self._hand_out(proof):
                    continue
                if self._checkpoint:
                    self._checkpoint.commit()
                self._collect(self._crew.finished(self._jobs, self.watch.patience))
        except TimeUp:
            self._end_jobs()
            raise
        self._end_jobs()

    def _collect(self, futures: Iterable[Future[Any]]) -> None:
        for future in futures:
            self._take_in(future, self._crew.collect(future))
        for future, job in self._jobs.items():
            if job.split.is_moot:
                self._crew.stop(future)

    def _end_jobs(self) -> None:
        """Stop the running tasks, keeping what they have finished."""
        for future in self._jobs:
            self._crew.stop(future)
        self._collect(list(self._jobs))

    def _run_quick_tests(self, split: Split) -> None:
        limit = self.search.work + QUICK_WORK
        while not split.is_decided and self.search.work < limit:
            self.watch.check()
            reply_bound = self.search.test(split.waiting[0].node, 1 - split.target, QUICK_WORK)
            if reply_bound is None:
                return
            split.settle(split.waiting.popleft(), -reply_bound, work=0)

    def _hand_out(self, proof: Split) -> bool:
        """Start tasks. True if it broke off, as the checkpoint settled a test and `proof` moved."""
        for split in proof.undecided():
            while split.ready and self._crew.has_room:
                tests = self._batch_size(split)
                if self._settle_one_kept(split, tests):
                    return True
                self._start(split, tests)
            if not self._crew.has_room:
                return False
        # A thread would be idle, so it may as well start on what will most likely be needed.
        for _ in range(_MOST_EARLY_TASKS - sum(job.is_early for job in self._jobs.values())):
            if self._crew.has_room and (held := [s for s in proof.undecided() if s.waiting]):
                split = min(held, key=lambda split: split.promise)
                if self._settle_one_kept(split, 1):
                    return True
                self._start(split, 1)
        return False

    def _settle_one_kept(self, split: Split, tests: int) -> bool:
        """While the next tests waited, another order of moves may have finished one of them."""
        if self._checkpoint is None:
            return False
        for branch in islice(split.waiting, tests):
            if kept := self._checkpoint.bounds(branch.node):
                branch.narrow_by_node(*kept)
                if not branch.is_open(split.target):
                    bound = branch.lower if branch.lower >= split.target else branch.upper
                    split.waiting.remove(branch)
                    split.settle(branch, bound, work=0)
                    self._pass_up(split)
                    return True
        return False

    def _batch_size(self, split: Split) -> int:
        """An even share of the ready tests, unless that is too little work to be worth sending."""
        even_share = -(-split.ready // self._crew.count)
        worth_sending = split.tests_within(self._crew.least_share * self._budget)
        return min(max(even_share, worth_sending), split.ready)

    def _start(self, split: Split, tests: int) -> None:
        is_early = not split.ready
        job = _Job(split, [split.waiting.popleft() for _ in range(tests)], is_early)
        nodes = [branch.node for branch in job.branches]
        work = task.Task(nodes, split.target, self._budget, ORDERING_WORK)
        self._jobs[self._crew.start(work, split.found_by)] = job

    @property
    def _budget(self) -> int:
        return TASK_WORK * self._crew.budget_factor

    def _take_in(self, future: Future[Any], report: task.Report) -> None:
        job = self._jobs.pop(future)
        split, unfinished = job.split, job.branches[len(report.results) :]
        was_moot = split.is_moot
        if self._checkpoint:
            for finding in report.findings:
                self._checkpoint.keep(*finding)
        for branch, result in zip(job.branches, report.results, strict=False):
            self._settle(split, branch, result)
        if was_moot:
            return
        if report.branches is not None:
            self.recall(report.branches, 1 - split.target)
            part = Split(report.branches, 1 - split.target, origin=(split, unfinished.pop(0)))
            part.work, part.found_by = self._budget, future
            split.parts.append(part)
        split.waiting.extendleft(reversed(unfinished))
        self._pass_up(split if report.branches is None else part)

    def _pass_up(self, split: Split) -> None:
        while split.is_decided and split.origin:
            parent, branch = split.origin
            self.search.record(branch.node, split.target, split.bound, split.work)
            self._settle(parent, branch, task.Result(-split.bound, split.work))
            parent.parts.remove(split)
            split = parent

    def _settle(self, split: Split, branch: Branch, result: task.Result) -> None:
        split.settle(branch, result.bound, result.work)
        if self._checkpoint:
            # Not the branch's own bounds, which may rest on a table.
            proven = Branch(branch.node, [], 0)
            proven.narrow_by_test(split.target, result.bound)
            self._checkpoint.keep(branch.node, -proven.upper, -proven.lower)
