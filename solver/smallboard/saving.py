"""Writes an output file, so that it appears whole or not at all."""

import fcntl
import os
import re
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from smallboard.errors import OptionError

OnProgress = Callable[[str, int, int], None]
"""Hears the name of a stage, how much of it is done, and how much there is."""


def check_output(path: Path) -> None:
    """Call this before long work, so that a bad name does not waste it."""
    with naming_failures(path):
        if path.is_dir():
            raise OptionError(f"the output {path} is a folder: name a file")
        if path.exists() and not path.is_file():
            raise OptionError(f"the output {path} is not a plain file: name one")
        if not path.parent.is_dir():
            raise OptionError(f"cannot write {path}: there is no folder {path.parent}")


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """A draft that becomes `path` if the block ends well, and is deleted if not.

    Only SIGKILL or a crash leaves one behind, and the next write of `path` clears it.
    """
    check_output(path)
    draft = path.with_name(f"{path.name}.{int.from_bytes(os.urandom(4))}.partial")
    with naming_failures(path), _unwinding_on_sigterm():
        _clear_abandoned_drafts(path)
        try:
            with draft.open("xb") as file:
                _claim(file)
                yield file
                file.flush()
                put_in_place(draft, path)
        finally:
            draft.unlink(missing_ok=True)


def put_in_place(draft: Path, path: Path) -> None:
    """Rename a finished file, so that even a power cut leaves the old file or the new one."""
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.replace(path)


@contextmanager
def naming_failures(path: Path) -> Iterator[None]:
    """The system's own message for a failed write names no file, or names a draft."""
    try:
        yield
    except OSError as error:
        if error.errno is None:  # one of ours, which has its message
            raise
        raise OSError(f"cannot write {path}: {os.strerror(error.errno)}") from error


def _clear_abandoned_drafts(path: Path) -> None:
    """One that is in use, or is not ours to delete, is left."""
    name = re.compile(re.escape(path.name) + r"\.[0-9]+\.partial")
    with suppress(PermissionError):
        for draft in (each for each in path.parent.iterdir() if name.fullmatch(each.name)):
            with suppress(OSError):
                with draft.open("r+b") as file:
                    _claim(file)
                draft.unlink()


def _claim(draft: BinaryIO) -> None:
    """Raises BlockingIOError if its writer is alive."""
    try:
        fcntl.flock(draft, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise
    except OSError:
        pass  # no locks here: at worst, the first of two writers of one output fails


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """Where SIGTERM would end the process at once, it does so after the block has cleaned up."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL:
        yield
        return
    received = threading.Event()

    def unwind(number: int, _: object) -> None:
        received.set()
        raise SystemExit(128 + number)

    signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if received.is_set():
            signal.raise_signal(signal.SIGTERM)
