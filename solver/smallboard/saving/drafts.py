"""Writes an output file, so that it appears whole or not at all."""

import fcntl
import os
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from smallboard.saving.outputs import Kind, OutputFile
from smallboard.saving.paths import followed, journals_beside, naming_failures


@contextmanager
def writing(output: OutputFile | Path) -> Iterator[BinaryIO]:
    """A draft that becomes `output` if the block ends well, and is deleted if not.

    Only SIGKILL or a crash leaves one behind, and the next write of `output` clears it.
    """
    output = OutputFile(output) if isinstance(output, Path) else output
    output.check()
    path = followed(output.path)
    draft = path.with_name(f"{path.name}.{int.from_bytes(os.urandom(4))}.partial")
    with naming_failures(output.path), _unwinding_on_sigterm():
        _clear_abandoned_drafts(path)
        try:
            with draft.open("xb") as file:
                _claim(file)
                yield file
                file.flush()
                publish(draft, output)
        finally:
            draft.unlink(missing_ok=True)


def publish(draft: Path, output: OutputFile) -> None:
    """The rule is applied again, as another file may have taken the name during long work."""
    output.check()
    if output.kind is Kind.CHECKPOINT:
        for journal in journals_beside(output.path):
            journal.unlink(missing_ok=True)
    put_in_place(draft, followed(output.path))


def put_in_place(draft: Path, path: Path) -> None:
    """Rename a finished file, so that even a power cut leaves the old file or the new one."""
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.replace(path)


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
