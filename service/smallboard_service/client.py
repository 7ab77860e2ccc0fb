"""A client that can stand in for `smallboard.Solver`."""

import re
import ssl
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

import grpc

from smallboard import Analysis, Answer, InputError, OptionError, Position, Progress
from smallboard.errors import quoted
from smallboard.games.position import check_position
from smallboard.options import check_komi, check_time_limit
from smallboard_service import messages
from smallboard_service.access import TOKEN_VARIABLE, checked_token, read_file, read_token
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.v1 import solver_pb2_grpc

Result = TypeVar("Result", bound=Answer)

_ADDRESS = re.compile(r"(\[[\w:.%]+\]|[\w.-]+):(?P<port>[0-9]{1,5})")
_STOP_CHECK_SECONDS = 0.01
_PROGRESS_SECONDS = 0.25
# After a stop the proofs are kept but not the estimates, which choose among unproven moves.
_MOVE_CHOICE_SECONDS = 0.05
# How long past its time limit an answer is waited for.
_LATENESS_SECONDS = 10
# Beyond any server's maximum, and within what a deadline can say.
_LONGEST_SECONDS = 1e7

_OPTIONS = (
    # Pings turn a server that has vanished into an error rather than a wait without end.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
)


class ServiceError(OSError):
    """The service could not be reached, or would not answer. `code` is the gRPC status."""

    def __init__(self, message: str, code: grpc.StatusCode = grpc.StatusCode.UNKNOWN) -> None:
        super().__init__(message)
        self.code = code


class Client:
    """Asks the service at `address`, which is HOST:PORT. One client may serve many threads.

    With `tls_ca`, a PEM file of certificates to trust, the connection uses TLS. `token` defaults
    to SMALLBOARD_TOKEN. Refused input raises InputError, and any other failure ServiceError.
    """

    def __init__(
        self, address: str, *, tls_ca: str | PathLike[str] | None = None, token: str | None = None
    ) -> None:
        if not (match := _ADDRESS.fullmatch(address)) or not 0 < int(match["port"]) < 2**16:
            raise OptionError(
                f"cannot read the address {quoted(address)}: write it like 127.0.0.1:50051"
            )
        token = checked_token(token, "token") if token else read_token()
        self._address = address
        self._metadata = (("authorization", f"Bearer {token}"),) if token else ()
        if tls_ca is None:
            self._channel = grpc.insecure_channel(address, _OPTIONS)
        else:
            self._channel = grpc.secure_channel(address, _trusting(Path(tls_ca)), _OPTIONS)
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
        komi: float = 0.0,
        outcome_only: bool = False,
        line: bool = True,
        stop: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Answer:
        """As `Solver.solve`, but within the server's default and maximum time limits."""

        def start(seconds: float | None) -> Any:
            request = pb.EvaluateRequest(**_question(position, seconds, komi, outcome_only))
            return self._stub.Evaluate.future(request, _timeout(seconds), self._metadata)

        def read(call: Any) -> Iterator[Answer]:
            answer = messages.read_answer(call.result().evaluation)
            yield answer if line else replace(answer, line=[])

        with self._translating_errors():
            return _ask(start, read, time_limit, stop, on_progress)

    def analyze(
        self,
        position: Position,
        *,
        time_limit: float | None = None,
        komi: float = 0.0,
        outcome_only: bool = False,
        stop: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Analysis:
        """As `Solver.analyze`, but within the server's default and maximum time limits."""

        def start(seconds: float | None) -> Any:
            request = pb.AnalyzeRequest(**_question(position, seconds, komi, outcome_only))
            return self._stub.Analyze(request, _timeout(seconds), self._metadata)

        def read(call: Any) -> Iterator[Analysis]:
            return map(messages.read_analysis, call)

        with self._translating_errors():
            return _ask(start, read, time_limit, stop, on_progress)

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except grpc.RpcError as error:
            code, cause = error.code(), " ".join((error.details() or "").split())
            if code is grpc.StatusCode.INVALID_ARGUMENT:
                raise InputError(cause) from None
            if code is grpc.StatusCode.UNAUTHENTICATED:
                cause = f"the token is missing or wrong: set {TOKEN_VARIABLE}"
            # The end of grpcio's account of a failed connection is the part that helps.
            cause = re.sub(r"^failed to connect to all addresses; .*?:[0-9]+: ", "", cause)
            raise ServiceError(f"no answer from {self._address}: {cause}", code) from error


def _ask(
    start: Callable[[float | None], Any],
    read: Callable[[Any], Iterator[Result]],
    time_limit: float | None,
    stop: threading.Event | None,
    on_progress: Callable[[Progress], None] | None,
) -> Result:
    """Start a call and return its last reply, heeding `stop` and reporting progress meanwhile."""
    started = reported = time.monotonic()
    latest: deque[Result] = deque(maxlen=1)

    def so_far(seconds: float) -> Result:
        # Evaluate is silent until it ends, but a second, brief call sees what it has proven.
        answer = latest[0] if latest else next(read(start(seconds)))
        return replace(answer, seconds=time.monotonic() - started)

    with ThreadPoolExecutor(1) as reader:
        call = start(time_limit)
        try:
            reading = reader.submit(latest.extend, read(call))
            while wait([reading], _STOP_CHECK_SECONDS).not_done:
                if stop is not None and stop.is_set():
                    call.cancel()
                    return so_far(_MOVE_CHOICE_SECONDS)
                if on_progress is not None and time.monotonic() > reported + _PROGRESS_SECONDS:
                    with suppress(grpc.RpcError):  # a server that is stopping still owes the answer
                        on_progress(Progress(answer=so_far(0), proof_done=0.0))
                    reported = time.monotonic()
            reading.result()
            return latest[0]
        finally:
            call.cancel()


def _question(
    position: Position, time_limit: float | None, komi: float, outcome_only: bool
) -> dict[str, Any]:
    check_position(position)
    check_time_limit(time_limit)
    check_komi(komi)
    options = pb.SearchOptions(komi=komi, outcome_only=outcome_only)
    if time_limit is not None:
        options.time_limit.FromNanoseconds(round(min(time_limit, _LONGEST_SECONDS) * 1e9))
    return {"position": messages.position_message(position), "options": options}


def _timeout(time_limit: float | None) -> float | None:
    return None if time_limit is None else min(time_limit + _LATENESS_SECONDS, _LONGEST_SECONDS)


def _trusting(file: Path) -> grpc.ChannelCredentials:
    certificates = read_file(file, "certificate")
    try:
        # grpcio would say only that it failed to connect.
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(file)
    except ssl.SSLError:
        raise OptionError(f"{file} must hold certificates in PEM form") from None
    return grpc.ssl_channel_credentials(certificates)
