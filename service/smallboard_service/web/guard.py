"""What every HTTP request passes through: who may ask, and what a browser may do with a reply."""

import ipaddress
import re
from collections.abc import Collection, Iterable

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from smallboard.errors import quoted
from smallboard_service.server.errors import Code, RefusalError
from smallboard_service.web.api import PREFIX, call_of, refusal
from smallboard_service.wire.access import SEND_THE_TOKEN, bears_token

_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::[0-9]+)?")
_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",  # the browser itself refuses to read text as HTML
)
_HEADERS = {
    "content-security-policy": "; ".join(_POLICY),
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",  # or an upgrade could leave a page of old and new modules
}


class Guard:
    """Middleware. The server answers to `names`, to localhost and to any numeric address.

    Besides its own page, those of `origins` may call its methods.
    """

    def __init__(
        self, app: ASGIApp, names: Iterable[str], origins: Collection[str], token: str | None
    ) -> None:
        self._app = app
        self._names = {"localhost", *map(str.lower, names)}
        self._origins = origins
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if objection := self._objection(scope["path"], Headers(scope=scope)):
            call_of(scope).end(objection.code.name, str(objection))
            app = refusal(objection)
        await app(scope, receive, send_with_headers)

    def _objection(self, path: str, headers: Headers) -> RefusalError | None:
        host = headers.get("host", "").lower()
        if not self._answers_to(host):
            return RefusalError(
                Code.PERMISSION_DENIED,
                f"unknown host {quoted(host)}: use the server's address, "
                "or give it this name with --allow-host",
            )
        is_method, origin = path.startswith(PREFIX), headers.get("origin")
        # Either scheme, as a proxy in front may be what speaks TLS.
        is_own = origin in (None, f"http://{host}", f"https://{host}")
        if not (is_own or (is_method and origin in self._origins)):
            return RefusalError(
                Code.PERMISSION_DENIED,
                "pages of other sites may not call here, unless --allow-origin names them",
            )
        # The page's own files are open, since it is the page that asks for the token.
        authorization = headers.get("authorization", "")
        if self._token and is_method and not bears_token(authorization, self._token):
            return RefusalError(Code.UNAUTHENTICATED, SEND_THE_TOKEN)
        return None

    def _answers_to(self, host: str) -> bool:
        """Another site can point a name of its own at this server, but not a number."""
        if not (match := _HOST.fullmatch(host)):
            return False
        try:
            ipaddress.ip_address(match["address"] or match["name"])
        except ValueError:
            return match["name"] in self._names
        return True
