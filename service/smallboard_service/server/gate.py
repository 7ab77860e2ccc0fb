"""What every gRPC call passes through: the token check, admission, statuses and the log."""

import asyncio
import inspect
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager, aclosing, nullcontext
from contextvars import ContextVar
from typing import Any
from urllib.parse import unquote

import grpc
from google.protobuf.message import DecodeError

from smallboard import InputError
from smallboard_service.server.callers import Caller
from smallboard_service.server.calls import Call
from smallboard_service.server.errors import Code, RefusalError, code_of
from smallboard_service.server.limits import WIDEST_MARGIN
from smallboard_service.wire.access import SEND_THE_TOKEN, bears_token

Context = grpc.aio.ServicerContext[Any, Any]

# Open to all, and while stopping: the probes of load balancers cannot send a token.
_HEALTH = "/grpc.health.v1.Health/"
_STATUSES = {code: grpc.StatusCode[code.name] for code in Code}
_HANDLER_KINDS = {
    (False, False): "unary_unary",
    (False, True): "unary_stream",
    (True, False): "stream_unary",
    (True, True): "stream_stream",
}
# A client rounds its timeout up by as much as 1%. To save bytes, it may then send an earlier one
# that is up to 3% longer still.
_SURE_SHARE_OF_A_TIMEOUT = 0.96

_sure_deadline: ContextVar[float] = ContextVar("sure_deadline")


def timeout_of(context: Context) -> float | None:
    """The seconds for which the caller is sure to wait, or a moment if it may leave at any time."""
    if (told := context.time_remaining()) is None:
        return None
    return max(_sure_deadline.get() - time.monotonic(), min(told, WIDEST_MARGIN))


class Gate(grpc.aio.ServerInterceptor):
    def __init__(
        self, token: str | None, admitting: Callable[[bool], AbstractContextManager[None]]
    ) -> None:
        """`admitting` is told whether a call is a stream, and may refuse it."""
        self._token = token
        self._admitting = admitting
        self._handlers: dict[str, grpc.RpcMethodHandler[Any, Any]] = {}
        self._calls: set[asyncio.Task[Any] | None] = set()
        self.is_closed = False

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        method = handler_call_details.method
        if not method.startswith(_HEALTH):
            if self._token and not _is_authorized(handler_call_details, self._token):
                return self._refusing(method, Code.UNAUTHENTICATED, SEND_THE_TOKEN)
            if self.is_closed:
                return self._refusing(method, Code.UNAVAILABLE, "the server is shutting down")
        if method not in self._handlers:
            if (handler := await continuation(handler_call_details)) is None:
                return self._refusing(method, Code.UNIMPLEMENTED, "there is no such method")
            self._handlers[method] = self._wrapped(method, handler)
        return self._handlers[method]

    async def close(self) -> None:
        """Refuse new calls, and wait for those in flight."""
        self.is_closed = True
        if calls := list(filter(None, self._calls)):
            await asyncio.wait(calls)

    def _refusing(self, method: str, code: Code, message: str) -> Any:
        async def refuse() -> None:
            raise RefusalError(code, message)

        async def handle(_requests: object, context: Context) -> None:
            await _logged(method, refuse(), context)

        return grpc.stream_stream_rpc_method_handler(handle)

    def _wrapped(self, method: str, handler: Any) -> Any:
        is_stream, is_health = handler.response_streaming, method.startswith(_HEALTH)
        behaviour = getattr(handler, _HANDLER_KINDS[handler.request_streaming, is_stream])
        parse = handler.request_deserializer

        def serialize(reply: Any) -> Any:
            return reply if isinstance(reply, bytes) else handler.response_serializer(reply)

        async def respond(requests: AsyncIterator[bytes], context: Context) -> Any:
            with nullcontext() if is_health else self._admitting(is_stream):
                if handler.request_streaming:
                    replies = behaviour(_parsed_stream(parse, requests), context)
                else:
                    replies = behaviour(_parsed(parse, await context.read()), context)
                if not inspect.isasyncgen(replies):
                    return await replies
                async with aclosing(replies):
                    async for reply in replies:
                        await context.write(reply)
            return None

        async def handle(requests: AsyncIterator[bytes], context: Context) -> Any:
            if not is_health:
                self._calls.add(asyncio.current_task())
            try:
                return await _logged(method, respond(requests, context), context)
            finally:
                self._calls.discard(asyncio.current_task())

        # As if every request were a stream. Otherwise grpcio would read and parse it first, and a
        # call that is half sent, malformed or already late would be neither counted nor logged.
        make_handler = getattr(grpc, f"{_HANDLER_KINDS[True, is_stream]}_rpc_method_handler")
        return make_handler(handle, response_serializer=serialize)


async def _logged(method: str, work: Awaitable[Any], context: Context) -> Any:
    peer, told = context.peer(), context.time_remaining()
    address, _, port = unquote(peer).partition(":")[2].rpartition(":")
    call = Call(Caller.at(address.strip("[]"), port), peer or "gone", method)
    deadline = math.inf if told is None else time.monotonic() + _SURE_SHARE_OF_A_TIMEOUT * told
    _sure_deadline.set(deadline)
    status, detail = grpc.StatusCode.OK, ""
    try:
        try:
            return await work
        except (InputError, RefusalError) as error:
            status, detail = _STATUSES[code_of(error)], str(error)
            message = detail
        except (grpc.aio.AbortError, grpc.aio.InternalError):
            raise
        except Exception as error:
            status, detail = _STATUSES[Code.INTERNAL], repr(error)
            message = "the server failed: its log says why"
        if context.time_remaining() == 0:
            raise asyncio.CancelledError
        await context.abort(status, message)
    except grpc.aio.AbortError:
        status = context.code()
        raise
    except (asyncio.CancelledError, grpc.aio.InternalError):
        # The second is how a write fails once the caller has gone.
        late = time.monotonic() >= deadline
        status = grpc.StatusCode.DEADLINE_EXCEEDED if late else grpc.StatusCode.CANCELLED
        raise asyncio.CancelledError from None
    finally:
        # After the reply has left, so that its caller does not wait for the log.
        asyncio.get_running_loop().call_soon(call.end, status.name, detail)


def _is_authorized(details: grpc.HandlerCallDetails, token: str) -> bool:
    authorization = dict(details.invocation_metadata or ()).get("authorization", "")
    return bears_token(str(authorization), token)


def _parsed(parse: Callable[[bytes], Any], request: object) -> Any:
    if not isinstance(request, bytes):
        raise InputError("the call has no request")
    try:
        return parse(request)
    except DecodeError:
        raise InputError("the request is not a valid message of this method's type") from None


async def _parsed_stream(
    parse: Callable[[bytes], Any], requests: AsyncIterator[bytes]
) -> AsyncIterator[Any]:
    async for request in requests:
        yield _parsed(parse, request)
