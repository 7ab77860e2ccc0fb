"""Cuts a checkpoint down to the part that would cost most to find again."""

from collections.abc import Callable, Iterator
from contextlib import closing
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from smallboard import engine
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.journal import entries, entry_bytes
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.errors import CheckpointError, InputError, OptionError
from smallboard.games import game_named
from smallboard.games.position import Position
from smallboard.proof.certificates.record import cut_record, recorded
from smallboard.proof.checkpoints.rows import Page
from smallboard.proof.checkpoints.store import Store, file_of
from smallboard.proof.graph import Changes, Graph, Node, Test, Vertex
from smallboard.saving import Kind, OutputFile, writing
from smallboard.saving.outputs import check_distinct, check_journals
from smallboard.saving.paths import journals_beside, record_beside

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
    facts: tuple[int, int]
    """Those of the checker's record."""


class _Need(IntEnum):
    REST = 0
    TOP = 1
    """An open test, or a result that one rests on."""
    ROOT = 2
    """A result that the answer's own bounds rest on, however cheap it was."""


class _Piece(NamedTuple):
    need: _Need
    work: int
    size: int
    attempt: Test | None = None
    vertex: Node | None = None
    page: Page | None = None


def compact(
    source: Path, output: Path, most_bytes: int, force: bool = False, cuts_record: bool = False
) -> Compaction:
    """Keep the open top of the proof first, and then the costliest results.

    The checker's record goes with it, as it is all that a checked solve resumes from. It is whole,
    or else cut to the positions that the output keeps.
    """
    if not source.is_file():
        raise OptionError(f"there is no checkpoint {source}")
    small = OutputFile(output, Kind.CHECKPOINT, force)
    record, copy = record_beside(source), OutputFile(record_beside(output), Kind.RECORD, force)
    inputs, journals = [source, record, *journals_beside(source)], journals_beside(output)
    small.check(inputs)
    check_distinct([copy.path, *journals], inputs)
    check_journals(journals)
    with closing(Store(source, None)) as store:
        if (rules := store.rules) is None:
            raise store.refusal("is empty")
        graph, pages = store.read()
    if small.may_lose_work:
        _check_nothing_is_lost(small, rules, graph, pages, most_bytes)
    try:
        start = _start_of(rules)
        pieces = sorted(_pieces(start, graph, pages), key=lambda piece: piece[:2], reverse=True)
    except (InputError, ValueError) as error:
        raise store.refusal("is damaged") from error
    facts = sum(1 for _ in recorded(record, start))
    if facts:
        copy.check()
        if copy.may_lose_work and _has_other_facts(copy.path, record, start):
            raise copy.refusal(f"has facts that {record} lacks")

    room = most_bytes
    while True:
        contents, kept_pages = _within(room, pieces, graph)
        if len(file := file_of(rules, contents, kept_pages)) <= most_bytes:
            break
        if room == 0:
            raise OptionError(f"even an empty checkpoint takes {len(file) >> 10}K: allow more")
        room = room * most_bytes // len(file) * 49 // 50
    kept_facts = 0
    with writing(small) as draft:
        draft.write(file)
        if facts:  # first, so that no crash leaves the checkpoint without it
            fact_bytes, kept_facts = (
                cut_record(record, start, _holder_of(start, contents, kept_pages))
                if cuts_record
                else (record.read_bytes(), facts)
            )
            with writing(copy) as record_draft:
                record_draft.write(fact_bytes)

    def count(pages: list[Page]) -> int:
        return _entry_bytes(pages) // entry_bytes(start.size.area)

    return Compaction(
        vertices=(len(contents.vertices), len(graph.vertices)),
        attempts=(len(contents.attempts), len(graph.attempts)),
        entries=(count(kept_pages), count(pages)),
        size=len(file),
        facts=(kept_facts, facts),
    )


def _has_other_facts(copy: Path, record: Path, start: Position) -> bool:
    try:
        facts = set(recorded(copy, start))
    except CheckpointError:  # it is for other rules, or is damaged, and may yet be restored
        return True
    return bool(facts.difference(recorded(record, start)))


def _holder_of(start: Position, contents: Changes, pages: list[Page]) -> Callable[[Node], bool]:
    """Tells whether these have a result for a node, in any orientation."""
    canonical, area = engine.game_for(start).canonical, start.size.area
    held = {canonical(node) for page in pages for node, _, _ in entries(page.entries, area)}
    held.update(contents.vertices)
    return lambda node: canonical(node) in held


def _check_nothing_is_lost(
    output: OutputFile, rules: str, source: Graph, pages: list[Page], most_bytes: int
) -> None:
    """An earlier compaction of the same source may be replaced, until a solve has added to it."""
    if output.path.stat().st_size > most_bytes:
        raise output.refusal("is a larger checkpoint")
    try:
        with closing(Store(output.path, None)) as store:
            old, old_pages = store.read()
    except CheckpointError as error:
        raise output.refusal("is a checkpoint that cannot be read") from error
    if store.rules not in (None, rules):
        raise output.refusal(f"is a checkpoint for {store.rules!r}")
    if _entry_bytes(old_pages) > _entry_bytes(pages):
        raise output.refusal("is a larger checkpoint")
    for node, vertex in old.vertices.items():
        known = source.vertices.get(node, Vertex())
        if vertex.lower > known.lower or vertex.upper < known.upper:
            raise output.refusal("is a checkpoint with results that this one lacks")


def _entry_bytes(pages: list[Page]) -> int:
    return sum(len(page.entries) for page in pages)


def _start_of(rules: str) -> Position:
    name, size, *settings = rules.split()
    pairs = (setting.split("=") for setting in settings)
    options = {option: int(value) if value.isdigit() else value for option, value in pairs}
    return game_named(name, **options).position(size)


def _pieces(start: Position, graph: Graph, pages: list[Page]) -> Iterator[_Piece]:
    search = Search(engine.game_for(start), TranspositionTable(0))
    children = {
        node: {child for _, child, _ in search.children(node, 0)} for node, _ in graph.attempts
    }
    top = set[Node]().union(*children.values())
    needs = dict.fromkeys(top, _Need.TOP)
    for root in children.keys() - top:
        needs |= dict.fromkeys(children[root], _Need.ROOT)
    for test, attempt in graph.attempts.items():
        yield _Piece(_Need.TOP, attempt.work, _BYTES_OF_AN_ATTEMPT, attempt=test)
    for node, vertex in graph.vertices.items():
        yield _Piece(needs.get(node, _Need.REST), vertex.work, _BYTES_OF_A_VERTEX, vertex=node)
    step = _ENTRIES_PER_PIECE * entry_bytes(start.size.area)
    for page in reversed(pages):
        for first in range(0, len(page.entries), step):
            part = page._replace(entries=page.entries[first : first + step])
            yield _Piece(_Need.REST, 1 << page.cost, len(part.entries), page=part)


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
