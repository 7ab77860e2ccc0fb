"""The folder in which a build keeps its work until the table is whole."""

import fcntl
import shutil
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import NDArray

import smallboard
from smallboard.errors import OptionError, TableError
from smallboard.saving import put_in_place

Arrays = Mapping[str, NDArray[Any]]

_WORK_PER_SAVE = 20  # so saving takes at most a twentieth of the time


def folder_for(output: Path) -> Path:
    return output.with_name(f"{output.name}.partial")


class Workspace:
    def __init__(self, folder: Path, command: str) -> None:
        self.draft = folder / "draft"
        """Where to write the table."""
        self.checkpoint = folder / "checkpoint"
        """For the search in hand."""
        self._folder = folder
        self._saved = folder / "saved"
        self._job = f"{command} ({smallboard.__version__})"
        self._next_save = 0.0

    def load(self) -> Arrays | None:
        """What an earlier run of the same build saved."""
        if not self._saved.exists():
            return None
        try:
            with np.load(self._saved, allow_pickle=False) as file:
                if (job := str(file["job"])) == self._job:
                    return dict(file)
            cause = f"the unfinished work of '{job}'"
        except (zipfile.BadZipFile, EOFError, KeyError, ValueError):
            cause = "damaged work"
        raise TableError(f"{self._folder} holds {cause}: delete it, or choose another output")

    def save_if_due(self, arrays: Callable[[], Arrays]) -> None:
        began = monotonic()
        if began >= self._next_save:
            members: dict[str, Any] = {"job": self._job, **arrays()}
            with self.draft.open("wb") as file:
                np.savez(file, **members)
            put_in_place(self.draft, self._saved)
            self._next_save = monotonic() + _WORK_PER_SAVE * (monotonic() - began)


@contextmanager
def workspace_for(output: Path, command: str) -> Iterator[Workspace]:
    """If the block ends well, its draft becomes `output`. If not, its work stays for next time."""
    folder = folder_for(output)
    if folder.exists() and not (folder.is_dir() and _is_workspace(folder)):
        raise OptionError(f"{folder} is in the way: move it, or choose another output")
    folder.mkdir(exist_ok=True)
    with (folder / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OptionError(f"another build is writing {output}: wait for it to end") from None
        workspace = Workspace(folder, command)
        yield workspace
        put_in_place(workspace.draft, output)
        shutil.rmtree(folder)


def _is_workspace(folder: Path) -> bool:
    """It is deleted in the end, so it must hold nothing of anyone else's."""
    ours = ("lock", "draft", "saved", "checkpoint", "checkpoint-journal")
    return all(path.name in ours for path in folder.iterdir())
