"""Puts an ASGI application on a port, on the running event loop."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from smallboard_service.server.callers import Admission, Caller
from smallboard_service.server.errors import RefusalError
from smallboard_service.server.process import log
from smallboard_service.wire.access import Tls, endpoint, listening_socket

REQUEST_SECONDS = 10.0
UNREAD_SECONDS = 30.0
_LAST_REPLY_SECONDS = 1

_connections = Admission(768, "connections")  # a process can often open only 1,024 files


class _Connection(H11Protocol):
    """Ends if its peer is slow to send a request or to read. uvicorn would wait for ever."""

    _request_timer: asyncio.TimerHandle | None = None
    _unread_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._address, port = self.client or ("", 0)
        self._place = ExitStack()
        try:
            self._place.enter_context(_connections.of(Caller.at(self._address, str(port))))
        except RefusalError as error:
            self._end(str(error))
        self._expect_request()

    def on_response_complete(self) -> None:
        self._expect_request()
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._unread_timer = self.loop.call_later(UNREAD_SECONDS, self._end, "a reply lay unread")

    def resume_writing(self) -> None:
        super().resume_writing()
        _cancel(self._unread_timer)

    def connection_lost(self, exc: Exception | None) -> None:
        _cancel(self._request_timer)
        _cancel(self._unread_timer)
        self._place.close()
        super().connection_lost(exc)

    def _expect_request(self) -> None:
        _cancel(self._request_timer)
        self._request_timer = self.loop.call_later(REQUEST_SECONDS, self._end_unless_answering)

    def _end_unless_answering(self) -> None:
        if not self.cycle or self.cycle.response_complete or self.cycle.more_body:
            self._end("no whole request came in time")

    def _end(self, cause: str) -> None:
        log.info(f"{self._address} disconnected: {cause}")
        self.transport.abort()


def _cancel(timer: asyncio.TimerHandle | None) -> None:
    if timer:
        timer.cancel()


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # they are the caller's, who has searches to stop first


@asynccontextmanager
async def serving(app: ASGIApp, address: str, port: int, tls: Tls | None) -> AsyncIterator[str]:
    """Serve for the length of the block, which is given HOST:PORT."""
    certificate, key = tls or (None, None)
    config = uvicorn.Config(
        app,
        ssl_certfile=certificate,
        ssl_keyfile=key,
        http=_Connection,
        ws="none",
        lifespan="off",
        proxy_headers=False,
        server_header=False,
        log_config=None,
        log_level="warning",
        timeout_graceful_shutdown=_LAST_REPLY_SECONDS,
    )
    config.load()  # now, so that a fault comes before the address is announced
    with listening_socket(address, port) as listener:
        # Or each reply, being several writes, would wait 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = _Server(config)
        running = asyncio.create_task(server.serve([listener]))
        try:
            yield endpoint(address, listener.getsockname()[1])
        finally:
            server.should_exit = True
            await running
