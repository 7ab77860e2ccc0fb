"""A client that can stand in for `smallboard.Solver`."""

import math
import re
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any, Self

import grpc
from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message

from smallboard import (
    Analysis,
    Answer,
    InputError,
    Move,
    MoveError,
    Opponent,
    OptionError,
    Position,
    Progress,
    Review,
    TableInfo,
)
from smallboard.errors import quoted
from smallboard.games.notation import read_move
from smallboard.games.position import check_position
from smallboard.games.record import replay
from smallboard.options import MOST_NODES, check_komi, check_limits, check_top
from smallboard.play.adviser import UNSET, Unset, seconds_each
from smallboard.play.opponent import STRONGEST
from smallboard_service.client.channel import open_channel
from smallboard_service.client.waiting import last_answer, last_reply, only_reply
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.v1 import solver_pb2_grpc
from smallboard_service.wire import decoding, messages
from smallboard_service.wire.access import TOKEN_VARIABLE, checked_token, read_token

# How long past its time limit an answer is waited for.
_LATENESS_SECONDS = 10
# Beyond any server's maximum, and within what a deadline can say.
_LONGEST_SECONDS = 1e7
_MOST_MOVES = 1 << 20  # more than any position has
_STATUSES = {status.value[0]: status for status in grpc.StatusCode}


class ServiceError(OSError):
    """The service could not be reached, or would not answer. `code` is the gRPC status."""

    def __init__(self, message: str, code: grpc.StatusCode = grpc.StatusCode.UNKNOWN) -> None:
        super().__init__(message)
        self.code = code


class Client:
    """Asks the service at `address`, which is HOST:PORT. One client may serve many threads.

    With `tls_ca`, a PEM file of certificates to trust, the connection uses TLS. `token` defaults
    to SMALLBOARD_TOKEN. Without TLS it is sent only to this machine, unless `allow_insecure_token`.
    Refused input raises InputError, and any other failure ServiceError.
    """

    def __init__(
        self,
        address: str,
        *,
        tls_ca: str | PathLike[str] | None = None,
        token: str | None = None,
        allow_insecure_token: bool = False,
    ) -> None:
        token = checked_token(token, "token") if token else read_token()
        self._address = address
        self._metadata = (("authorization", f"Bearer {token}"),) if token else ()
        self._channel = open_channel(
            address, tls_ca, has_secret=bool(token) and not allow_insecure_token
        )
        self._stub = solver_pb2_grpc.SolverServiceStub(self._channel)  # type: ignore[no-untyped-call]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._channel.close()

    def solve(
        self,
        position: Position,
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        soft_time_limit: float | None = None,
        komi: float = 0.0,
        outcome_only: bool = False,
        line: bool = True,
        stop: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Answer:
        """As `Solver.solve`, but within the server's default and maximum time limits."""

        def start(seconds: float | None) -> Any:
            options = _options(
                seconds, komi, node_limit, soft_time_limit,
                outcome_only=outcome_only, skip_line=not line,
            )  # fmt: skip
            request = pb.EvaluateRequest(position=_asked(position), options=options)
            return self._stub.Evaluate.future(request, _timeout(seconds), self._metadata)

        def read(call: Any) -> Iterator[Answer]:
            yield decoding.read_answer(call.result().evaluation, position)

        with self._translating_errors():
            return last_answer(start, read, time_limit, stop, on_progress)

    def analyze(
        self,
        position: Position,
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        soft_time_limit: float | None = None,
        komi: float = 0.0,
        outcome_only: bool = False,
        line: bool = True,
        lines: bool = False,
        top: int | None = None,
        stop: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Analysis:
        """As `Solver.analyze`, but within the server's default and maximum time limits."""

        def start(seconds: float | None) -> Any:
            options = _options(
                seconds, komi, node_limit, soft_time_limit,
                top=top, outcome_only=outcome_only, skip_line=not line, move_lines=lines,
            )  # fmt: skip
            request = pb.AnalyzeRequest(position=_asked(position), options=options)
            return self._stub.Analyze(request, _timeout(seconds), self._metadata)

        def read(call: Any) -> Iterator[Analysis]:
            return (decoding.read_analysis(reply, position) for reply in call)

        with self._translating_errors():
            return last_answer(start, read, time_limit, stop, on_progress)

    def solve_many(
        self,
        positions: Iterable[Position],
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        komi: float = 0.0,
        outcome_only: bool = False,
        line: bool = True,
    ) -> Generator[Answer]:
        """`solve` each position, in order, on one stream. Another thread reads `positions` ahead.

        A failure is raised after the answers before it. Closing the generator cancels the call.
        """
        options = _options(
            time_limit, komi, node_limit, outcome_only=outcome_only, skip_line=not line
        )
        pairs = self._stream(self._stub.EvaluateMany, pb.EvaluateManyRequest, positions, options)
        return (decoding.read_answer(reply.evaluation, position) for position, reply in pairs)

    def analyze_many(
        self,
        positions: Iterable[Position],
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        komi: float = 0.0,
        outcome_only: bool = False,
        line: bool = True,
        lines: bool = False,
        top: int | None = None,
    ) -> Generator[Analysis]:
        """As `solve_many`, with the score of every legal move as well."""
        options = _options(
            time_limit, komi, node_limit,
            top=top, outcome_only=outcome_only, skip_line=not line, move_lines=lines,
        )  # fmt: skip
        pairs = self._stream(self._stub.AnalyzeMany, pb.AnalyzeManyRequest, positions, options)
        return (decoding.read_analysis(reply.analysis, position) for position, reply in pairs)

    def best_move(
        self,
        position: Position,
        *,
        strength: int = STRONGEST,
        slack: int | None = None,
        seed: int | None = None,
        komi: float = 0.0,
        time_limit: float | None = None,
        node_limit: int | None = None,
        stop: threading.Event | None = None,
    ) -> Move:
        """The move that an `Opponent` would choose. Raises MoveError if the game is over."""
        Opponent(strength, slack=slack, solver=self)  # which checks them
        if seed is not None and (type(seed) is not int or not 0 <= seed < 2**64):
            raise OptionError(f"seed must be a whole number of up to 64 bits, not {quoted(seed)}")
        request = pb.BestMoveRequest(
            position=_asked(position),
            strength=strength,
            slack=None if slack is None else min(slack, position.size.area * 2),
            seed=seed,
        )

        def start(seconds: float | None) -> Any:
            request.options.CopyFrom(_options(seconds, komi, node_limit))
            return self._stub.BestMove.future(request, _timeout(seconds), self._metadata)

        with self._translating_errors():
            reply = last_reply(start, only_reply, time_limit, stop)
        if not reply.HasField("move"):
            raise MoveError("the game is over: there is no move to choose")
        return read_move(reply.move)

    def review(
        self,
        start: Position,
        moves: str | Iterable[Move | str],
        *,
        time_limit: float | Unset | None = UNSET,
        node_limit: int | None = None,
        komi: float | None = None,
        stop: threading.Event | None = None,
        on_progress: Callable[[Review, int], object] | None = None,
    ) -> Review:
        """As `review_game`, but the whole review is within the server's maximum time limit.

        `on_progress` is given the review so far, and how many positions are still to be searched.
        """
        game, time_limit = _asked(start), seconds_each(time_limit, node_limit)
        record = replay(start, moves)
        game.moves.extend(map(str, record.moves))

        def begin(seconds: float | None) -> Any:
            each = math.inf if seconds is None else seconds
            options = _options(each, record.komi_unless(komi), node_limit)
            request = pb.ReviewRequest(position=game, options=options)
            in_all = None if seconds is None else seconds * (len(game.moves) + 1)
            return self._stub.Review(request, _timeout(in_all), self._metadata)

        def report(reply: pb.ReviewResponse) -> None:
            if on_progress:
                on_progress(decoding.read_review(reply), reply.positions_left)

        with self._translating_errors():
            reply = last_reply(
                begin, iter, time_limit, stop, report if on_progress else None, may_be_silent=False
            )
        return decoding.read_review(reply)

    def list_moves(self, position: Position) -> list[Move]:
        """The legal moves, by the server's rules."""
        request = pb.ListMovesRequest(position=_asked(position))
        with self._translating_errors():
            reply = self._stub.ListMoves(request, _timeout(0), self._metadata)
        return list(map(read_move, reply.moves))

    def list_tables(self) -> list[TableInfo]:
        """The tables that the server answers from."""
        with self._translating_errors():
            reply = self._stub.ListTables(pb.ListTablesRequest(), _timeout(0), self._metadata)
        return list(map(decoding.read_table, reply.tables))

    def _stream(
        self,
        method: Any,
        request_type: Callable[..., Message],
        positions: Iterable[Position],
        options: pb.SearchOptions,
    ) -> Iterator[tuple[Position, Any]]:
        """Each position with its reply."""
        unanswered: deque[Position] = deque()
        failures: list[Exception] = []

        def requests() -> Iterator[Message]:
            try:
                for position in positions:
                    request = request_type(position=_asked(position), options=options)
                    unanswered.append(position)
                    yield request
            except Exception as error:  # grpcio would log it, and drop the replies that are owed
                failures.append(error)

        call = method(requests(), None, self._metadata)
        try:
            with self._translating_errors():
                for reply in call:
                    if reply.HasField("error"):
                        raise self._error(_STATUSES[reply.error.code], reply.error.message)
                    yield unanswered.popleft(), reply
        finally:
            call.cancel()
        if failures:
            raise failures[0]

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except grpc.RpcError as error:
            failure = self._error(error.code(), " ".join((error.details() or "").split()))
            try:
                raise failure from None
            finally:
                # Dask has errors pickled with their contexts, and grpcio's holds a lock.
                failure.__context__ = None

    def _error(self, code: grpc.StatusCode, cause: str) -> InputError | ServiceError:
        if code is grpc.StatusCode.INVALID_ARGUMENT:
            return InputError(cause)
        if code is grpc.StatusCode.UNAUTHENTICATED:
            cause = f"the token is missing or wrong: set {TOKEN_VARIABLE}"
        # The end of grpcio's account of a failed connection is the part that helps.
        cause = re.sub(r"^failed to connect to all addresses; .*?:[0-9]+: ", "", cause)
        return ServiceError(f"no answer from {self._address}: {cause}", code)


def _asked(position: Position) -> pb.Position:
    check_position(position)
    return messages.position_message(position)


def _options(
    time_limit: float | None,
    komi: float,
    node_limit: int | None,
    soft_time_limit: float | None = None,
    *,
    top: int | None = None,
    **flags: Any,
) -> pb.SearchOptions:
    check_limits(time_limit, node_limit, soft_time_limit)
    check_komi(komi)
    check_top(top)
    return pb.SearchOptions(
        time_limit=_duration(time_limit),
        soft_time_limit=_duration(soft_time_limit),
        node_limit=None if node_limit is None else min(node_limit, MOST_NODES),
        top=None if top is None else min(top, _MOST_MOVES),
        komi=komi,
        **flags,
    )


def _duration(seconds: float | None) -> Duration | None:
    if seconds is None:
        return None
    duration = Duration()
    duration.FromNanoseconds(round(min(seconds, _LONGEST_SECONDS) * 1e9))
    return duration


def _timeout(time_limit: float | None) -> float | None:
    return None if time_limit is None else min(time_limit + _LATENESS_SECONDS, _LONGEST_SECONDS)
