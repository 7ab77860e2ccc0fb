"""Writes the output of a long job, so that it appears whole or not at all."""

import os
from collections.abc import Callable
from pathlib import Path

from smallboard.errors import OptionError

OnProgress = Callable[[str, int, int], None]
"""Hears the name of a stage, how much of it is done, and how much there is."""


def check_output(path: Path) -> None:
    if path.is_dir():
        raise OptionError(f"the output {path} is a folder: name a file")
    if path.exists() and not path.is_file():
        raise OptionError(f"the output {path} is not a plain file: name one")
    if not path.parent.is_dir():
        raise OptionError(f"cannot write {path}: there is no folder {path.parent}")


def put_in_place(draft: Path, path: Path) -> None:
    """Rename a finished file, so that even a power cut leaves the old file or the new one."""
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.replace(path)
