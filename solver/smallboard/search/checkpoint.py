"""Finished tests, kept in an SQLite file. docs/checkpoints.md specifies the format."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from smallboard.errors import CheckpointError
from smallboard.games.position import Position
from smallboard.search.branch import Node

FORMAT_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"smbd")
_BOARD_BYTES = 11
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    "CREATE TABLE rules (name TEXT NOT NULL)",
    """CREATE TABLE bounds (
        position BLOB PRIMARY KEY, lower INTEGER NOT NULL, upper INTEGER NOT NULL,
        crc INTEGER NOT NULL
    ) WITHOUT ROWID""",
)


class Checkpoint:
    """Bounds on the mover's margin in canonical nodes. The file is locked while it is open."""

    def __init__(self, path: str | os.PathLike[str], position: Position) -> None:
        self._path = Path(path)
        options = (f"{name}={value}" for name, value in position.game.options.items())
        self._rules = " ".join((position.game.name, str(position.size), *options))
        with self._plain_errors():
            # An absolute path, or SQLite would take ":memory:" and "" to mean no file at all.
            self._database = sqlite3.connect(self._path.absolute(), timeout=0.2)
            try:
                self._open()
            except BaseException:
                self._database.close()
                raise

    def rows(self) -> Iterator[tuple[Node, int, int]]:
        """Read these to the end before writing: that is what finds a damaged row."""
        with self._plain_errors():
            for key, lower, upper, crc in self._database.execute("SELECT * FROM bounds"):
                self._check_row(key, lower, upper, crc)
                yield _node_of(key), lower, upper

    def bounds(self, node: Node) -> tuple[int, int] | None:
        with self._plain_errors():
            query = "SELECT * FROM bounds WHERE position = ?"
            row = self._database.execute(query, (_key_of(node),)).fetchone()
        if row is None:
            return None
        self._check_row(*row)
        return row[1], row[2]

    def keep(self, node: Node, lower: int, upper: int) -> None:
        """Add to what is known of `node`. It is safe on disk after `commit`."""
        if kept := self.bounds(node):
            lower, upper = max(lower, kept[0]), min(upper, kept[1])
        key = _key_of(node)
        with self._plain_errors():
            row = (key, lower, upper, self._crc(key, lower, upper))
            self._database.execute("REPLACE INTO bounds VALUES (?, ?, ?, ?)", row)

    def commit(self) -> None:
        with self._plain_errors():
            self._database.commit()

    def close(self) -> None:
        try:
            self.commit()
        finally:
            self._database.close()

    def _open(self) -> None:
        database = self._database
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
        database.execute("BEGIN EXCLUSIVE")
        # Taking the lock has undone any write that a crash cut short, even the very first.
        if self._path.stat().st_size == 0:
            for statement in _SCHEMA:
                database.execute(statement)
            database.execute("INSERT INTO rules VALUES (?)", (self._rules,))
        if self._value("PRAGMA application_id") != _APPLICATION_ID:
            raise self._refusal("is not a smallboard checkpoint")
        if self._value("PRAGMA user_version") != FORMAT_VERSION:
            raise self._refusal("is in a format that this version of smallboard does not know")
        if self._value("PRAGMA integrity_check") != "ok":
            raise self._refusal("is damaged")
        if (rules := self._value("SELECT max(name) FROM rules")) != self._rules:
            raise self._refusal(f"is for {rules!r}, not {self._rules!r}")
        database.commit()

    def _value(self, query: str) -> object:
        return self._database.execute(query).fetchone()[0]

    def _crc(self, key: bytes, lower: int, upper: int) -> int:
        return zlib.crc32(f"{self._rules} {key.hex()} {lower} {upper}".encode())

    def _check_row(self, key: bytes, lower: int, upper: int, crc: int) -> None:
        types = tuple(map(type, (key, lower, upper)))
        if types != (bytes, int, int) or crc != self._crc(key, lower, upper):
            raise self._refusal("is damaged")

    def _refusal(self, cause: str) -> CheckpointError:
        return CheckpointError(f"the checkpoint {self._path} {cause}: choose another file")

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    raise OSError(
                        f"cannot write the checkpoint {self._path} ({error}). The work already "
                        "in it is intact: free some space and run the command again"
                    ) from error
                case sqlite3.SQLITE_BUSY:
                    raise self._refusal("is in use by another search") from error
                case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
                    raise self._refusal("cannot be opened for writing") from error
                case sqlite3.SQLITE_NOTADB:
                    raise self._refusal("is not a smallboard checkpoint") from error
                case _:
                    raise self._refusal("is damaged") from error


def _key_of(node: Node) -> bytes:
    mover, other, passes = node
    return mover.to_bytes(_BOARD_BYTES) + other.to_bytes(_BOARD_BYTES) + passes.to_bytes(1)


def _node_of(key: bytes) -> Node:
    return int.from_bytes(key[:_BOARD_BYTES]), int.from_bytes(key[_BOARD_BYTES:-1]), key[-1]
