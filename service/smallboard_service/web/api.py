"""The methods of the service over HTTP, in protobuf's JSON form."""

import asyncio
import json
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from typing import Any, TypeVar

from google.protobuf import json_format
from google.protobuf.message import Message
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from smallboard import InputError
from smallboard_service.server.callers import Caller
from smallboard_service.server.calls import Call
from smallboard_service.server.errors import Code, RefusalError, code_of
from smallboard_service.server.limits import MAX_REQUEST_BYTES
from smallboard_service.server.service import Service
from smallboard_service.v1 import solver_pb2 as pb

T = TypeVar("T")

PREFIX = "/v1/"

_STATUSES = {
    Code.INVALID_ARGUMENT: HTTPStatus.BAD_REQUEST,
    Code.UNAUTHENTICATED: HTTPStatus.UNAUTHORIZED,
    Code.PERMISSION_DENIED: HTTPStatus.FORBIDDEN,
    Code.UNIMPLEMENTED: HTTPStatus.NOT_FOUND,
    Code.RESOURCE_EXHAUSTED: HTTPStatus.TOO_MANY_REQUESTS,
    Code.INTERNAL: HTTPStatus.INTERNAL_SERVER_ERROR,
    Code.UNAVAILABLE: HTTPStatus.SERVICE_UNAVAILABLE,
}
_LONGEST_CAUSE = 300
_STREAM = "application/x-ndjson"
# JSON is slow to read and to write, so the loop does that only for a message of up to this size.
_SMALL_BYTES = 1024

Replies = Callable[[Any], AsyncGenerator[Message]]


def routes(service: Service) -> list[Route]:
    methods = {
        "Evaluate": _Method(service, pb.EvaluateRequest, _once(service.evaluate)),
        "BestMove": _Method(service, pb.BestMoveRequest, _once(service.best_move)),
        "Analyze": _Method(service, pb.AnalyzeRequest, service.analyze, _STREAM),
        "Review": _Method(service, pb.ReviewRequest, service.review, _STREAM),
        "ListMoves": _Method(service, pb.ListMovesRequest, _once(service.list_moves)),
        "ListTables": _Method(service, pb.ListTablesRequest, _once(service.list_tables)),
    }
    unknown = RefusalError(Code.UNIMPLEMENTED, f"POST to one of {', '.join(methods)}")
    return [
        *(Route(PREFIX + name, method, methods=["POST"]) for name, method in methods.items()),
        Route(PREFIX + "{name:path}", lambda _: refusal(unknown), methods=["GET", "POST"]),
    ]


def refusal(error: InputError | RefusalError) -> Response:
    code = code_of(error)
    body = json.dumps({"error": {"code": code, "message": str(error)}}) + "\n"
    headers = {"www-authenticate": "Bearer"} if code is Code.UNAUTHENTICATED else None
    return Response(body, _STATUSES[code], headers, "application/json")


def call_of(scope: Scope) -> Call:
    address, port = scope.get("client") or ("", 0)
    return Call(Caller.at(address, str(port)), address, scope["path"])


@dataclass(frozen=True)
class _Method:
    """An ASGI application that sends each reply as a line, and stops when its caller leaves."""

    service: Service
    request_type: type[Message]
    replies: Replies
    media_type: str = "application/json"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        call, status, cause = call_of(scope), "CANCELLED", ""
        try:
            status, cause = await self._answer(Request(scope, receive), send)
        except ClientDisconnect:
            pass
        finally:
            call.end(status, cause)

    async def _answer(self, request: Request, send: Send) -> tuple[str, str]:
        """Send the replies, or why there are no more. Returns the status and its cause."""
        has_begun = False

        async def send_replies(question: Message) -> None:
            nonlocal has_begun
            async with aclosing(self.replies(question)) as replies:
                async for reply in replies:
                    line = await self._converted(partial(_line, reply), reply.ByteSize())
                    if not has_begun:  # only now, so that a refusal can still set the status
                        headers = [(b"content-type", self.media_type.encode())]
                        await send(
                            {"type": "http.response.start", "status": 200, "headers": headers}
                        )
                        has_begun = True
                    await send({"type": "http.response.body", "body": line, "more_body": True})

        try:
            with self.service.admitting(self.media_type == _STREAM):
                body = await _body(request)
                question = await self._converted(
                    partial(_parsed, body, self.request_type()), len(body)
                )
                await _unless_caller_leaves(send_replies(question), request.receive)
        except ClientDisconnect:
            raise
        except (InputError, RefusalError) as error:
            ending, response = (code_of(error).name, str(error)), refusal(error)
        except Exception as error:
            ending = Code.INTERNAL.name, repr(error)
            response = refusal(RefusalError(Code.INTERNAL, "the server failed: its log says why"))
        else:
            await send({"type": "http.response.body"})
            return "OK", ""
        if has_begun:
            await send({"type": "http.response.body", "body": response.body})
        else:
            await response(request.scope, request.receive, send)
        return ending

    async def _converted(self, convert: Callable[[], T], size: int) -> T:
        return convert() if size <= _SMALL_BYTES else await self.service.quickly(convert)


def _once(method: Callable[[Any], Awaitable[Message]]) -> Replies:
    async def replies(question: Message) -> AsyncGenerator[Message]:
        yield await method(question)

    return replies


async def _unless_caller_leaves(work: Awaitable[None], receive: Receive) -> None:
    """Once the body has been read, all that can be received is the end of the connection."""
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        working.result()
    finally:
        working.cancel()
        leaving.cancel()


async def _body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_REQUEST_BYTES:
            raise RefusalError(
                Code.RESOURCE_EXHAUSTED, f"a request is at most {MAX_REQUEST_BYTES} bytes"
            )
    return body


def _parsed(body: bytes, question: Message) -> Message:
    try:
        if body.strip() and not body.lstrip().startswith(b"{"):
            raise ValueError("it must be a JSON object")
        return json_format.Parse(body.strip() or b"{}", question)
    except (json_format.ParseError, ValueError) as error:
        cause = " ".join(str(error).split())[:_LONGEST_CAUSE]
        raise InputError(f"cannot read the request: {cause}") from None


def _line(reply: Message) -> bytes:
    text = json_format.MessageToJson(reply, indent=None, always_print_fields_with_no_presence=True)
    return text.encode() + b"\n"
