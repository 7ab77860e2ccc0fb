"""The web server: puts the page and a Service on a port, until a signal says to stop."""

import signal
import socket
from collections.abc import Callable, Iterable
from pathlib import Path
from types import FrameType

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from smallboard_service.access import Tls, endpoint, listening_socket
from smallboard_service.interpreter import tune_for_serving
from smallboard_service.service import Service
from smallboard_service.web import api
from smallboard_service.web.guard import Guard

_LAST_REPLY_SECONDS = 1


class _Server(uvicorn.Server):
    """Stops the searches first, so that calls in flight answer with what they have proven."""

    def __init__(self, config: uvicorn.Config, service: Service, on_ready: Callable[[], None]):
        super().__init__(config)
        self._service = service
        self._on_ready = on_ready
        self.received = signal.SIGTERM

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        tune_for_serving()
        self._on_ready()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.received = signal.Signals(sig)
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._service.halt()
        await super().shutdown(sockets)


def serve(
    service: Service,
    address: str,
    port: int,
    *,
    names: Iterable[str],
    token: str | None,
    tls: Tls | None,
    on_ready: Callable[[str], None],
) -> signal.Signals:
    """Serve until SIGTERM or SIGINT, and return which. `on_ready` is given HOST:PORT.

    `names` are the host names to answer to.
    """
    page = Mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    certificate, key = tls or (None, None)
    config = uvicorn.Config(
        Guard(Starlette(routes=[*api.routes(service), page]), names, token),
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
    with listening_socket(address, port) as listener:
        # Or each reply, being several writes, would wait 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        where = endpoint(address, listener.getsockname()[1])
        server = _Server(config, service, lambda: on_ready(where))
        server.run([listener])
    return server.received
