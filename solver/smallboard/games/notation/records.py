"""The record of a game as text: a list of moves with tags and comments, a link, or a trial."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl

from smallboard.errors import MoveError, quoted
from smallboard.games.move import Move
from smallboard.games.notation import ludii
from smallboard.games.notation.marks import tidied
from smallboard.games.notation.moves import LONGEST_MOVES, WrittenMove, read_entries

SGF_REFUSAL = (
    "this is SGF, which is not read: write a board like x../.o./... x, and moves like c3 b2"
)

_SETUP = ("game", "position", "size", "drops", "slide", "komi")
_TAG_NAMES = {"fen": "position", "boardsize": "size"}
# The analysis board's, for a link that names none.
_USUAL_SIZES = {"wong": "6x6", "ganymede": "5x5"}

_SGF = re.compile(r"\s*\(\s*;\s*[A-Z]{1,2}\s*\[")
_LINK = re.compile(r"(?:[A-Za-z ]++:\s++)?[^\s#]*+#([a-z]+=[^\s>]*)>?")
_TAG = re.compile(r'\s*+\[\s*(\w+)\s+["\u201c]((?:[^"\u201d\\\n]|\\.)*+)["\u201d]\s*\]')
_COMMENT = re.compile(r"\{[^{}]*\}")
# Other brackets may hold moves of the game itself, as in "(pass)".
_VARIATION = re.compile(r"\(\s*[0-9]+[.\N{HORIZONTAL ELLIPSIS}][^()]*\)")
_DEEPEST_VARIATION = 16
_ROW = r"[1-9]?[ \t|]*+(?:[.xo][ \t|]*+){2,9}+"
_BOARD = re.compile(rf"(?im)^[ \t]*+{_ROW}(?:/|\r?\n[ \t]*+){_ROW}(?![a-z])")
_LIKE_MOVES = re.compile(r"(?i)(?<![a-z])[a-z][0-9]|\bpass\b|[0-9],?\s+[0-9]")


class Transcript(NamedTuple):
    """What the text of a record says."""

    entries: list[WrittenMove]
    setup: Mapping[str, str]
    """Any of the game, the position or size that it began from, the rule options and the komi."""


def read_record(text: str, *, slides: bool = False) -> Transcript:
    """`slides` is as for `read_entries`."""
    is_trial = ludii.is_trial(text[: ludii.LONGEST_TRIAL])
    if is_sgf(text):
        raise MoveError(SGF_REFUSAL)
    if len(text) > (most := ludii.LONGEST_TRIAL if is_trial else LONGEST_MOVES):
        raise MoveError(f"a list of moves is at most {most} characters, not {len(text)}")
    if is_trial:
        return Transcript(ludii.read_trial(text), ludii.SETUP)
    text = tidied(text)
    if link := _LINK.fullmatch(text):
        return _read_link(link[1], slides)
    setup, text = _split_tags(text)
    text = _without_comments(text)
    try:
        return Transcript(read_entries(text, slides=slides), setup)
    except MoveError:
        if _BOARD.search(text):
            raise MoveError(
                "this is a board, not a list of moves: give it as the position"
            ) from None
        raise


def read_moves(text: str, *, slides: bool = False) -> list[Move]:
    """The moves alone. Only `record.replay` can tell whether any is missing."""
    return [entry.move for entry in read_record(text, slides=slides).entries]


def is_link(text: str) -> bool:
    return bool(_LINK.fullmatch(text.strip()))


def is_sgf(text: str) -> bool:
    return bool(_SGF.match(text))


def may_hold_moves(text: str) -> bool:
    """Whether the text is meant as moves, readable or not, unlike a count of them or a remark."""
    return bool(_LIKE_MOVES.search(text)) or is_sgf(text) or ludii.is_trial(text)


def _read_link(fragment: str, slides: bool) -> Transcript:
    fields = dict(reversed(parse_qsl(fragment)))  # the first of two counts, as on the board
    game = fields.setdefault("game", "wong")
    if game not in _USUAL_SIZES:
        raise MoveError(f"the link is to an unknown game, {quoted(game)}")
    fields.setdefault("position", _USUAL_SIZES[game])
    setup = {name: fields[name] for name in _SETUP if name in fields}
    return Transcript(read_entries(fields.get("moves", ""), slides=slides), setup)


def _split_tags(text: str) -> tuple[dict[str, str], str]:
    """What the tags at the top say of the setup, and the text after them."""
    setup, at = {}, 0
    while tag := _TAG.match(text, at):
        name, value, at = _TAG_NAMES.get(tag[1].lower(), tag[1].lower()), tag[2].strip(), tag.end()
        if name == "game":  # which may as well be its number in a match
            value = next((game for game in _USUAL_SIZES if game in value.lower()), "")
        if name in _SETUP and value not in ("", "?", "-"):
            setup[name] = value
    return setup, text[at:]


def _without_comments(text: str) -> str:
    bare = _COMMENT.sub(" ", text)
    if "{" in bare:
        raise MoveError("a comment is opened with { and not closed")
    if any(_TAG.match(line) for line in bare.splitlines()):
        raise MoveError("a tag follows the moves: give one game")
    for _ in range(_DEEPEST_VARIATION):
        bare = _VARIATION.sub(" ", bare)
    if text.strip() and not bare.strip():
        raise MoveError(f"{quoted(text.strip())} is only a comment: take away its brackets")
    return bare
