"""Opens the file that ``--file`` names."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BufferedReader, RawIOBase
from pathlib import Path
from typing import cast

import click

from smallboard.errors import InputError

encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    help="With --file: read it as this, as in cp1252. [default: what its bytes suggest]",
)


@contextmanager
def opened_input(file: str) -> Iterator[RawIOBase | BufferedIOBase]:
    """Unbuffered, as Python cannot exit while a thread waits to fill a buffer."""
    if file == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed: give --file the name of a file")
        stream = sys.stdin.buffer
        yield stream.raw if isinstance(stream, BufferedReader) else cast(BufferedIOBase, stream)
        return
    try:
        opened = Path(file).open("rb", buffering=0)  # noqa: SIM115
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    with opened:
        yield opened
