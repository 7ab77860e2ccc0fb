"""`smallboard web`: the analysis board in a browser."""

import re
import signal
from copy import copy
from typing import Any

import click

from smallboard.cli.serve import serve, server_arguments
from smallboard.errors import quoted

_PORT = 8000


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


@click.command(params=[*map(_as_in_serve, serve.params)], context_settings=serve.context_settings)
@click.option(
    "--allow-host",
    "names",
    multiple=True,
    callback=_checked_names,
    metavar="NAME",
    help="Answer to this host name too, besides --host, localhost and numeric addresses. "
    "May be repeated.",
)
def web(port: int, names: list[str], **options: Any) -> None:
    """Serve the analysis board to a browser.

    Prints "listening on HOST:PORT" when ready, and logs each call to standard error.

    \b
    Examples:
      smallboard web        then open http://127.0.0.1:8000
      smallboard web --host 0.0.0.0 --token-file token
    """
    # Here, as `smallboard --help` imports every command and this is slow to import.
    from smallboard_service.web import server

    arguments = server_arguments(**options)
    if server.serve(port=port, names=[options["host"], *names], **arguments) is signal.SIGINT:
        raise click.Abort
