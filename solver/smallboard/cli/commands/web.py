"""`smallboard web`: the analysis board in a browser."""

import re
import signal
from copy import copy
from typing import Any

import click

from smallboard.cli.commands.serve import serve, server_arguments
from smallboard.errors import quoted

_PORT = 8000
_ORIGIN = re.compile(
    r"(?P<site>(?P<scheme>https?)://([\w.-]+|\[[0-9a-f:]+\]))(?P<port>:\d+)?/?", re.ASCII
)
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def _as_in_serve(option: click.Parameter) -> click.Parameter:
    option = copy(option)
    if option.name == "port":
        option.default = _PORT
    return option


def _checked_names(_ctx: click.Context, _: click.Parameter, names: list[str]) -> list[str]:
    for name in names:
        if not re.fullmatch(r"[\w.-]+", name, re.ASCII):
            raise click.BadParameter(f"give a name alone, like board.example, not {quoted(name)}")
    return names


def _as_browsers_write(origin: str) -> str:
    if not (match := _ORIGIN.fullmatch(origin.lower())):
        raise click.BadParameter(
            f"give a site's scheme and name, like https://games.example, not {quoted(origin)}"
        )
    is_usual = match["port"] in (None, _USUAL_PORTS[match["scheme"]])
    return match["site"] + ("" if is_usual else match["port"])


@click.command(
    params=[_as_in_serve(option) for option in serve.params if option.name != "metrics_port"],
    context_settings=serve.context_settings,
)
@click.option(
    "--allow-host",
    "names",
    multiple=True,
    callback=_checked_names,
    metavar="NAME",
    help="Answer to this host name too, besides --host, localhost and numeric addresses. "
    "May be repeated.",
)
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    type=_as_browsers_write,
    metavar="ORIGIN",
    help="Let the pages of this site, such as https://games.example, call the HTTP interface. "
    "May be repeated.",
)
def web(port: int, names: list[str], origins: list[str], **options: Any) -> None:
    """Serve the analysis board to a browser.

    Prints "listening on HOST:PORT" when ready, and logs each call to standard error.
    /metrics is for Prometheus, and /healthz for a health probe.

    \b
    Examples:
      smallboard web        then open http://127.0.0.1:8000
      smallboard web --host 0.0.0.0 --token-file token
    """
    # Here, as `smallboard --help` imports every command and these are slow to import.
    import asyncio

    from smallboard_service.web import server

    names = [options["host"], *names]
    serving = server.serve(port=port, names=names, origins=origins, **server_arguments(**options))
    if asyncio.run(serving) is signal.SIGINT:
        raise click.Abort
