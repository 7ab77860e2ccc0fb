"""The ways to take a game elsewhere: to another command, or to the analysis board."""

import shlex
from collections.abc import Sequence
from urllib.parse import urlencode

from smallboard import Move, Position

_BOARD = "http://127.0.0.1:8000/"


def command_line(command: str, start: Position, moves: Sequence[Move], komi: float) -> str:
    """The shell command that gives this game to `command`."""
    words = ["smallboard", command, start.game.name, _briefly(start)]
    for name, value in _unusual_options(start).items():
        words += [f"--{name}", str(value)]
    if komi:
        words += ["--komi", f"{komi:g}"]
    return shlex.join([*words, "--moves", " ".join(map(str, moves))])


def link_text(start: Position, moves: Sequence[Move], komi: float = 0.0) -> str:
    """The game's link, for a `smallboard web` at its default address."""
    fields = {"game": start.game.name, "position": _briefly(start), **_unusual_options(start)}
    if komi:
        fields["komi"] = f"{komi:g}"
    fragment = urlencode(fields | {"moves": " ".join(map(str, moves))}, safe="/,")
    return f"With smallboard web running: {_BOARD}#{fragment}"


def _briefly(start: Position) -> str:
    size = str(start.size)
    return size if start == start.game.position(size) else str(start)


def _unusual_options(start: Position) -> dict[str, int | str | None]:
    defaults = type(start.game)().position(str(start.size)).game.options
    return {name: value for name, value in start.game.options.items() if value != defaults[name]}
