"""What every gRPC call passes through: the token check, errors as statuses, and the log line."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from functools import partial
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from smallboard import InputError
from smallboard_service.access import SEND_THE_TOKEN, bears_token
from smallboard_service.calls import Call
from smallboard_service.errors import Code, RefusalError, code_of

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


class Gate(grpc.aio.ServerInterceptor):
    def __init__(self, token: str | None) -> None:
        self._token = token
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
        async def refuse(_requests: object, _context: Context) -> None:
            raise RefusalError(code, message)

        # As a stream, so that none of the request is read.
        return self._wrapped(method, grpc.stream_stream_rpc_method_handler(refuse))

    def _wrapped(self, method: str, handler: Any) -> Any:
        kind = _HANDLER_KINDS[handler.request_streaming, handler.response_streaming]
        behaviour = getattr(handler, kind)
        # Parsing here, not in grpcio, makes a malformed request an error like any other.
        parse = partial(
            _parsed_stream if handler.request_streaming else _parsed, handler.request_deserializer
        )

        async def respond(request: Any, context: Context) -> Any:
            if not inspect.isasyncgen(replies := behaviour(parse(request), context)):
                return await replies
            async with aclosing(replies):
                async for reply in replies:
                    await context.write(reply)
            return None

        async def handle(request: Any, context: Context) -> Any:
            if not method.startswith(_HEALTH):
                self._calls.add(asyncio.current_task())
            try:
                return await _logged(method, respond(request, context), context)
            finally:
                self._calls.discard(asyncio.current_task())

        make_handler = getattr(grpc, f"{kind}_rpc_method_handler")
        return make_handler(handle, response_serializer=handler.response_serializer)


async def _logged(method: str, work: Awaitable[Any], context: Context) -> Any:
    call = Call(context.peer(), method)
    status, detail = grpc.StatusCode.OK, ""
    try:
        return await work
    except (InputError, RefusalError) as error:
        status, detail = _STATUSES[code_of(error)], str(error)
        await context.abort(status, detail)
    except grpc.aio.AbortError:
        status = context.code()
        raise
    except (asyncio.CancelledError, grpc.aio.InternalError):
        # The second is how a write fails once the caller has gone.
        late = context.time_remaining() == 0
        status = grpc.StatusCode.DEADLINE_EXCEEDED if late else grpc.StatusCode.CANCELLED
        raise asyncio.CancelledError from None
    except Exception as error:
        status, detail = _STATUSES[Code.INTERNAL], repr(error)
        await context.abort(status, "the server failed: its log says why")
    finally:
        # After the reply has left, so that its caller does not wait for the log.
        asyncio.get_running_loop().call_soon(call.end, status.name, detail)


def _is_authorized(details: grpc.HandlerCallDetails, token: str) -> bool:
    authorization = dict(details.invocation_metadata or ()).get("authorization", "")
    return bears_token(str(authorization), token)


def _parsed(parse: Callable[[bytes], Any], request: bytes) -> Any:
    try:
        return parse(request)
    except DecodeError:
        raise InputError("the request is not a valid message of this method's type") from None


async def _parsed_stream(
    parse: Callable[[bytes], Any], requests: AsyncIterator[bytes]
) -> AsyncIterator[Any]:
    async for request in requests:
        yield _parsed(parse, request)
