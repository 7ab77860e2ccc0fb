"""Locks that belong to one open file, so that closing another handle does not drop them.

SQLite's own belong to the process. These exclude them all the same, so a `sqlite3` shell or an
older smallboard is kept out too: on Linux that takes an OFD lock, and on BSD and macOS `flock`.
"""

import errno
import fcntl
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_LINUX_FLOCK = struct.Struct("hhqqi0q")


@contextmanager
def locked(file: BinaryIO, *, shared: bool = False) -> Iterator[None]:
    """Raises BlockingIOError if it is held, and another OSError where there are no locks."""
    _set(file, fcntl.F_RDLCK if shared else fcntl.F_WRLCK)
    try:
        yield
    finally:
        with suppress(OSError):
            _set(file, fcntl.F_UNLCK)  # closing would not do, if a forked child has the file too


def is_locked(path: Path) -> bool:
    """Whether it is held by `locked`, by SQLite, or by `flock` as the checker's record is."""
    try:
        if path.is_file():
            with path.open("rb") as file, locked(file, shared=True):
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _set(file: BinaryIO, kind: int) -> None:
    if sys.platform == "linux":
        try:
            fcntl.fcntl(file, fcntl.F_OFD_SETLK, _LINUX_FLOCK.pack(kind, 0, 0, 0, 0))
        except OSError as error:
            if error.errno != errno.EINVAL:  # which is from a kernel without such locks
                raise
        else:
            return
    operations = {fcntl.F_RDLCK: fcntl.LOCK_SH, fcntl.F_WRLCK: fcntl.LOCK_EX}
    fcntl.flock(file, operations.get(kind, fcntl.LOCK_UN) | fcntl.LOCK_NB)
