"""The rule for what an output may replace. docs/reference/cli.md states it for users."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from itertools import combinations, product
from pathlib import Path

from smallboard.errors import OptionError
from smallboard.saving.locks import is_locked
from smallboard.saving.paths import (
    JOURNAL_SUFFIXES,
    RECORD_SUFFIX,
    followed,
    is_same_file,
    is_stream,
    journals_beside,
    naming_failures,
    record_beside,
)


class Kind(Enum):
    """The files that hold proven work, by their first bytes. So a damaged one counts too."""

    TABLE = "a table", rb"PK\x03\x04.{26}(block[0-9]+|header)\.npy"
    CHECKPOINT = "a checkpoint", rb"SQLite format 3\x00.{52}smbd"
    JOURNAL = "a checkpoint's journal", rb"\xd9\xd5\x05\xf9\x20\xa1\x63\xd7"
    RECORD = "a checker's record", rb"smallboard facts"
    CERTIFICATE = "a certificate", rb"smallboard proof"

    def __init__(self, title: str, signature: bytes) -> None:
        self.title = title
        self.signature = signature

    @staticmethod
    def of(path: Path) -> "Kind | None":
        if not path.is_file():
            return None
        with path.open("rb") as file:
            head = file.read(128)
        return next((kind for kind in Kind if re.match(kind.signature, head, re.DOTALL)), None)


@dataclass(frozen=True)
class OutputFile:
    """A file that is to be written whole, in place of any that has its name."""

    path: Path
    kind: Kind | None = None
    force: bool = False

    def check(self, inputs: Iterable[Path] = ()) -> None:
        """Call this before long work, so that a refusal does not waste it."""
        path = self.path
        check_distinct([path], inputs)
        with naming_failures(path):
            if self.kind is Kind.CERTIFICATE and is_stream(path):
                return
            if path.is_dir():
                raise OptionError(f"the output {path} is a folder: name a file")
            if (path.exists() and not path.is_file()) or followed(path).is_symlink():
                raise OptionError(f"the output {path} is not a plain file: name one")
            if not (folder := followed(path).parent).is_dir():
                raise OptionError(f"cannot write {path}: there is no folder {folder}")
            if _is_in_use(followed(path)):
                raise OptionError(f"{path} is in use by another search: choose another name")
            if not self.force and (held := Kind.of(path)) not in (None, self.kind):
                raise self.refusal(f"is {held.title}")

    @property
    def may_lose_work(self) -> bool:
        """Whether it would replace one of its own kind, which it must not be weaker than."""
        return not self.force and self.kind is not None and Kind.of(self.path) is self.kind

    def refusal(self, cause: str) -> OptionError:
        return OptionError(f"{self.path} {cause}: choose another name, or replace it with --force")


def check_distinct(outputs: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    """No output of a command may be another of its files, by any name or link."""
    written = list(outputs)
    for output, other in combinations(written, 2):
        if is_same_file(output, other):
            raise OptionError(f"{output} would be written twice by this command: name two files")
    for output, other in product(written, inputs):
        if is_same_file(output, other):
            raise OptionError(f"{output} is also an input of this command: name two files")


def check_search_files(
    checkpoint: Path | None, outputs: Iterable[OutputFile], inputs: Iterable[Path]
) -> None:
    """A checkpoint is added to and never replaced, so it is judged when it is opened."""
    outputs = list(outputs)
    own = [checkpoint, record_beside(checkpoint)] if checkpoint else []
    journals = journals_beside(checkpoint) if checkpoint else []
    check_distinct([*(output.path for output in outputs), *own, *journals], inputs)
    for output in outputs:
        output.check()
    check_journals(journals)


def check_journals(journals: Iterable[Path]) -> None:
    """SQLite deletes whatever has a journal's name."""
    for journal in journals:
        with naming_failures(journal):
            held = Kind.of(journal)
        if held not in (None, Kind.JOURNAL):
            raise OptionError(f"{journal} is {held.title}, where a journal belongs: rename it")


def _is_in_use(path: Path) -> bool:
    """A lock also covers the files beside its checkpoint, and those in its build's folder."""
    suffixes = (RECORD_SUFFIX, *JOURNAL_SUFFIXES)
    holders = {path, *(Path(str(path).removesuffix(suffix)) for suffix in suffixes)}
    if (folder := path.absolute().parent).suffix == ".partial":
        holders.add(folder / "lock")
    return any(map(is_locked, holders))
