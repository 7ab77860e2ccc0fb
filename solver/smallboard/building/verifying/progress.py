"""The folder in which `verify --check` keeps the results of its finished tasks.

docs/formats/tables.md describes its files. Later versions must go on reading them.
"""

import gzip
import json
import logging
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from smallboard.errors import CheckpointError, InputError, TableError
from smallboard.proof.certificates.verdict import ClaimText, Statement, claims_in
from smallboard.saving import writing
from smallboard.saving.paths import naming_failures
from smallboard.tables.table import Table

FORMAT = "smallboard verification"
VERSION = 1

_KINDS = ("entries", "claims")
_SIGNS_OF_DAMAGE = (
    gzip.BadGzipFile, zlib.error, EOFError, LookupError, RecursionError, TypeError, ValueError,
)  # fmt: skip

_log = logging.getLogger(__name__)


class Progress:
    """A file for each task, so that runs may share a folder. Without a folder, it keeps nothing."""

    def __init__(self, table: Table, folder: Path | None = None, is_optional: bool = False) -> None:
        self._info = table.info
        self._folder = folder
        self._is_optional = is_optional

    def entries(self) -> list[tuple[range, list[int]]]:
        """The runs of entries that have passed, each with those of them that are at the edge."""
        found = []
        for path in self._files("entries"):
            with self._content(path) as content:
                run = range(content["first"], content["first"] + content["count"])
                if not 0 <= run.start <= run.stop <= self._info.positions:
                    raise ValueError("there are no such entries")
                found.append((run, list(map(int, content["edges"]))))
        return found

    def statements(self, claims: Sequence[ClaimText]) -> Iterator[tuple[list[int], Statement]]:
        """What checkers have said, each with the places in `claims` of those that it printed."""
        paths = self._files("claims")
        ranks = {claim: rank for rank, claim in enumerate(claims)} if paths else {}
        for path in paths:
            with self._content(path) as content:
                assumed = [claims[ranks[tuple(claim)]] for claim in content["assumed"]]
                statement = Statement(list(content["said"]), str(content["source"]), assumed)
                printed = [ranks[claim] for claim in claims_in(statement.said)]
            yield printed, statement

    def save_entries(self, run: range, edges: list[int]) -> None:
        self._save("entries", run, {"first": run.start, "count": len(run), "edges": edges})

    def save_statement(self, run: range, statement: Statement) -> None:
        self._save("claims", run, statement._asdict())

    def announce(self) -> None:
        if any(map(self._files, _KINDS)):
            _log.info("Resuming from %s.", self._folder)

    def delete(self) -> None:
        with suppress(OSError):
            for path in (path for kind in _KINDS for path in self._files(kind)):
                path.unlink()
            if self._folder:
                self._folder.rmdir()

    def _files(self, kind: str) -> list[Path]:
        return sorted(self._folder.glob(f"{kind}-*.json.gz")) if self._folder else []

    def _save(self, kind: str, run: range, fields: dict[str, Any]) -> None:
        if self._folder is None:
            return
        head = {"format": FORMAT, "version": VERSION, "checksum": self._info.checksum}
        data = gzip.compress(json.dumps(head | fields).encode(), compresslevel=1, mtime=0)
        try:
            with naming_failures(self._folder):
                self._folder.mkdir(parents=True, exist_ok=True)
            with writing(self._folder / f"{kind}-{run.start}-{run.stop - 1}.json.gz") as file:
                file.write(data)
        except (OSError, InputError) as error:
            if not self._is_optional:
                raise
            _log.warning("Warning: %s. To be able to resume, give --checkpoint FOLDER.", error)
            self._folder = None

    @contextmanager
    def _content(self, path: Path) -> Iterator[Any]:
        try:
            content = json.loads(gzip.decompress(path.read_bytes()))
            if content["format"] != FORMAT:
                raise ValueError("it is some other file")
            if content["version"] != VERSION:
                raise CheckpointError(f"{path} is in a later format: upgrade smallboard")
            if content["checksum"] != self._info.checksum:
                raise CheckpointError(
                    f"{path} is from the check of another table than {self._info.name}: "
                    "give each table a folder of its own"
                )
            yield content
        except CheckpointError:
            raise
        except _SIGNS_OF_DAMAGE:
            raise CheckpointError(
                f"{path} is damaged: delete it, and that part will be checked again"
            ) from None


@contextmanager
def progress_for(table: Table, folder: Path | None, part: str = "") -> Iterator[Progress]:
    """A folder that the user names is kept. By default it is one of the user's own, never one that
    could have come with the table, and it goes once the check has an answer.
    """
    if folder is not None:
        if os.path.lexists(folder) and not folder.is_dir():
            raise CheckpointError(f"{folder} is not a folder: name one, or a new name")
        with naming_failures(folder):
            folder.mkdir(exist_ok=True)
        yield Progress(table, folder)
        return
    progress = Progress(table, _default_folder(table.info.checksum + part), is_optional=True)
    try:
        yield progress
    except TableError:
        progress.delete()
        raise
    progress.delete()


def _default_folder(name: str) -> Path | None:
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    if not state.is_absolute():
        try:
            state = Path.home() / ".local/state"
        except RuntimeError:
            _log.warning("Warning: there is no home folder. To resume, give --checkpoint FOLDER.")
            return None
    return state / "smallboard" / "verify" / name
