"""Waiting for whoever reads a certificate, without going deaf to a time limit or Ctrl-C."""

import errno
import math
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from smallboard.errors import CertificateError

SECONDS_OF_GRACE = 3.0
SECONDS_BETWEEN_LOOKS = 0.05


class Patience:
    """It lasts until the search must end, and then long enough for a reader to catch up."""

    def __init__(self, must_end: Callable[[], bool]) -> None:
        self._must_end = must_end
        self._end = math.inf

    @property
    def is_spent(self) -> bool:
        return time.monotonic() >= self._end

    def check(self, reader: str) -> None:
        if self._end == math.inf and self._must_end():
            self._end = time.monotonic() + SECONDS_OF_GRACE
        if self.is_spent:
            raise stalled(reader)


def stalled(reader: str) -> CertificateError:
    return CertificateError(f"{reader} has stalled, so the proof was given up")


def open_pipe(path: Path, patience: Patience) -> BinaryIO:
    """A named pipe opens only once it has a reader."""
    while True:
        try:
            return os.fdopen(os.open(path, os.O_WRONLY | os.O_NONBLOCK), "wb")
        except OSError as error:
            if error.errno != errno.ENXIO:
                raise
        patience.check(f"the reader of {path}")
        time.sleep(SECONDS_BETWEEN_LOOKS)
