"""The names of outputs, and of the files that belong beside them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

RECORD_SUFFIX = ".checked"
JOURNAL_SUFFIXES = ("-journal", "-wal", "-shm")


def followed(path: Path) -> Path:
    """The file that a symbolic link names, even if it does not exist yet."""
    is_link = os.path.islink(path)  # noqa: PTH114 - which never raises
    return Path(os.path.realpath(path)) if is_link else path


def beside(path: Path, suffix: str) -> Path:
    """Beside the file that a link names, unless earlier work lies beside the link itself."""
    own = Path(f"{path}{suffix}")
    return own if os.path.lexists(own) else Path(f"{followed(path)}{suffix}")


def record_beside(checkpoint: Path) -> Path:
    return beside(checkpoint, RECORD_SUFFIX)


def journals_beside(checkpoint: Path) -> list[Path]:
    """SQLite applies these to whatever database has the checkpoint's name."""
    return [Path(f"{followed(checkpoint)}{suffix}") for suffix in JOURNAL_SUFFIXES]


def is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def is_stream(path: Path) -> bool:
    """Whether it is a pipe or the null device, where writing replaces nothing."""
    return path.is_fifo() or is_same_file(path, Path(os.devnull))


@contextmanager
def naming_failures(path: Path) -> Iterator[None]:
    """The system's own message for a failed write names no file, or names a draft."""
    try:
        yield
    except OSError as error:
        if error.errno is None:  # one of ours, which has its message
            raise
        raise OSError(f"cannot write {path}: {os.strerror(error.errno)}") from error
