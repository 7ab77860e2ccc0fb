"""A file as it was when it was opened, for threads and forked processes to share."""

import io
import os
import weakref
from pathlib import Path
from typing import Any

_MOST_BYTES_TO_COPY = 1 << 25
# An installer replaces a file and never writes over it, so a copy only saves a descriptor.
_MOST_INSTALLED_BYTES_TO_COPY = 1 << 16


class Snapshot:
    """Copies a small file into memory, and holds a big one open.

    Either outlasts a deletion or a rename. Only the copy outlasts being written over, as by `cp`.
    """

    def __init__(self, path: Path, is_installed: bool = False) -> None:
        self._copy: bytes | None = None
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            self.size, self._modified = status.st_size, status.st_mtime_ns
            if self.size <= (
                _MOST_INSTALLED_BYTES_TO_COPY if is_installed else _MOST_BYTES_TO_COPY
            ):
                self._copy = file.read(self.size)
            else:
                self._descriptor = os.dup(file.fileno())
                weakref.finalize(self, os.close, self._descriptor)

    @property
    def is_overwritten(self) -> bool:
        if self._copy is not None:
            return False
        status = os.fstat(self._descriptor)
        return (status.st_size, status.st_mtime_ns) != (self.size, self._modified)

    def stream(self) -> "io.BytesIO | _Cursor":
        if self._copy is not None:
            return io.BytesIO(self._copy)
        return _Cursor(self._descriptor, self.size)


class _Cursor(io.RawIOBase):
    """Keeps its own place in a file, as the descriptor's is common to all who share it."""

    def __init__(self, descriptor: int, size: int) -> None:
        self._descriptor, self._size, self._place = descriptor, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origins = {os.SEEK_SET: 0, os.SEEK_CUR: self._place, os.SEEK_END: self._size}
        self._place = origins[whence] + offset
        return self._place

    def readinto(self, buffer: Any) -> int:
        count = os.preadv(self._descriptor, [buffer], self._place)
        self._place += count
        return count
