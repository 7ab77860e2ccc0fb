"""Cuts a checkpoint down to the part that would cost most to find again."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from smallboard import engine
from smallboard.engine.journal import entry_bytes
from smallboard.engine.search import Search
from smallboard.engine.transposition import TranspositionTable
from smallboard.errors import InputError, OptionError
from smallboard.games import game_named
from smallboard.games.position import Position
from smallboard.proof.graph import Changes, Graph, Node, Test
from smallboard.proof.rows import Page
from smallboard.proof.store import Store, file_of
from smallboard.saving import check_output, writing

_ENTRIES_PER_PIECE = 256
# Rough sizes in the file. Its true size is what is held to the limit.
_BYTES_OF_A_VERTEX = 60
_BYTES_OF_AN_ATTEMPT = 240


class Compaction(NamedTuple):
    """How much was kept, of how much."""

    vertices: tuple[int, int]
    attempts: tuple[int, int]
    entries: tuple[int, int]
    size: int


class _Piece(NamedTuple):
    is_top: bool
    """Whether it is an open test, or a result that one rests on."""
    work: int
    size: int
    attempt: Test | None = None
    vertex: Node | None = None
    page: Page | None = None


def compact(source: Path, output: Path, most_bytes: int) -> Compaction:
    """Keep the open top of the proof first, and then the costliest results."""
    check_output(output)
    if not source.is_file():
        raise OptionError(f"there is no checkpoint {source}")
    if output.exists() and output.samefile(source):
        raise OptionError("the output is the checkpoint itself, which would lose work: rename it")
    with closing(Store(source, None)) as store:
        if (rules := store.rules) is None:
            raise store.refusal("is empty")
        graph, pages = store.read()
    try:
        start = _start_of(rules)
        pieces = sorted(_pieces(start, graph, pages), key=lambda piece: piece[:2], reverse=True)
    except (InputError, ValueError) as error:
        raise store.refusal("is damaged") from error

    room = most_bytes
    while True:
        contents, kept_pages = _within(room, pieces, graph)
        if len(file := file_of(rules, contents, kept_pages)) <= most_bytes:
            break
        if room == 0:
            raise OptionError(f"even an empty checkpoint takes {len(file) >> 10}K: allow more")
        room = room * most_bytes // len(file) * 49 // 50
    with writing(output) as draft:
        draft.write(file)

    def entries(pages: list[Page]) -> int:
        return sum(len(page.entries) for page in pages) // entry_bytes(start.size.area)

    return Compaction(
        vertices=(len(contents.vertices), len(graph.vertices)),
        attempts=(len(contents.attempts), len(graph.attempts)),
        entries=(entries(kept_pages), entries(pages)),
        size=len(file),
    )


def _start_of(rules: str) -> Position:
    name, size, *settings = rules.split()
    pairs = (setting.split("=") for setting in settings)
    options = {option: int(value) if value.isdigit() else value for option, value in pairs}
    return game_named(name, **options).position(size)


def _pieces(start: Position, graph: Graph, pages: list[Page]) -> Iterator[_Piece]:
    search = Search(engine.game_for(start), TranspositionTable(0))
    top = {child for node, _ in graph.attempts for _, child, _ in search.children(node, 0)}
    for test, attempt in graph.attempts.items():
        yield _Piece(True, attempt.work, _BYTES_OF_AN_ATTEMPT, attempt=test)
    for node, vertex in graph.vertices.items():
        yield _Piece(node in top, vertex.work, _BYTES_OF_A_VERTEX, vertex=node)
    step = _ENTRIES_PER_PIECE * entry_bytes(start.size.area)
    for page in reversed(pages):
        for first in range(0, len(page.entries), step):
            part = page._replace(entries=page.entries[first : first + step])
            yield _Piece(False, 1 << page.cost, len(part.entries), page=part)


def _within(room: int, pieces: list[_Piece], graph: Graph) -> tuple[Changes, list[Page]]:
    contents = Changes({}, {})
    entries: dict[tuple[int, str | None], list[bytes]] = {}
    for piece in pieces:
        if (room := room - piece.size) < 0:
            break
        if piece.attempt:
            contents.attempts[piece.attempt] = graph.attempts[piece.attempt]
        elif piece.vertex:
            contents.vertices[piece.vertex] = graph.vertices[piece.vertex]
        elif piece.page:
            entries.setdefault((piece.page.cost, piece.page.engine), []).append(piece.page.entries)
    return contents, [Page(cost, b"".join(parts), by) for (cost, by), parts in entries.items()]
