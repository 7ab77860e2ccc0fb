"""The gRPC server: puts a Service on a port, and runs it until a signal says to stop."""

# ruff: noqa: N802

import asyncio
import signal
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TypeVar

import grpc
from google.protobuf.message import Message
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from smallboard import OptionError
from smallboard_service.server.errors import Code, RefusalError
from smallboard_service.server.fair_queue import FairQueue
from smallboard_service.server.gate import Context, Gate, timeout_of
from smallboard_service.server.limits import MAX_REQUEST_BYTES
from smallboard_service.server.process import prepare_to_serve
from smallboard_service.server.service import Service
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.v1 import solver_pb2_grpc
from smallboard_service.wire.access import Tls, endpoint, listening_socket

RequestT = TypeVar("RequestT")

SERVICE_NAME = pb.DESCRIPTOR.services_by_name["SolverService"].full_name

# After SIGTERM or SIGHUP calls run on for this long, then have a moment to send what is proven.
GRACE_SECONDS = 5
_LAST_REPLY_SECONDS = 1
_REPLIES_AHEAD = 16
_SMALL_REPLY_BYTES = 4096

_OPTIONS = (
    ("grpc.so_reuseport", 0),  # or a second server would silently share the port
    ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
    # Or the requests that are held for a stream, unread, could grow from 64 KiB to megabytes.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.max_concurrent_streams", 1024),  # on a connection; health checks have no other bound
    # Pings, both ways, find a peer that has vanished without closing its connection.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
)


class _Servicer:
    """The methods of SolverService, by the names that the generated code looks for."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._turns_of_streams = FairQueue(1)

    async def Evaluate(self, request: pb.EvaluateRequest, context: Context) -> pb.EvaluateResponse:
        return await self._service.evaluate(request, timeout_of(context))

    async def BestMove(self, request: pb.BestMoveRequest, context: Context) -> pb.BestMoveResponse:
        return await self._service.best_move(request, timeout_of(context))

    def Analyze(
        self, request: pb.AnalyzeRequest, context: Context
    ) -> AsyncIterator[pb.AnalyzeResponse]:
        return self._service.analyze(request, timeout_of(context))

    def EvaluateMany(
        self, requests: AsyncIterator[pb.EvaluateManyRequest], context: Context
    ) -> AsyncIterator[bytes]:
        return _running_ahead(self._each(self._service.evaluate_one_of_many, requests, context))

    def AnalyzeMany(
        self, requests: AsyncIterator[pb.AnalyzeManyRequest], context: Context
    ) -> AsyncIterator[bytes]:
        return _running_ahead(self._each(self._service.analyze_one_of_many, requests, context))

    def Review(
        self, request: pb.ReviewRequest, context: Context
    ) -> AsyncIterator[pb.ReviewResponse]:
        return self._service.review(request, timeout_of(context))

    async def ListMoves(
        self, request: pb.ListMovesRequest, context: Context
    ) -> pb.ListMovesResponse:
        return await self._service.list_moves(request, timeout_of(context))

    async def ListTables(
        self, request: pb.ListTablesRequest, context: Context
    ) -> pb.ListTablesResponse:
        return await self._service.list_tables(request, timeout_of(context))

    async def _each(
        self,
        answer: Callable[[RequestT, float | None], Awaitable[Message]],
        requests: AsyncIterator[RequestT],
        context: Context,
    ) -> AsyncIterator[bytes]:
        """The replies are serialized, in which form a large one takes a fifth of the memory."""
        turns = self._turns_of_streams
        async for request in requests:
            # One request for each round of the loop, which is how fast grpcio takes in new calls.
            await turns.take(ticket := turns.ticket())
            asyncio.get_running_loop().call_soon(turns.release, ticket)
            if self._service.is_halted:
                raise RefusalError(Code.UNAVAILABLE, "the server is shutting down")
            yield (await answer(request, timeout_of(context))).SerializeToString()


async def _running_ahead(replies: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Make the next few replies while a small one is being sent, which is a third faster."""
    ready: asyncio.Queue[bytes | Exception | None] = asyncio.Queue(_REPLIES_AHEAD)

    async def fill() -> None:
        try:
            async for reply in replies:
                await ready.put(reply)
                if len(reply) > _SMALL_REPLY_BYTES:
                    await ready.join()
            await ready.put(None)
        except Exception as error:
            await ready.put(error)

    filling = asyncio.create_task(fill())
    try:
        while (item := await ready.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item
            ready.task_done()
    finally:
        filling.cancel()


async def serve(
    service: Service,
    address: str,
    port: int,
    *,
    metrics_port: int | None,
    token: str | None,
    tls: Tls | None,
    announce: Callable[[str], None],
) -> signal.Signals:
    """Serve until a signal says to stop, and return which."""
    gate = Gate(token, service.admitting)
    server = grpc.aio.server(interceptors=[gate], options=_OPTIONS)
    health_service = health.aio.HealthServicer()
    await health_service.set(SERVICE_NAME, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(health_service, server)
    solver_pb2_grpc.add_SolverServiceServicer_to_server(_Servicer(service), server)  # type: ignore[no-untyped-call]
    reflection.enable_server_reflection(
        [SERVICE_NAME, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    where = await _bind(server, address, port, tls)

    async with _monitoring(gate, address, metrics_port, token, tls) as metrics_where:
        signals = prepare_to_serve()
        await server.start()
        try:
            announce(f"listening on {where}")
            if metrics_where:
                announce(f"metrics on {metrics_where}")
            received = await signals.get()
            await health_service.enter_graceful_shutdown()
            await asyncio.wait(
                [asyncio.create_task(gate.close()), asyncio.create_task(signals.get())],
                timeout=0 if received is signal.SIGINT else GRACE_SECONDS,
                return_when=asyncio.FIRST_COMPLETED,
            )
        finally:
            service.halt()
            await server.stop(_LAST_REPLY_SECONDS)
    return received


def _monitoring(
    gate: Gate, address: str, port: int | None, token: str | None, tls: Tls | None
) -> AbstractAsyncContextManager[str | None]:
    """Serve the metrics, if there is a port for them, under the same rules as the calls."""
    if port is None:
        return nullcontext()
    # Here, as these are slow to import.
    from starlette.applications import Starlette

    from smallboard_service.server import http_server, monitoring

    app = Starlette(routes=monitoring.routes(token, lambda: gate.is_closed))
    return http_server.serving(app, address, port, tls)


async def _bind(server: grpc.aio.Server, address: str, port: int, tls: Tls | None) -> str:
    listening_socket(address, port).close()  # a trial, as grpcio does not say why it cannot bind
    if tls is None:
        return endpoint(address, server.add_insecure_port(endpoint(address, port)))
    credentials = grpc.ssl_server_credentials(
        [(tls.key.read_bytes(), tls.certificate.read_bytes())]
    )
    if not await _can_shake_hands(credentials):
        raise OptionError(
            f"gRPC cannot make a TLS handshake with the key in {tls.key}: "
            "use an RSA key, or an ECDSA key on P-256 or P-384"
        )
    return endpoint(address, server.add_secure_port(endpoint(address, port), credentials))


# How Ed25519 and P-521 keys begin in a certificate. Before 1.86, grpcio serves with these, though
# its own clients cannot connect.
_KEYS_THAT_CLIENTS_REFUSE = (
    bytes.fromhex("302a300506032b6570032100"),
    bytes.fromhex("06072a8648ce3d020106052b81040023"),
)


async def _can_shake_hands(credentials: grpc.ServerCredentials) -> bool:
    """Tried on a server of its own, as grpcio accepts kinds of key that it cannot sign with."""
    trial = grpc.aio.server()
    try:
        port = trial.add_secure_port("localhost:0", credentials)
    except RuntimeError:
        return False
    client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    client.check_hostname, client.verify_mode = False, ssl.CERT_NONE  # only the key is on trial
    client.set_alpn_protocols(["h2"])
    await trial.start()
    try:
        _, writer = await asyncio.open_connection("localhost", port, ssl=client)
    except (ssl.SSLError, ConnectionResetError):
        return False
    else:
        certificate = writer.get_extra_info("ssl_object").getpeercert(binary_form=True)
        writer.transport.abort()
        return not any(start in certificate for start in _KEYS_THAT_CLIENTS_REFUSE)
    finally:
        await trial.stop(None)
