"""The top of a proof: a tree of the tests that were too big to run whole."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any

from smallboard.search.branch import Branch

_FAILURES_BEFORE_DOUBT = 3


class Split:
    """The test "does any of these moves reach `target`?", broken into one test a move.

    Where a move is expected to succeed, the moves go one at a time, since one success makes the
    rest needless. Where all are expected to fail, they are all ready once the first has.
    """

    def __init__(
        self, branches: list[Branch], target: int, origin: tuple[Split, Branch] | None = None
    ) -> None:
        self.branches = branches
        self.target = target
        self.origin = origin
        """The split and the move of it whose test this is; None at the root."""
        self.found_by: Future[Any] | None = None
        """The task that gave this test up, and whose runner has its first steps."""
        self.waiting = deque(branch for branch in branches if branch.is_open(target))
        self.parts: list[Split] = []
        self.work = 0
        self.promise = max((branch.estimate for branch in self.waiting), default=target) - target
        """By how much the best move is expected to pass the target."""
        self._succeeded = any(branch.lower >= target for branch in branches)
        self._open = len(self.waiting)
        self._failures = self._work_of_failures = 0
        self._hopes = sum(branch.estimate > target - 0.5 for branch in self.waiting)

    @property
    def is_decided(self) -> bool:
        return self._succeeded or self._failures == self._open

    @property
    def is_moot(self) -> bool:
        """Whether this test, or one that it serves, is decided."""
        return self.is_decided or (self.origin is not None and self.origin[0].is_moot)

    @property
    def bound(self) -> int:
        """The result, once decided."""
        return max(branch.lower if self._succeeded else branch.upper for branch in self.branches)

    @property
    def ready(self) -> int:
        """How many of the waiting tests may start now."""
        if self._failures and not self._is_hopeful:
            return len(self.waiting)
        return int(self._failures + len(self.waiting) == self._open)

    @property
    def share_done(self) -> float:
        if self.is_decided:
            return 1.0
        under_way = sum(part.share_done for part in self.parts)
        return under_way if self._is_hopeful else (self._failures + under_way) / self._open

    def tests_within(self, work: float) -> int:
        """How many more tests that much work should cover, to judge by those that have failed."""
        return int(work * self._failures / max(self._work_of_failures, 1))

    def settle(self, branch: Branch, bound: int, work: int) -> None:
        """Take in the result of a move's test."""
        branch.narrow_by_test(self.target, bound)
        self.work += work
        if bound >= self.target:
            self._succeeded = True
        else:
            self._failures += 1
            self._work_of_failures += work

    def undecided(self) -> Iterator[Split]:
        """This split and those beneath it, in the order that a lone thread would serve them."""
        if not self.is_decided:
            for part in self.parts:
                yield from part.undecided()
            yield self

    @property
    def _is_hopeful(self) -> bool:
        return self._failures < min(self._hopes, _FAILURES_BEFORE_DOUBT)
