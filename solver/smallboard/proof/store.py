"""A checkpoint's SQLite file: its lock, its format and migration, and its errors in plain words."""

import fcntl
import os
import sqlite3
import tempfile
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from smallboard.engine.identity import engine_name
from smallboard.errors import CheckpointError
from smallboard.games.position import Position
from smallboard.proof.graph import Changes, Graph
from smallboard.proof.rows import SCHEMA, Page, Rows

FORMAT_VERSION = 2

# For each doubling of cost. So the cheap entries that are kept are the recent ones.
MOST_BYTES_OF_ONE_COST = 16 << 20
_APPLICATION_ID = int.from_bytes(b"smbd")


def rules_name(position: Position) -> str:
    options = (f"{name}={value}" for name, value in position.game.options.items())
    return " ".join((position.game.name, str(position.size), *options))


def rules_of(path: Path) -> str | None:
    """The rules that a checkpoint is for. None if it was never written."""
    with closing(Store(path, None)) as store:
        return store.rules


class Store:
    """The file is locked while it is open. It is changed only by `prepare` and `write`.

    With `rules`, a missing file is made, and one for other rules is refused.
    """

    def __init__(self, path: str | os.PathLike[str], rules: str | None) -> None:
        self.path = Path(path)
        self.rules = rules
        self._version = 0
        self._next_page = 1
        self._pages: defaultdict[int, deque[tuple[int, int]]] = defaultdict(deque)
        """By cost, the id and size of each page."""
        self._bytes: Counter[int] = Counter()
        address = f"{self.path.absolute().as_uri()}?mode={'rwc' if rules else 'rw'}"
        with self._plain_errors():
            self._database = sqlite3.connect(address, 0.2, check_same_thread=False, uri=True)
            try:
                self._open()
            except BaseException:
                self._database.close()
                raise
        self._rows = Rows(self._database, self.rules or "", engine_name())

    def read(self) -> tuple[Graph, list[Page]]:
        """Everything in the file, checked. The pages come oldest first."""
        with self._plain_errors():
            if self._value("PRAGMA integrity_check") != "ok":
                raise self.refusal("is damaged")
            if self._version < FORMAT_VERSION:
                return self._rows.read_format_1() if self._version else Graph(), []
            graph, pages = self._rows.read()
        for number, page in pages.items():
            self._count(number, page)
        return graph, list(pages.values())

    def prepare(self, graph: Graph) -> None:
        """Bring the file, from which `graph` was read, to the present format.

        That is one transaction, so a crash leaves the old file or the new one.
        """
        with self._plain_errors():
            if not self._version:
                _write_heading(self._database, self.rules)
            if self._version < FORMAT_VERSION:
                self._database.execute("DROP TABLE IF EXISTS bounds")
                _write_schema(self._database)
                self._rows.write(Changes(dict(graph.vertices), {}))
            self._database.commit()

    def write(self, changes: Changes, pages: Iterable[Page]) -> None:
        """One transaction, which is safe on disk when this returns."""
        with self._plain_errors():
            self._rows.write(changes)
            for page in pages:
                self._rows.write_page(self._next_page, page)
                self._count(self._next_page, page)
                while self._bytes[page.cost] > MOST_BYTES_OF_ONE_COST:
                    oldest, size = self._pages[page.cost].popleft()
                    self._rows.delete_page(oldest)
                    self._bytes[page.cost] -= size
            self._database.commit()

    def close(self) -> None:
        self._database.close()

    def refusal(self, cause: str) -> CheckpointError:
        return CheckpointError(f"the checkpoint {self.path} {cause}: choose another file")

    def _open(self) -> None:
        self._database.execute("PRAGMA locking_mode = EXCLUSIVE")
        self._database.execute("BEGIN EXCLUSIVE")
        # Taking the lock has undone any write that a crash cut short, even the very first.
        if self.path.stat().st_size == 0:
            return
        if self._value("PRAGMA application_id") != _APPLICATION_ID:
            raise self.refusal("is not a smallboard checkpoint")
        if (version := self._value("PRAGMA user_version")) not in (1, FORMAT_VERSION):
            raise self.refusal("is in a format that this version of smallboard does not know")
        if not isinstance(rules := self._value("SELECT max(name) FROM rules"), str):
            raise self.refusal("is damaged")
        if self.rules not in (None, rules):
            raise self.refusal(f"is for {rules!r}, not {self.rules!r}")
        self._version, self.rules = int(str(version)), rules

    def _count(self, number: int, page: Page) -> None:
        self._pages[page.cost].append((number, len(page.entries)))
        self._bytes[page.cost] += len(page.entries)
        self._next_page = number + 1

    def _value(self, query: str) -> object:
        return self._database.execute(query).fetchone()[0]

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except CheckpointError:
            raise
        except (sqlite3.DatabaseError, ValueError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_IOERR) and _lacks_locks(self.path):
                raise CheckpointError(
                    f"cannot lock the checkpoint {self.path}, as its file system has no locks: "
                    "put it on a local disk"
                ) from error
            match code:
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    raise OSError(
                        f"cannot write the checkpoint {self.path} ({error}). The work already "
                        "in it is intact: free some space and run the command again"
                    ) from error
                case sqlite3.SQLITE_BUSY:
                    raise self.refusal("is in use by another search") from error
                case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
                    raise self.refusal("cannot be opened for writing") from error
                case sqlite3.SQLITE_NOTADB:
                    raise self.refusal("is not a smallboard checkpoint") from error
                case _:
                    raise self.refusal("is damaged") from error


def file_of(rules: str, contents: Changes, pages: Iterable[Page]) -> bytes:
    """A whole checkpoint, made in memory."""
    with closing(sqlite3.connect(":memory:")) as database:
        _write_heading(database, rules)
        _write_schema(database)
        rows = Rows(database, rules, engine_name())
        rows.write(contents)
        for number, page in enumerate(pages, start=1):
            rows.write_page(number, page)
        database.commit()
        database.execute("VACUUM")
        return database.serialize()


def _write_heading(database: sqlite3.Connection, rules: str | None) -> None:
    database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    database.execute("CREATE TABLE rules (name TEXT NOT NULL)")
    database.execute("INSERT INTO rules VALUES (?)", (rules,))


def _write_schema(database: sqlite3.Connection) -> None:
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    for statement in SCHEMA:
        database.execute(statement)


def _lacks_locks(path: Path) -> bool:
    """SQLite reports that as a busy file or a failed write.

    This tries a new file, as closing another handle on the checkpoint would drop its lock.
    """
    try:
        with tempfile.TemporaryFile(dir=path.parent) as file:
            try:
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError:
                return True
    except OSError:
        pass
    return False
