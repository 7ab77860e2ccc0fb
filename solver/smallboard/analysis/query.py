"""The steps that answer one question about one position."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from smallboard.analysis.aim import Aim
from smallboard.analysis.driver import WORK_TO_BACK_A_FAVOURITE, Driver
from smallboard.analysis.findings import Findings
from smallboard.analysis.forecast import deepening
from smallboard.analysis.lines import best_line
from smallboard.analysis.session import Session
from smallboard.analysis.time_left import TimeLeft
from smallboard.analysis.timing import Shares, shares_of
from smallboard.answer import Analysis, Answer, Progress
from smallboard.engine import is_plainly_too_big
from smallboard.games.position import Position
from smallboard.proof.branch import Branch, bounds_of
from smallboard.proof.deadline import SECONDS_BETWEEN_REPORTS, Deadline, TimeUp

A = TypeVar("A", bound=Answer)

_LISTING_PER_SPELLING = 2.5  # how much longer the moves' values take to list than the moves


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
        self._root = root = session.root(question.position)
        level = question.level
        aim = Aim(None if level is None else question.position.to_move.sign * level)
        self._findings = Findings(session, root, aim, question.komi, nodes)
        self._driver = Driver(session, root, aim, question.wants_bounds)
        self._is_too_big = level is None and is_plainly_too_big(root.position)
        self._is_hurried = False
        if root.branches:
            self._driver.recall()

    def solve(self, line: bool) -> Answer:
        def steps() -> None:
            self._prove(every_move=False)
            if line:
                self._find_line()

        # With so short a limit nothing is reported, so no bound that is waived has been seen.
        limit = self._deadline.elapsed + self._deadline.remaining
        self._is_hurried = self._is_too_big and limit < SECONDS_BETWEEN_REPORTS
        return self._run(steps, self._findings.answer)

    def analyze(self, line: bool, lines: bool) -> Analysis:
        def steps() -> None:
            began = self._deadline.elapsed
            self._findings.spell_moves()
            self._deadline.hold_back(_LISTING_PER_SPELLING * (self._deadline.elapsed - began))
            self._prove(every_move=True)
            if line:
                self._find_line()
            self._prove_each_move()
            if lines:
                self._find_move_lines()

        return self._run(steps, self._findings.analysis)

    def _run(self, steps: Callable[[], None], result: Callable[[bool], A]) -> A:
        if on_progress := self._question.on_progress:
            time_left = TimeLeft(self._driver, self._session.coordinator)
            self._deadline.on_report = lambda: on_progress(time_left.progress(result(True)))
        try:
            steps()
        except TimeUp:
            self._waive_far_bounds()
            return result(True)
        finally:
            self._deadline.on_report = None  # a cycle here would keep the searches' caches alive
        return result(False)

    def _prove(self, every_move: bool) -> None:
        """Meet the aim for the position, or else estimate its best move, or `every_move`."""
        branches = self._root.branches
        if self._driver.aim.is_met(branches):
            return
        shares = shares_of(self._deadline.remaining, self._is_too_big)
        with self._deadline.allowing(shares.proving):
            self._driver.prepare()
            self._driver.settle(branches)
            return
        self._forecast(branches, shares, every_move)
        self._back_favourite(math.inf)
        self._driver.close_in([branches])

    def _prove_each_move(self) -> None:
        shares = shares_of(self._deadline.remaining, is_too_big=False)
        with self._deadline.allowing(shares.proving):
            for branch in self._root.branches:
                self._driver.settle([branch])
            return
        unsolved = [branch for branch in self._root.branches if branch.lower < branch.upper]
        self._forecast(unsolved, shares, every_move=True)
        self._driver.close_in([[branch] for branch in unsolved])

    def _forecast(self, branches: list[Branch], shares: Shares, every_move: bool) -> None:
        """It gives up whatever time the proof has overrun."""
        deadline = self._deadline
        with deadline.allowing(min(shares.forecasting, deadline.remaining - shares.bounding)):
            for _ in deepening(branches, self._session.threads, deadline, every_move):
                if not self._driver.aim.is_met(self._root.branches):
                    self._back_favourite(WORK_TO_BACK_A_FAVOURITE)

    def _back_favourite(self, work: float) -> None:
        self._waive_far_bounds()
        self._driver.back_favourite(work)

    def _waive_far_bounds(self) -> None:
        if self._is_hurried:
            question = self._question
            self._driver.waive_far_bounds(question.position.to_move.sign * question.komi)

    def _find_line(self) -> None:
        if self._root.branches:
            margin, upper = bounds_of(self._root.branches)
            if margin == upper:
                self._findings.line.extend(best_line(self._session, self._root, margin))

    def _find_move_lines(self) -> None:
        for branch, move in self._findings.moves:
            if branch.lower == branch.upper:
                self._deadline.check()
                after = self._session.root(self._root.position.play(move))
                line = self._findings.move_lines[move] = []
                line.extend(best_line(self._session, after, -branch.lower))
