"""The container: an .npz file of a header and checksummed blocks. See docs/formats/tables.md.

It is read without NumPy, which takes longer to import than a look-up takes.
"""

import hashlib
import json
import re
import threading
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from smallboard.errors import InputError, TableError
from smallboard.games import game_named
from smallboard.games.grid import Side
from smallboard.tables.coverage import Coverage
from smallboard.tables.formats.snapshot import Snapshot
from smallboard.version import __version__

FORMAT = "smallboard table"
FORMAT_VERSIONS = (1, 2, 3)
MOST_BLOCK_BYTES = 1 << 20
MOST_HEADER_BYTES = 1 << 24

# Nothing is unpacked or parsed beyond what a sound table of the file's size could need.
_HEADER_BYTES_BESIDE_BLOCKS = 1 << 14
_HEADER_BYTES_PER_BLOCK = 256
_MOST_DEFLATION = 1032  # the method's own limit, which a sparse complete table comes near
_MOST_DEFLATION_OF_A_LISTING = 256  # where no entry repeats a position

_MOST_PREAMBLE_BYTES = 256
_PREAMBLE = re.compile(
    rb"\x93NUMPY\x01\x00(..)\{'descr': '\|u1', 'fortran_order': False, 'shape': \((\d+),\), \} *\n",
    re.DOTALL,
)


class Archive:
    """A table file whose header is sound. Each block is checked whenever it is read.

    It goes on reading the table that it opened, even if another takes the file's place.
    """

    def __init__(self, path: Path, is_installed: bool = False) -> None:
        self.path = path
        self._open_files = threading.local()
        try:
            self._snapshot = Snapshot(path, is_installed)
        except OSError as error:
            raise TableError(f"the table {path} cannot be read: {error.strerror}") from error
        with self._opened() as file:
            names = file.namelist()
            if "header.npy" not in names:
                raise self.refusal("is not a smallboard table")
            limit = _HEADER_BYTES_BESIDE_BLOCKS + _HEADER_BYTES_PER_BLOCK * len(names)
            header = self._member(file, "header", min(limit, MOST_HEADER_BYTES))
            self._read_header(json.loads(header))
            blocks = [f"block{number}" for number in range(len(self._digests))]
            if sorted(names) != sorted(f"{name}.npy" for name in ("header", *blocks)):
                raise self.refusal("is damaged: it lacks a block, or has one too many")
            self.unpacked_bytes = sum(self._size(file, name, MOST_BLOCK_BYTES) for name in blocks)
        is_complete = self.coverage.plies is None
        deflation = _MOST_DEFLATION if is_complete else _MOST_DEFLATION_OF_A_LISTING
        if self.unpacked_bytes > deflation * self._snapshot.size:
            raise self.refusal("is oversized: it unpacks to more than a table of its size can")

    @property
    def block_count(self) -> int:
        return len(self._digests)

    def block(self, number: int) -> bytes:
        with self._opened() as file:
            return self._block(file, number)

    def blocks(self) -> Iterator[bytes]:
        with self._opened() as file:
            for number in range(self.block_count):
                yield self._block(file, number)

    def refusal(self, cause: str) -> TableError:
        if self._snapshot.is_overwritten:
            cause = "was overwritten while in use: open it again, and next time replace it with mv"
        return TableError(f"the table {self.path} {cause}")

    def _read_header(self, header: Any) -> None:
        if header["format"] != FORMAT:
            raise self.refusal("is not a smallboard table")
        self.version = header["version"]
        if self.version not in FORMAT_VERSIONS:
            raise self.refusal(
                f"is in format {int(self.version)}, and this version of smallboard reads "
                f"formats up to {FORMAT_VERSIONS[-1]}: upgrade smallboard"
            )
        self.content = content = header["content"]
        if header["checksum"] != _checksum(content):
            raise self.refusal("is damaged: its header does not match its checksum")
        start = game_named(content["game"], **content["options"]).position(content["size"])
        if content["size"] != str(start.size):
            raise self.refusal("is damaged: its size is not written like 5x5")
        strategy = None if content["strategy"] is None else Side(content["strategy"])
        beyond = (content["costliest"], tuple(content["moves"])) if self.version > 2 else ()
        self.coverage = Coverage(start.game, start.size, content["plies"], strategy, *beyond)
        self.start = self.coverage.start
        self.positions = int(content["positions"])
        self.firsts = [str(first) for first in content["firsts"]]
        self._digests = list(content["blocks"])
        self.checksum, self.made_by, self.command = (
            str(header[field]) for field in ("checksum", "made_by", "command")
        )

    def _block(self, file: zipfile.ZipFile, number: int) -> bytes:
        block = self._member(file, f"block{number}", MOST_BLOCK_BYTES)
        if _digest(block) != self._digests[number]:
            raise self.refusal(f"is damaged: block {number} does not match its checksum")
        return block

    def _member(self, file: zipfile.ZipFile, name: str, limit: int) -> bytes:
        size = self._size(file, name, limit)
        with file.open(f"{name}.npy") as member:
            array = member.read(size)  # no more, whatever the compressed stream may hold
        match = _PREAMBLE.match(array)
        if (
            match is None
            or int.from_bytes(match[1], "little") != match.end() - match.end(1)
            or int(match[2]) != len(array) - match.end()
        ):
            raise self.refusal(f"is damaged: {name} is not an array of bytes")
        return array[match.end() :]

    def _size(self, file: zipfile.ZipFile, name: str, limit: int) -> int:
        member = file.getinfo(f"{name}.npy")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.refusal(f"is damaged: {name} is compressed in an unknown way")
        if member.file_size > limit + _MOST_PREAMBLE_BYTES:
            raise self.refusal(f"is oversized: {name} unpacks to more than {limit >> 10:,} KiB")
        return member.file_size

    @contextmanager
    def _opened(self) -> Iterator[zipfile.ZipFile]:
        """Each thread keeps its own, as the list of members is slow to read."""
        try:
            if (file := getattr(self._open_files, "file", None)) is None:
                file = self._open_files.file = zipfile.ZipFile(self._snapshot.stream())
            yield file
        except TableError:
            raise
        except InputError as error:
            raise self.refusal(f"is for rules that are not known here: {error}") from error
        except _SIGNS_OF_DAMAGE as error:
            raise self.refusal("is truncated or damaged, or is not a smallboard table") from error


# What zipfile, json and a header of the wrong shape raise.
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile, zlib.error, ArithmeticError, EOFError, LookupError, OSError, RuntimeError,
    TypeError, ValueError,
)  # fmt: skip


def write(
    path: Path,
    coverage: Coverage,
    command: str,
    positions: int,
    blocks: Iterable[bytes],
    version: int,
    own_fields: Mapping[str, object],
) -> None:
    """`own_fields` are those of the header's content that depend on the format."""
    with zipfile.ZipFile(path, "w") as file:
        digests = []
        for number, block in enumerate(blocks):
            _write_member(file, f"block{number}", block)
            digests.append(_digest(block))
        content = {
            "game": coverage.game.name,
            "options": coverage.game.options,
            "size": str(coverage.size),
            "plies": coverage.plies,
            "strategy": coverage.strategy,
            "positions": positions,
            **own_fields,
            "blocks": digests,
        }
        header = {
            "format": FORMAT,
            "version": version,
            "made_by": f"smallboard {__version__}",
            "command": command,
            "checksum": _checksum(content),
            "content": content,
        }
        _write_member(file, "header", json.dumps(header).encode())


def _write_member(file: zipfile.ZipFile, name: str, data: bytes) -> None:
    import numpy as np

    member = zipfile.ZipInfo(f"{name}.npy")  # with no date, so that a rebuilt file is the same
    member.compress_type = zipfile.ZIP_DEFLATED
    with file.open(member, "w") as stream:
        np.lib.format.write_array(stream, np.frombuffer(data, np.uint8), version=(1, 0))


def _checksum(content: object) -> str:
    return _digest(json.dumps(content, sort_keys=True, separators=(",", ":")).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
