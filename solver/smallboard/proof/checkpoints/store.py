"""A checkpoint's SQLite file: its lock, its format and migration, and its errors in plain words."""

import os
import sqlite3
import stat
import tempfile
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from smallboard.engine.identity import engine_name
from smallboard.errors import CheckpointError
from smallboard.games.position import Position
from smallboard.proof.checkpoints.rows import SCHEMA, Page, Rows
from smallboard.proof.graph import Changes, Graph
from smallboard.saving.locks import locked
from smallboard.saving.paths import followed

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
    """The file is locked while it is open. It is changed only by `write`, after a `read`.

    With `rules`, a missing file is made, and one for other rules is refused.
    """

    def __init__(self, path: str | os.PathLike[str], rules: str | None) -> None:
        self.path = Path(path)
        self.rules = rules
        self._version = 0
        self._old_rows = Changes({}, {})
        """What the first write must carry over from an earlier format."""
        self._next_page = 1
        self._pages: defaultdict[int, deque[tuple[int, int]]] = defaultdict(deque)
        """By cost, the id and size of each page."""
        self._bytes: Counter[int] = Counter()
        with self._plain_errors(), ExitStack() as stack:
            stack.enter_context(self._locked())
            self._database = stack.enter_context(closing(_connect(self.path)))
            self._open()
            self._rows = Rows(self._database, self.rules or "", engine_name())
            self._held = stack.pop_all()

    def read(self) -> tuple[Graph, list[Page]]:
        """Everything in the file, checked. The pages come oldest first."""
        with self._plain_errors():
            if self._value("PRAGMA integrity_check") != "ok":
                raise self.refusal("is damaged")
            if self._version < FORMAT_VERSION:
                graph = self._rows.read_format_1() if self._version else Graph()
                self._old_rows = Changes(dict(graph.vertices), {})
                return graph, []
            graph, pages = self._rows.read()
        for number, page in pages.items():
            self._count(number, page)
        return graph, list(pages.values())

    def write(self, changes: Changes, pages: Iterable[Page]) -> None:
        """One transaction, which is safe on disk when this returns.

        The first also brings the file to the present format.
        """
        with self._plain_errors():
            if self._version < FORMAT_VERSION:
                self._migrate()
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
        self._held.close()

    def refusal(self, cause: str) -> CheckpointError:
        return CheckpointError(f"the checkpoint {self.path} {cause}: choose another file")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """A file that is made here, and never written, is removed."""
        is_new = not os.path.exists(self.path)  # noqa: PTH110 - which never raises
        with ExitStack() as stack:
            try:
                descriptor = os.open(
                    self.path, os.O_RDWR | (os.O_CREAT if self.rules else 0), 0o644
                )
                file = stack.enter_context(os.fdopen(descriptor, "r+b"))
            except OSError as error:
                raise self.refusal("cannot be opened for writing") from error
            if not stat.S_ISREG(os.fstat(descriptor).st_mode):
                raise self.refusal("is not a plain file")
            try:
                stack.enter_context(locked(file))
                if not os.path.samestat(os.fstat(descriptor), self.path.stat()):
                    raise FileNotFoundError  # its last holder has just removed or replaced it
            except (BlockingIOError, FileNotFoundError) as error:
                raise self.refusal("is in use by another search") from error
            except OSError as error:
                raise CheckpointError(
                    f"cannot lock the checkpoint {self.path}, as its file system has no locks: "
                    "put it on a local disk"
                ) from error
            try:
                yield
            finally:
                if is_new and not os.fstat(descriptor).st_size:
                    followed(self.path).unlink(missing_ok=True)

    def _migrate(self) -> None:
        """Within the transaction that `_open` began, so a crash leaves the old file or the new."""
        if not self._version:
            _write_heading(self._database, self.rules)
        self._database.execute("DROP TABLE IF EXISTS bounds")
        _write_schema(self._database)
        self._rows.write(self._old_rows)
        self._version, self._old_rows = FORMAT_VERSION, Changes({}, {})

    def _open(self) -> None:
        self._database.execute("PRAGMA locking_mode = EXCLUSIVE")
        self._database.execute("BEGIN EXCLUSIVE")
        # Beginning has undone any write that a crash cut short, even the very first.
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
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    raise OSError(
                        f"cannot write the checkpoint {self.path} ({error}). The work already "
                        "in it is intact: free some space and run the command again"
                    ) from error
                case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
                    raise self.refusal("cannot be opened for writing") from error
                case sqlite3.SQLITE_NOTADB:
                    raise self.refusal("is not a smallboard checkpoint") from error
                case _:
                    raise self.refusal("is damaged") from error


def file_of(rules: str, contents: Changes, pages: Iterable[Page]) -> bytes:
    """A whole checkpoint. It is made in a scratch file, as not every sqlite3 has `serialize`."""
    with tempfile.NamedTemporaryFile() as file:
        try:
            with closing(_connect(Path(file.name))) as database:
                database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                _write_heading(database, rules)
                _write_schema(database)
                rows = Rows(database, rules, engine_name())
                rows.write(contents)
                for number, page in enumerate(pages, start=1):
                    rows.write_page(number, page)
                database.commit()
                database.execute("VACUUM")
        except sqlite3.OperationalError as error:
            raise OSError(f"cannot write the scratch file {file.name}: {error}") from error
        return file.read()


def _connect(path: Path) -> sqlite3.Connection:
    """With no locks of SQLite's own, which would clash with ours."""
    address = f"{path.resolve().as_uri()}?mode=rw&vfs=unix-none"
    return sqlite3.connect(address, check_same_thread=False, uri=True)


def _write_heading(database: sqlite3.Connection, rules: str | None) -> None:
    database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    database.execute("CREATE TABLE rules (name TEXT NOT NULL)")
    database.execute("INSERT INTO rules VALUES (?)", (rules,))


def _write_schema(database: sqlite3.Connection) -> None:
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    for statement in SCHEMA:
        database.execute(statement)
