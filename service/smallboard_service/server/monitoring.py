"""The two pages for those who watch a server: /metrics and /healthz."""

from collections.abc import Callable
from http import HTTPStatus

from prometheus_client import REGISTRY
from prometheus_client.exposition import choose_encoder
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from smallboard_service.wire.access import SEND_THE_TOKEN, bears_token


def routes(token: str | None, is_stopping: Callable[[], bool]) -> list[Route]:
    """The metrics need the token, as calls do. Health is open: most probes cannot send one."""

    async def metrics(request: Request) -> Response:
        if token and not bears_token(request.headers.get("authorization", ""), token):
            challenge = {"www-authenticate": "Bearer"}
            return PlainTextResponse(f"{SEND_THE_TOKEN}\n", HTTPStatus.UNAUTHORIZED, challenge)
        encode, media_type = choose_encoder(request.headers.get("accept", ""))
        return Response(encode(REGISTRY), media_type=media_type)

    async def health(_: Request) -> Response:
        if is_stopping():
            return PlainTextResponse("stopping\n", HTTPStatus.SERVICE_UNAVAILABLE)
        return PlainTextResponse("ok\n")

    return [Route("/metrics", metrics), Route("/healthz", health)]
