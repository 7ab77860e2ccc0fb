"""The folder in which a build keeps its work until its output is whole.

docs/formats/tables.md lists the folder's files. Later versions must go on reading them.
"""

import errno
import fcntl
import filecmp
import logging
import shutil
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smallboard.errors import OptionError, TableError
from smallboard.games.position import Position
from smallboard.proof.checkpoints.store import rules_name, rules_of
from smallboard.saving import OutputFile
from smallboard.saving.drafts import publish, put_in_place, writing
from smallboard.saving.paths import beside, naming_failures

Arrays = Mapping[str, NDArray[Any]]

_WORK_PER_SAVE = 20  # so saving takes at most a twentieth of the time

_log = logging.getLogger(__name__)


def folder_for(output: Path) -> Path:
    return beside(output, ".partial")


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.draft = folder / "draft"
        """Where to write the output."""
        self.checkpoint = folder / "checkpoint"
        """For all of the build's searches."""
        self._folder = folder
        self._saved = folder / "saved"
        self._owner = folder / "owner"
        self._next_save = 0.0

    def load(self) -> Arrays | None:
        """What an earlier run of the same build saved."""
        if not self._saved.exists():
            return None
        with self._saved_arrays() as arrays:
            return dict(arrays)

    def save_if_due(self, arrays: Callable[[], Arrays]) -> None:
        began = monotonic()
        if began >= self._next_save:
            members: dict[str, Any] = dict(arrays())
            with self.draft.open("wb") as file:
                np.savez(file, **members)
            put_in_place(self.draft, self._saved)
            self._next_save = monotonic() + _WORK_PER_SAVE * (monotonic() - began)

    def _claim(self, command: str, start: Position | None) -> None:
        """Raises TableError, and changes nothing, if the folder holds another build's work."""
        if self._saved.exists() or (self.checkpoint.exists() and self.checkpoint.stat().st_size):
            if (owner := self._named_owner()) is None:
                self._adopt(command, start)
            elif owner != command:
                raise self._refusal(f"the unfinished work of '{owner}'")
            _log.info("Resuming from %s.", self._folder)
        self.draft.write_text(f"{command}\n", "utf-8")
        put_in_place(self.draft, self._owner)

    def _named_owner(self) -> str | None:
        if self._owner.exists():
            return self._owner.read_text("utf-8", "replace").strip()
        if not self._saved.exists():
            return None
        with self._saved_arrays() as arrays:
            return str(arrays["job"]).removesuffix(" (0.1.0)")

    def _adopt(self, command: str, start: Position | None) -> None:
        """Version 0.1.0 named no owner beside a lone checkpoint, which is true for its rules."""
        rules = rules_of(self.checkpoint)
        if rules is None:
            return
        if start is None or rules != rules_name(start):
            raise self._refusal(f"the unfinished search of a build for '{rules}'")
        if "--at-least" not in command.split():
            # It may be a proof's, and this build deletes its checkpoint when it ends.
            spare = self._folder.with_suffix(".checkpoint")
            if not spare.exists():
                with self.checkpoint.open("rb") as original, writing(spare) as copy:
                    shutil.copyfileobj(original, copy)
            elif not filecmp.cmp(self.checkpoint, spare, shallow=False):
                raise OptionError(f"{spare} is in the way: move it, or choose another output")
            _log.warning("The search here may be a proof's, so %s keeps a copy of it.", spare)

    def _clear(self) -> None:
        """The owner goes last, so that a kill meanwhile leaves no work without one."""
        for path in (self._saved, *self._folder.glob("checkpoint*"), self._owner):
            path.unlink(missing_ok=True)

    @contextmanager
    def _saved_arrays(self) -> Iterator[Arrays]:
        try:
            with self._saved.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
                yield arrays
        except (zipfile.BadZipFile, EOFError, KeyError, RuntimeError, ValueError):
            raise self._refusal("damaged work") from None

    def _refusal(self, held: str) -> TableError:
        return TableError(f"{self._folder} holds {held}: choose another output, or delete it")


@contextmanager
def workspace_for(
    output: OutputFile, command: str, start: Position | None = None
) -> Iterator[Workspace]:
    """If the block ends well, its draft becomes `output`. If not, its work stays for `command`.

    A build that keeps a checkpoint gives the `start` of its game.
    """
    folder = folder_for(output.path)
    with naming_failures(output.path):
        if folder.exists() and not (folder.is_dir() and _is_workspace(folder)):
            raise OptionError(f"{folder} is in the way: move it, or choose another output")
        folder.mkdir(exist_ok=True)
        with _locked(folder / "lock", output.path):
            workspace = Workspace(folder)
            workspace._claim(command, start)
            yield workspace
            publish(workspace.draft, output)
            workspace._clear()
    # NFS and FUSE cannot remove an open file, so this waits until the lock is closed. The output is
    # whole by now, and a folder that stays holds no work, or that of a build which has just begun.
    with suppress(OSError):
        (folder / "lock").unlink()
        folder.rmdir()


@contextmanager
def _locked(lock: Path, output: Path) -> Iterator[None]:
    with lock.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OptionError(f"another build is writing {output}: wait for it to end") from None
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.EINVAL):
                raise
            _log.warning("The file system has no locks: run one build of %s at a time.", output)
        yield


def _is_workspace(folder: Path) -> bool:
    """Its files are deleted in the end, so it must hold nothing of anyone else's."""
    ours = {"lock", "owner", "draft", "saved"}
    ours |= {f"checkpoint{part}" for part in ("", "-journal", "-wal", "-shm", ".checked")}
    return all(path.name in ours for path in folder.iterdir())
