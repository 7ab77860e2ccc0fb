"""The web server: puts the page and a Service on a port, until a signal says to stop."""

import signal
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from smallboard_service.server import http_server, monitoring
from smallboard_service.server.process import prepare_to_serve
from smallboard_service.server.service import Service
from smallboard_service.web import api
from smallboard_service.web.guard import Guard
from smallboard_service.wire.access import Tls


async def serve(
    service: Service,
    address: str,
    port: int,
    *,
    names: Iterable[str],
    origins: Collection[str],
    token: str | None,
    tls: Tls | None,
    announce: Callable[[str], None],
) -> signal.Signals:
    """Serve until a signal says to stop, and return which.

    `names` are the host names to answer to, and `origins` the sites whose pages may call.
    """
    routes = [
        *api.routes(service),
        *monitoring.routes(token, lambda: service.is_halted),
        Mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True)),
    ]
    app: ASGIApp = Guard(Starlette(routes=routes), names, origins, token)
    if origins:
        # Outside the guard, as a preflight bears no token, and a page must see why it is refused.
        app = CORSMiddleware(app, origins, ["POST"], ["authorization"], allow_private_network=True)
    async with http_server.serving(app, address, port, tls) as where:
        signals = prepare_to_serve()
        announce(f"listening on {where}")
        received = await signals.get()
        service.halt()  # so that calls in flight answer with what they have proven
    return received
