"""Reads a trial, which is Ludii's record of a game."""

import re

from smallboard.errors import MoveError, quoted
from smallboard.games.grid import Side, Size, cells
from smallboard.games.move import PASS, Move
from smallboard.games.notation.moves import WrittenMove

# In characters. A move takes a hundred or so, and there are other lines.
LONGEST_TRIAL = 262_144

_SIZE = Size(9, 9)
# In Ludii the last player to move wins, which comes to this komi.
SETUP = {"game": "wong", "position": str(_SIZE), "komi": "0.5"}

_MOVE_LINE = re.compile(r"(?m)^[ \t]*Move=\[.*")
_GAME_LINE = re.compile(r"(?m)^[ \t]*game=(.*\.lud)")
_MOVE = re.compile(
    r"\s*Move=\[Move:mover=([12]),[^\[]*actions=\[(?>Pass:|Add:[^\]]*?\bto=([0-9]{1,2})\b).*\]\]"
)


def is_trial(text: str) -> bool:
    return bool(_MOVE_LINE.search(text))


def read_trial(text: str) -> list[WrittenMove]:
    games = [re.split(r"[/\\]", path)[-1] for path in _GAME_LINE.findall(text)]
    if len(games) > 1:
        raise MoveError("this is more than one trial: give one game")
    if games and "wong" not in games[0].lower():
        raise MoveError(f"the trial is of {quoted(games[0])}: only those of Wong's Game are read")
    return [_entry(line, number) for number, line in enumerate(_MOVE_LINE.findall(text), start=1)]


def _entry(line: str, number: int) -> WrittenMove:
    match = _MOVE.match(line)
    if match is None or int(match[2] or 0) >= _SIZE.area:
        raise MoveError(f"move {number} of the trial is neither a stone on {_SIZE} nor a pass")
    move = Move(cells(_SIZE)[int(match[2])]) if match[2] else PASS
    return WrittenMove(move, side=Side.BLACK if match[1] == "1" else Side.WHITE)
