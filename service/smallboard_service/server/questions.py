"""The requests about one position: how each is put to the solver, and how its answer is worded."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from google.protobuf.message import Message

from smallboard import Analysis, Answer, Opponent, Position, Progress, Solver
from smallboard.play.opponent import STRONGEST
from smallboard.proof.deadline import Deadline
from smallboard.solver import core_of
from smallboard.solving.request import Request
from smallboard_service.server.limits import check_question, node_limit_of
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.wire import encoding, messages

ReplyT = TypeVar("ReplyT", bound=Message)
AskingMessage = (
    pb.EvaluateRequest
    | pb.EvaluateManyRequest
    | pb.AnalyzeRequest
    | pb.AnalyzeManyRequest
    | pb.BestMoveRequest
)

# Checking more moves than this would take longer than handing them to a thread.
_FEW_MOVES = 4


class Question(ABC, Generic[ReplyT]):
    reply_type: type[ReplyT]
    may_search = True
    is_a_move = False
    is_repeatable = True
    """Whether the same request should get the same reply."""

    def __init__(
        self,
        solver: Solver,
        request: AskingMessage,
        *,
        every_move: bool = False,
        line: bool = False,
        lines: bool = False,
        top: int | None = None,
    ) -> None:
        check_question(request.position, request.options)
        self.options = request.options
        self._core = core_of(solver)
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
        return self._core.try_quickly(self._request(), Deadline(node_limit=self._node_limit), work)

    def knows_outcome(self, work: int) -> bool:
        """Whether the tables and a search of no more than `work` show who wins."""
        request = Request(self.position, self.options.komi, self.options.komi, line=False)
        return self._core.try_quickly(request, Deadline(), work) is not None

    def ask(
        self,
        nodes: int,
        *,
        time_limit: float,
        soft_time_limit: float | None,
        stop: threading.Event | None,
        on_progress: Callable[[Progress], None],
    ) -> Answer:
        """`nodes` have been searched already. They count against the limit, and in the answer."""
        deadline = Deadline(time_limit, stop, self._node_limit, soft_time_limit)
        deadline.earlier_nodes = nodes
        return self._core.answer(self._request(), deadline, on_progress)

    def _request(self) -> Request:
        komi = self.options.komi
        level = komi if self.options.outcome_only else None
        return Request(
            self.position, komi, level, self._line, self._every_move, self._lines, self._top
        )

    @abstractmethod
    def reply(self, answer: Answer) -> ReplyT: ...


class EvaluateQuestion(Question[pb.Evaluation]):
    reply_type = pb.Evaluation

    def __init__(self, solver: Solver, request: AskingMessage) -> None:
        super().__init__(solver, request, line=not request.options.skip_line)

    def reply(self, answer: Answer) -> pb.Evaluation:
        return encoding.evaluation_message(answer)


class AnalyzeQuestion(Question[pb.AnalyzeResponse]):
    reply_type = pb.AnalyzeResponse

    def __init__(self, solver: Solver, request: AskingMessage) -> None:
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
