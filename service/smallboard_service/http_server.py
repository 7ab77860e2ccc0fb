"""Puts an ASGI application on a port, on the running event loop."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from starlette.types import ASGIApp

from smallboard_service.access import Tls, endpoint, listening_socket

_LAST_REPLY_SECONDS = 1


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
