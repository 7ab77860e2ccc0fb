"""The steps of a full search, from a request to its findings."""

import math
from collections.abc import Callable, Iterator

from smallboard.answer import Answer, Progress, Source
from smallboard.engine import is_plainly_too_big
from smallboard.errors import ContradictionError
from smallboard.games.move import Move
from smallboard.proof.branch import Branch, bounds_of, guess_of, securing_of
from smallboard.proof.coordinator import TooCostlyError
from smallboard.proof.deadline import SECONDS_BETWEEN_REPORTS, Deadline, TimeUp
from smallboard.solving.findings import Findings, SpelledMoves, answer_to, uncollected
from smallboard.solving.full.deepening import deepening
from smallboard.solving.full.driver import WORK_TO_BACK_A_FAVOURITE, Driver
from smallboard.solving.full.root import Root
from smallboard.solving.full.session import Session
from smallboard.solving.full.table_bounds import TableBounds
from smallboard.solving.full.timing import Schedule, briefly
from smallboard.solving.request import Aim, Request

_LISTING_PER_SPELLING = 4  # how much longer the moves' values take to list than the moves
_HURRIED_NODES = 10_000  # about what the heuristic search takes between two reports


class FullSearch:
    """Answers one request. It can say what it has found at any moment."""

    def __init__(
        self,
        session: Session,
        request: Request,
        deadline: Deadline,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self._session = session
        self._request = request
        self._deadline = session.coordinator.deadline = deadline
        self._on_progress = on_progress
        with uncollected():
            self._root = root = session.root(request.position)
        self._nodes_before = session.nodes
        self._to_beat = root.position.to_move.sign * request.komi
        self._driver = Driver(session, root, request.aim, request.wants_bounds)
        self._line: list[Move] = []
        self._moves: SpelledMoves = ()
        self._move_lines: dict[Move, list[Move]] = {}
        if root.branches:
            self._driver.recall()
        self._table_bounds = TableBounds(root, self._driver, deadline, self._published())
        self._is_too_big = request.level is None and is_plainly_too_big(root.position)
        # With so short a limit nothing is reported, so no bound that is waived has been seen.
        is_short = deadline.elapsed + deadline.remaining < SECONDS_BETWEEN_REPORTS
        is_short |= deadline.nodes_left < _HURRIED_NODES
        may_hurry = self._is_too_big and not (request.every_move or self._table_bounds)
        self._is_hurried = is_short and may_hurry

    def run(self) -> Answer:
        deadline = self._deadline
        deadline.count_nodes = lambda: self._session.finished_nodes - self._nodes_before
        if (report := self._on_progress) and not self._is_hurried:
            deadline.on_report = lambda: report(self._driver.progress(self._answer(timed_out=True)))
        try:
            self._take_steps()
            return self._answer(timed_out=False)
        except TimeUp:
            self._waive_far_bounds()
            return self._answer(timed_out=True)
        finally:
            deadline.earlier_nodes = deadline.nodes
            # A cycle here would keep the searches' caches alive.
            deadline.on_report = deadline.count_nodes = None

    def _take_steps(self) -> None:
        request, deadline = self._request, self._deadline
        if request.every_move:
            began = deadline.elapsed
            self._moves = self._root.spelled_moves()
            deadline.hold_back(_LISTING_PER_SPELLING * (deadline.elapsed - began))
        self._prove(request.every_move)
        if request.line:
            self._find_line()
        if request.every_move:
            self._prove_moves(request.top)
        if request.move_lines:
            self._find_move_lines(request.top)

    def _answer(self, timed_out: bool) -> Answer:
        root, request, deadline = self._root, self._request, self._deadline
        if root.branches:
            (lower, upper), guess = root.bounds, guess_of(root.branches)
            play, secured = self._line or [root.best_move()], root.best_branch().lower
        else:
            score = root.position.game.score(root.position)
            guess = lower = upper = secured = root.position.to_move.sign * score
            play = []
        source = Source.TABLE if root.is_held(request.aim, request.every_move) else Source.SEARCH
        found = Findings(
            lower, upper, guess, play, secured, bool(self._line), source,
            self._moves, self._move_lines,
        )  # fmt: skip
        nodes = deadline.earlier_nodes + self._session.nodes - self._nodes_before
        return answer_to(request, found, nodes, deadline.elapsed, timed_out)

    def _published(self) -> int | None:
        """The board's published bound, as far as this request needs it secured first."""
        level = self._request.level
        if not self._deadline.is_limited or level not in (None, self._request.komi):
            return None
        if self._driver.aim.is_met(self._root.branches):
            return None
        published = self._root.published()
        if published is None or level is None:
            return published
        return min(published, math.floor(self._to_beat) + 1)

    def _prove(self, every_move: bool) -> None:
        """Meet the aim for the position, or else estimate its best move, or `every_move`."""
        root, driver = self._root, self._driver
        if driver.aim.is_met(root.branches) and root.is_secured:
            return
        is_table_win = root.follows_table and root.bounds.lower > self._to_beat
        if self._deadline.is_soft and is_table_win and not every_move:
            self._prove_if_in_reach()
            return
        has_time = self._table_bounds.secure_in_time()
        schedule = Schedule(self._deadline, self._is_too_big)
        if has_time:
            with schedule.proving():
                if not driver.aim.is_met(root.branches):
                    self._table_bounds.secure_published()
                if self._deadline.is_limited and driver.aim.level is None:
                    driver.prove(Aim(self._to_beat))
                driver.prove(driver.aim)
                return
        self._estimate(root.branches, schedule, every_move)
        self._back_favourite(math.inf)
        driver.close_in([root.branches])
        self._table_bounds.secure_vouched()

    def _prove_if_in_reach(self) -> None:
        if not self._is_too_big:
            with briefly(self._deadline):
                self._driver.prove(self._driver.aim)
                return
        raise TimeUp

    def _prove_moves(self, top: int | None) -> None:
        """Meet the aim for every move, or for the best `top`."""
        branches, driver = self._root.branches, self._driver
        schedule = Schedule(self._deadline, is_too_big=False)
        with schedule.proving():
            for group in ([each] for each in branches) if top is None else self._contenders(top):
                driver.settle(group)
            return
        unsolved = [branch for branch in branches if branch.lower < branch.upper]
        self._estimate(unsolved, schedule, every_move=True)
        if top is None:
            driver.close_in([[branch] for branch in unsolved])
        else:
            for group in self._contenders(top):
                driver.close_in([group])

    def _contenders(self, top: int) -> Iterator[list[Branch]]:
        """The moves that may take each of the first places. Settle one list before the next."""
        left = list(self._root.branches)
        while left and top > 0:
            yield left
            left.remove(best := securing_of(left))
            top -= len(self._root.moves_of(best))

    def _estimate(self, branches: list[Branch], schedule: Schedule, every_move: bool) -> None:
        if self._session.coordinator.work_limit < math.inf:
            raise TooCostlyError  # no estimate would outlast the try
        with schedule.estimating():
            for _ in deepening(branches, self._session.threads, self._deadline, every_move):
                if not self._driver.aim.is_met(self._root.branches):
                    self._back_favourite(WORK_TO_BACK_A_FAVOURITE)

    def _back_favourite(self, work: float) -> None:
        self._waive_far_bounds()
        self._driver.back_favourite(work)

    def _waive_far_bounds(self) -> None:
        if self._is_hurried:
            self._driver.waive_far_bounds(self._to_beat)

    def _find_line(self) -> None:
        if self._root.branches:
            margin, upper = bounds_of(self._root.branches)
            if margin == upper:
                self._line.extend(self._best_line(self._root, margin))

    def _find_move_lines(self, top: int | None) -> None:
        moves = self._moves
        if top is not None:
            moves = sorted(moves, key=lambda each: (-each[0].lower, -each[0].guess))[:top]
        for branch, move in moves:
            if branch.lower == branch.upper:
                self._deadline.check()
                after = self._session.root(self._root.position.play(move))
                line = self._move_lines[move] = []
                line.extend(self._best_line(after, -branch.lower))

    def _best_line(self, root: Root, margin: int) -> Iterator[Move]:
        """Best play to the end of the game, from a position whose exact margin is `margin`."""
        while root.branches:
            position = root.position
            self._session.coordinator.test(root.node, root.branches, margin)
            if root.best_branch().lower != margin:
                raise ContradictionError(f"two proofs disagree about {position!r}: trust neither")
            for move in root.best_play():
                position, margin = position.play(move), -margin
                yield move
            root = self._session.root(position)
