"""The steps that answer one question about one position."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from smallboard.answer import Analysis, Answer, Progress
from smallboard.engine import is_plainly_too_big
from smallboard.games.position import Position
from smallboard.proof.branch import Branch, bounds_of, securing_of
from smallboard.proof.deadline import SECONDS_BETWEEN_REPORTS, Deadline, TimeUp
from smallboard.solving.aim import Aim
from smallboard.solving.deepening import deepening
from smallboard.solving.driver import WORK_TO_BACK_A_FAVOURITE, Driver
from smallboard.solving.findings import Findings
from smallboard.solving.garbage import uncollected
from smallboard.solving.lines import best_line
from smallboard.solving.session import Session
from smallboard.solving.table_bounds import TableBounds
from smallboard.solving.time_left import TimeLeft
from smallboard.solving.timing import Schedule, briefly

A = TypeVar("A", bound=Answer)

_LISTING_PER_SPELLING = 4  # how much longer the moves' values take to list than the moves
_HURRIED_NODES = 10_000  # about what a forecast searches between two reports


class Question(NamedTuple):
    position: Position
    komi: float = 0.0
    level: float | None = None
    """If given, it is enough to prove which side of this the score is on."""
    on_progress: Callable[[Progress], None] | None = None
    wants_bounds: bool = True
    """Whether the bounds so far are of use, if the answer is cut short."""

    @classmethod
    def at_least(
        cls, position: Position, score: int, on_progress: Callable[[Progress], None] | None = None
    ) -> "Question":
        return cls(position, level=score - 0.5, on_progress=on_progress)


class Query:
    """Ask one `solve` or one `analyze` of it."""

    def __init__(
        self, session: Session, question: Question, deadline: Deadline, nodes: int = 0
    ) -> None:
        """`nodes` have been searched for this question already."""
        self._session = session
        self._question = question
        self._deadline = session.coordinator.deadline = deadline
        with uncollected():
            self._root = root = session.root(question.position)
        self._nodes_before = self._finished_nodes() - nodes
        sign, level = question.position.to_move.sign, question.level
        aim = Aim(None if level is None else sign * level)
        self._to_beat = sign * question.komi
        self._findings = Findings(session, root, aim, question.komi, nodes)
        self._driver = Driver(session, root, aim, question.wants_bounds)
        self._is_too_big = level is None and is_plainly_too_big(root.position)
        self._is_hurried = False
        if root.branches:
            self._driver.recall()
        self._table_bounds = TableBounds(root, self._driver, deadline, self._published())

    def solve(self, line: bool) -> Answer:
        def steps() -> None:
            self._prove(every_move=False)
            if line:
                self._find_line()

        # With so short a limit nothing is reported, so no bound that is waived has been seen.
        deadline = self._deadline
        is_short = deadline.elapsed + deadline.remaining < SECONDS_BETWEEN_REPORTS
        is_short |= deadline.nodes_left < _HURRIED_NODES
        self._is_hurried = self._is_too_big and is_short and not self._table_bounds
        return self._run(steps, self._findings.answer)

    def analyze(self, line: bool, lines: bool, top: int | None = None) -> Analysis:
        def steps() -> None:
            began = self._deadline.elapsed
            self._findings.spell_moves()
            self._deadline.hold_back(_LISTING_PER_SPELLING * (self._deadline.elapsed - began))
            self._prove(every_move=True)
            if line:
                self._find_line()
            self._prove_moves(top)
            if lines:
                self._find_move_lines(top)

        return self._run(steps, self._findings.analysis)

    def _run(self, steps: Callable[[], None], result: Callable[[bool], A]) -> A:
        deadline = self._deadline
        deadline.count_nodes = lambda: self._finished_nodes() - self._nodes_before
        if (on_progress := self._question.on_progress) and not self._is_hurried:
            time_left = TimeLeft(self._driver, self._session.coordinator)
            deadline.on_report = lambda: on_progress(time_left.progress(result(True)))
        try:
            steps()
        except TimeUp:
            self._waive_far_bounds()
            return result(True)
        finally:  # a cycle here would keep the searches' caches alive
            deadline.on_report = deadline.count_nodes = None
        return result(False)

    def _finished_nodes(self) -> int:
        return self._session.coordinator.nodes + self._session.threads.collected_nodes

    def _published(self) -> int | None:
        """The board's published bound, as far as this question needs it secured first."""
        level = self._question.level
        if not self._deadline.is_limited or level not in (None, self._question.komi):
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
        self._forecast(root.branches, schedule, every_move)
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
        self._forecast(unsolved, schedule, every_move=True)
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

    def _forecast(self, branches: list[Branch], schedule: Schedule, every_move: bool) -> None:
        with schedule.forecasting():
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
                self._findings.line.extend(best_line(self._session, self._root, margin))

    def _find_move_lines(self, top: int | None) -> None:
        moves = self._findings.moves
        if top is not None:
            moves = sorted(moves, key=lambda each: (-each[0].lower, -each[0].guess))[:top]
        for branch, move in moves:
            if branch.lower == branch.upper:
                self._deadline.check()
                after = self._session.root(self._root.position.play(move))
                line = self._findings.move_lines[move] = []
                line.extend(best_line(self._session, after, -branch.lower))
