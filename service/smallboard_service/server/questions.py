"""The requests about one position: how each is put to the solver, and how its answer is worded."""

import math
from abc import ABC, abstractmethod
from functools import partial
from typing import Any, Generic, TypeVar

from google.protobuf.message import Message

from smallboard import Analysis, Answer, Opponent, Position, Solver
from smallboard.play.opponent import STRONGEST
from smallboard.solving.quick import quick_work
from smallboard_service.server.limits import check_question, node_limit_of
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.wire import encoding, messages

Reply = TypeVar("Reply", bound=Message)
Request = (
    pb.EvaluateRequest
    | pb.EvaluateManyRequest
    | pb.AnalyzeRequest
    | pb.AnalyzeManyRequest
    | pb.BestMoveRequest
)

# Checking more moves than this would take longer than handing them to a thread.
_FEW_MOVES = 4


class Question(ABC, Generic[Reply]):
    reply_type: type[Reply]
    may_search = True
    is_a_move = False
    is_repeatable = True
    """Whether the same request should get the same reply."""

    def __init__(
        self,
        solver: Solver,
        request: Request,
        *,
        every_move: bool = False,
        line: bool = False,
        lines: bool = False,
        top: int | None = None,
    ) -> None:
        check_question(request.position, request.options)
        self.options = request.options
        self._solver = solver
        self._asked = request.position
        self._position: Position | None = None
        self._every_move, self._line, self._lines = every_move, line, lines
        self._top, self._node_limit = top, node_limit_of(request.options)

    @property
    def position(self) -> Position:
        # Not a cached_property, as until Python 3.12 all its instances share a lock.
        if self._position is None:
            self._position = messages.read_position(self._asked)
        return self._position

    @property
    def is_light(self) -> bool:
        """Whether it is so quick to read and to reply to that the event loop may do both."""
        return self.may_search and not self._every_move and len(self._asked.moves) <= _FEW_MOVES

    @property
    def key(self) -> bytes:
        """All that a finished reply depends on, which the time limit is not."""
        flags = self.options.outcome_only, self._line, self._lines, self._top, self._node_limit
        kind = f"{self.reply_type.__name__} {self.options.komi} {flags} "
        return kind.encode() + self._asked.SerializeToString()

    def ask_cheaply(self, work: int) -> Answer | None:
        """The whole answer, if the tables and a search of no more than `work` give it."""
        quick, komi = self._solver._quick, self.options.komi
        if self._node_limit is not None:
            work = min(work, quick_work(math.inf, self._node_limit))
        if self._every_move:
            return quick.analysis(
                self.position, komi=komi, line=self._line, lines=self._lines, work=work
            )
        outcome_only = self.options.outcome_only
        return quick.answer(
            self.position, komi=komi, outcome_only=outcome_only, line=self._line, work=work
        )

    def knows_outcome(self, work: int) -> bool:
        """Whether the tables and a search of no more than `work` show who wins."""
        quick, komi = self._solver._quick, self.options.komi
        return bool(
            quick.answer(self.position, komi=komi, outcome_only=True, line=False, work=work)
        )

    def ask(self, nodes: int, **limits: Any) -> Answer:
        """`nodes` have been searched already. The other `limits` are those of `Solver.solve`."""
        solver, options = self._solver, self.options
        analyze = partial(solver.analyze, lines=self._lines, top=self._top)
        ask = analyze if self._every_move else solver.solve
        return ask(
            self.position,
            node_limit=None if self._node_limit is None else max(self._node_limit - nodes, 0),
            komi=options.komi,
            outcome_only=options.outcome_only,
            line=self._line,
            **limits,
        )

    @abstractmethod
    def reply(self, answer: Answer) -> Reply: ...


class EvaluateQuestion(Question[pb.Evaluation]):
    reply_type = pb.Evaluation

    def __init__(self, solver: Solver, request: Request) -> None:
        super().__init__(solver, request, line=not request.options.skip_line)

    def reply(self, answer: Answer) -> pb.Evaluation:
        return encoding.evaluation_message(answer)


class AnalyzeQuestion(Question[pb.AnalyzeResponse]):
    reply_type = pb.AnalyzeResponse

    def __init__(self, solver: Solver, request: Request) -> None:
        line, lines = not request.options.skip_line, request.options.move_lines
        top = request.options.top or None
        super().__init__(solver, request, every_move=True, line=line, lines=lines, top=top)

    def reply(self, answer: Answer) -> pb.AnalyzeResponse:
        assert isinstance(answer, Analysis)
        return encoding.analysis_message(answer)


class BestMoveQuestion(Question[pb.BestMoveResponse]):
    reply_type = pb.BestMoveResponse
    is_a_move = True

    def __init__(self, solver: Solver, request: pb.BestMoveRequest) -> None:
        strength = request.strength if request.HasField("strength") else STRONGEST
        slack = request.slack if request.HasField("slack") else None
        seed = request.seed if request.HasField("seed") else None
        self.may_search = strength == STRONGEST
        self.is_repeatable = self.may_search and slack is None
        super().__init__(solver, request, every_move=self.may_search and slack is not None)
        self._opponent = Opponent(
            strength, slack=slack, seed=seed, komi=self.options.komi, solver=solver
        )

    def reply(self, answer: Answer) -> pb.BestMoveResponse:
        move = None if answer.best_move is None else self._opponent.choose_from(answer)
        return encoding.best_move_message(answer, move)
