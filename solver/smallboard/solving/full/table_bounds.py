"""Secures what the tables claim for the mover, which comes before any other search."""

import math

from smallboard.engine import is_plainly_too_big
from smallboard.proof.branch import guess_of
from smallboard.proof.deadline import Deadline
from smallboard.solving.full.driver import Driver
from smallboard.solving.full.root import Root
from smallboard.solving.full.timing import securing

_PLAINLY_SHORT = 4  # a margin estimated this far below a target seldom reaches it
# Several times what a strategy leaves to the search, so that a busy machine still keeps to it.
_WORK_PAST_A_SOFT_LIMIT = 4_000_000


class TableBounds:
    """The bound that a table vouches for in this position, and then the board's `published` one.

    The first is certain. The second holds only if the mover's side has made no mistake.
    """

    def __init__(
        self, root: Root, driver: Driver, deadline: Deadline, published: int | None
    ) -> None:
        self._root = root
        self._driver = driver
        self._deadline = deadline
        self._published = published

    def __bool__(self) -> bool:
        return self._root.vouched is not None or self._published is not None

    def secure_in_time(self) -> bool:
        """Give them nearly all of the limit, unless the mover is plainly lost. False if that was
        too little.
        """
        with self._deadline.overtime(), securing(self._deadline):
            vouched, published = self._root.vouched, self._published
            if vouched is not None and published is not None and published < vouched:
                self.secure_published()  # it is as certain, and cheaper
            self.secure_vouched()
            if self._deadline.is_soft and not is_plainly_too_big(self._root.position):
                self._secure_published_if_likely(_WORK_PAST_A_SOFT_LIMIT)
        if not self._root.is_secured:
            return False
        with securing(self._deadline):
            self._secure_published_if_likely(math.inf)
            return True
        return False

    def secure_vouched(self) -> None:
        if self._root.vouched is not None:
            self._driver.secure(self._root.vouched)

    def secure_published(self) -> None:
        if self._published is not None:
            self._driver.secure(self._published)

    def _secure_published_if_likely(self, work: float) -> None:
        if (target := self._published) is not None and self._driver.is_open(target):
            self._driver.order_moves(target)  # which also improves the estimates
            if guess_of(self._root.branches) > target - _PLAINLY_SHORT:
                self._driver.secure(target, work)
