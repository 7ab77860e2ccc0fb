"""The gRPC server: puts a Service on a port, and runs it until a signal says to stop."""

# ruff: noqa: N802

import asyncio
import signal
from collections.abc import AsyncIterator, Callable
from typing import TypeVar

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from smallboard_service.access import Tls, endpoint, listening_socket
from smallboard_service.errors import Code, RefusalError
from smallboard_service.gate import Context, Gate
from smallboard_service.interpreter import tune_for_serving
from smallboard_service.limits import MAX_REQUEST_BYTES
from smallboard_service.service import Service
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.v1 import solver_pb2_grpc

Reply = TypeVar("Reply")

SERVICE_NAME = pb.DESCRIPTOR.services_by_name["SolverService"].full_name

# After SIGTERM calls run on for this long; then they have a moment to send what they have proven.
GRACE_SECONDS = 5
_LAST_REPLY_SECONDS = 1
_REPLIES_AHEAD = 16

_OPTIONS = (
    ("grpc.so_reuseport", 0),  # or a second server would silently share the port
    ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
    # Pings, both ways, find a peer that has vanished without closing its connection.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
)


class _Servicer(solver_pb2_grpc.SolverServiceServicer):
    """The methods of SolverService, by the names that the generated code looks for."""

    def __init__(self, service: Service) -> None:
        self._service = service

    async def Evaluate(self, request: pb.EvaluateRequest, context: Context) -> pb.EvaluateResponse:
        return await self._service.evaluate(request, context.time_remaining())

    async def BestMove(self, request: pb.BestMoveRequest, context: Context) -> pb.BestMoveResponse:
        return await self._service.best_move(request, context.time_remaining())

    def Analyze(
        self, request: pb.AnalyzeRequest, context: Context
    ) -> AsyncIterator[pb.AnalyzeResponse]:
        return self._service.analyze(request, context.time_remaining())

    def EvaluateMany(
        self, requests: AsyncIterator[pb.EvaluateManyRequest], context: Context
    ) -> AsyncIterator[pb.EvaluateManyResponse]:
        async def replies() -> AsyncIterator[pb.EvaluateManyResponse]:
            async for request in requests:
                if self._service.is_halted:
                    raise RefusalError(Code.UNAVAILABLE, "the server is shutting down")
                yield await self._service.evaluate_one_of_many(request, context.time_remaining())

        return _running_ahead(replies())

    async def ListMoves(self, request: pb.ListMovesRequest, _: Context) -> pb.ListMovesResponse:
        return await self._service.list_moves(request)

    async def ListTables(self, _request: pb.ListTablesRequest, _: Context) -> pb.ListTablesResponse:
        return self._service.list_tables()


async def _running_ahead(replies: AsyncIterator[Reply]) -> AsyncIterator[Reply]:
    """Make the next few replies while one is being sent, which is a third faster."""
    ready: asyncio.Queue[Reply | Exception | None] = asyncio.Queue(_REPLIES_AHEAD)

    async def fill() -> None:
        try:
            async for reply in replies:
                await ready.put(reply)
            await ready.put(None)
        except Exception as error:
            await ready.put(error)

    filling = asyncio.create_task(fill())
    try:
        while (item := await ready.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item
    finally:
        filling.cancel()


async def serve(
    service: Service,
    address: str,
    port: int,
    *,
    token: str | None,
    tls: Tls | None,
    on_ready: Callable[[str], None],
) -> signal.Signals:
    """Serve until SIGTERM or SIGINT, and return which. `on_ready` is given HOST:PORT."""
    gate = Gate(token)
    server = grpc.aio.server(interceptors=[gate], options=_OPTIONS)
    health_service = health.aio.HealthServicer()
    await health_service.set(SERVICE_NAME, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(health_service, server)
    solver_pb2_grpc.add_SolverServiceServicer_to_server(_Servicer(service), server)  # type: ignore[no-untyped-call]
    reflection.enable_server_reflection(
        [SERVICE_NAME, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    where = _bind(server, address, port, tls)

    signals: asyncio.Queue[signal.Signals] = asyncio.Queue()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, number)
    tune_for_serving()
    await server.start()
    try:
        on_ready(where)
        received = await signals.get()
        await health_service.enter_graceful_shutdown()
        await asyncio.wait(
            [asyncio.create_task(gate.close()), asyncio.create_task(signals.get())],
            timeout=GRACE_SECONDS if received is signal.SIGTERM else 0,
            return_when=asyncio.FIRST_COMPLETED,
        )
    finally:
        service.halt()
        await server.stop(_LAST_REPLY_SECONDS)
    return received


def _bind(server: grpc.aio.Server, address: str, port: int, tls: Tls | None) -> str:
    listening_socket(address, port).close()  # a trial, as grpcio does not say why it cannot bind
    if tls is None:
        return endpoint(address, server.add_insecure_port(endpoint(address, port)))
    pair = tls.key.read_bytes(), tls.certificate.read_bytes()
    credentials = grpc.ssl_server_credentials([pair])
    return endpoint(address, server.add_secure_port(endpoint(address, port), credentials))
