"""The rows of a checkpoint, in each of its formats. docs/formats/checkpoints.md specifies them.

Whatever is wrong with a row raises ValueError.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from smallboard.proof.graph import INFINITE_MARGIN, Attempt, Changes, Graph, Node, Vertex

ENGINE_OF_FORMAT_1 = "smallboard 0.1.0 format 1"
_WORK_OF_A_FORMAT_1_ROW = 4000  # it recorded none
_BOARD_BYTES = 11
_NODE_BYTES = 2 * _BOARD_BYTES + 1

SCHEMA = (
    "CREATE TABLE engines (id INTEGER PRIMARY KEY, name TEXT NOT NULL, crc INTEGER NOT NULL)",
    """CREATE TABLE vertices (
        position BLOB PRIMARY KEY, lower INTEGER NOT NULL, upper INTEGER NOT NULL,
        securing BLOB NOT NULL, work INTEGER NOT NULL, lower_by INTEGER NOT NULL,
        upper_by INTEGER NOT NULL, crc INTEGER NOT NULL
    ) WITHOUT ROWID""",
    """CREATE TABLE attempts (
        position BLOB, target INTEGER, work INTEGER NOT NULL, leaders BLOB NOT NULL,
        crc INTEGER NOT NULL, PRIMARY KEY (position, target)
    ) WITHOUT ROWID""",
    """CREATE TABLE pages (
        id INTEGER PRIMARY KEY, cost INTEGER NOT NULL, engine INTEGER NOT NULL,
        entries BLOB NOT NULL, crc INTEGER NOT NULL
    )""",
)
_TYPES = {
    "bounds": (bytes, int, int),
    "engines": (int, str),
    "vertices": (bytes, int, int, bytes, int, int, int),
    "attempts": (bytes, int, int, bytes),
    "pages": (int, int, int, bytes),
}


class Page(NamedTuple):
    """Entries of a journal that each cost from 2 ** `cost` units of work to twice that."""

    cost: int
    entries: bytes
    engine: str | None = None
    """None is the one that is running."""


class Rows:
    """Reads and writes the tables of an open database. `engine` names the one that is running."""

    def __init__(self, database: sqlite3.Connection, rules: str, engine: str) -> None:
        self._database = database
        self._rules = rules
        self._engine = engine
        self._engine_ids: dict[str, int] = {}

    def read_format_1(self) -> Graph:
        graph, by = Graph(), ENGINE_OF_FORMAT_1
        for key, lower, upper in self._read("bounds"):
            vertex = _vertex(lower, upper, None, _WORK_OF_A_FORMAT_1_ROW, by, by)
            graph.vertices[_node_of(key)] = vertex
        return graph

    def read(self) -> tuple[Graph, dict[int, Page]]:
        """The graph, and the pages by their ids, oldest first."""
        graph = Graph()
        self._engine_ids = {name: number for number, name in self._read("engines")}
        names = {0: None} | {number: name for name, number in self._engine_ids.items()}
        try:
            for key, lower, upper, move, work, lower_by, upper_by in self._read("vertices"):
                securing = _node_of(move) if move else None
                vertex = _vertex(lower, upper, securing, work, names[lower_by], names[upper_by])
                graph.vertices[_node_of(key)] = vertex
            pages = {n: Page(cost, data, names[by]) for n, cost, by, data in self._read("pages")}
        except KeyError as error:
            raise ValueError("a row names no engine") from error
        for key, target, work, keys in self._read("attempts"):
            starts = range(0, len(keys), _NODE_BYTES)
            leaders = tuple(_node_of(keys[start : start + _NODE_BYTES]) for start in starts)
            graph.attempts[_node_of(key), target] = Attempt(work, leaders)
        return graph, pages

    def write(self, changes: Changes) -> None:
        vertices = changes.vertices.items()
        self._write("vertices", [self._row_of(node, vertex) for node, vertex in vertices if vertex])
        gone = [(_key_of(node),) for node, vertex in vertices if vertex is None]
        self._database.executemany("DELETE FROM vertices WHERE position = ?", gone)
        for (node, target), attempt in changes.attempts.items():
            key = (_key_of(node), target)
            if attempt is None:
                self._database.execute("DELETE FROM attempts WHERE position=? AND target=?", key)
            else:
                leaders = b"".join(map(_key_of, attempt.leaders))
                self._write("attempts", [(*key, attempt.work, leaders)])

    def write_page(self, number: int, page: Page) -> None:
        self._write("pages", [(number, page.cost, self._id_of(page.engine), page.entries)])

    def delete_page(self, number: int) -> None:
        self._database.execute("DELETE FROM pages WHERE id = ?", (number,))

    def _row_of(self, node: Node, vertex: Vertex) -> tuple[bytes | int, ...]:
        lower, upper, securing, work, lower_by, upper_by = vertex
        return (
            _key_of(node),
            lower,
            upper,
            _key_of(securing) if securing else b"",
            work,
            self._id_of(lower_by) if lower > -INFINITE_MARGIN else 0,
            self._id_of(upper_by) if upper < INFINITE_MARGIN else 0,
        )

    def _id_of(self, engine: str | None) -> int:
        name = engine or self._engine
        if name not in self._engine_ids:
            self._engine_ids[name] = max(self._engine_ids.values(), default=0) + 1
            self._write("engines", [(self._engine_ids[name], name)])
        return self._engine_ids[name]

    def _read(self, table: str) -> Iterator[list[Any]]:
        types = _TYPES[table]
        for *row, crc in self._database.execute(f"SELECT * FROM {table}"):
            if tuple(map(type, row)) != types or crc != self._crc(row):
                raise ValueError(f"a row of {table} does not match its checksum")
            yield row

    def _write(self, table: str, rows: list[Any]) -> None:
        statement = f"REPLACE INTO {table} VALUES ({'?, ' * len(_TYPES[table])}?)"
        self._database.executemany(statement, [(*row, self._crc(row)) for row in rows])

    def _crc(self, row: Iterable[object]) -> int:
        fields = [field.hex() if type(field) is bytes else str(field) for field in row]
        return zlib.crc32(" ".join([self._rules, *fields]).encode())


def _vertex(
    lower: int,
    upper: int,
    securing: Node | None,
    work: int,
    lower_by: str | None,
    upper_by: str | None,
) -> Vertex:
    if not -INFINITE_MARGIN <= lower <= upper <= INFINITE_MARGIN or work < 0:
        raise ValueError(f"{lower} to {upper} cannot bound a margin")
    return Vertex(lower, upper, securing, work, lower_by, upper_by)


def _key_of(node: Node) -> bytes:
    mover, other, passes = node
    return mover.to_bytes(_BOARD_BYTES) + other.to_bytes(_BOARD_BYTES) + passes.to_bytes(1)


def _node_of(key: bytes) -> Node:
    if len(key) != _NODE_BYTES:
        raise ValueError(f"{len(key)} bytes are not a position")
    return int.from_bytes(key[:_BOARD_BYTES]), int.from_bytes(key[_BOARD_BYTES:-1]), key[-1]
