"""Puts a site in a folder, by the rule for outputs. It deletes only an earlier site's files."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath

from smallboard import OptionError, Table, TableError
from smallboard.building.replacing import checked_output
from smallboard.saving import OutputFile, writing
from smallboard.saving.locks import locked
from smallboard.saving.outputs import check_distinct
from smallboard.saving.paths import naming_failures
from smallboard.tables.table import layout_of

_FORMAT = "smallboard site"
_LIST = "files.json"
_WORK = ".smallboard.partial"


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def drafting(folder: Path, tables: Mapping[str, Table], force: bool) -> Iterator[Path]:
    """An empty folder, whose files move to `folder` if the block ends well.

    `tables` are the site's, by their paths within it.
    """
    with naming_failures(folder):
        _check_folder(folder, force)
        _check_tables(folder, tables, force)
        with _working_in(folder) as draft:
            yield draft
            _put_in_place(draft, folder, force)


def _check_folder(folder: Path, force: bool) -> None:
    if folder.is_dir():
        has_files = any(not each.name.startswith(".") for each in folder.iterdir())
        if has_files and not _listed_in(folder) and not force:
            raise OptionError(
                f"{folder} holds files, and is not a site that smallboard published: "
                "choose another name, or add the site to it with --force"
            )
    elif folder.exists() or folder.is_symlink():
        raise OptionError(f"the output {folder} is not a folder: name one")
    elif not folder.parent.is_dir():
        raise OptionError(f"cannot write {folder}: there is no folder {folder.parent}")


def _check_tables(folder: Path, tables: Mapping[str, Table], force: bool) -> None:
    """A site's copy of a table may be the only one that is left."""
    old = {name for name in _listed_in(folder) if name.endswith(".npz")}
    there = {name: folder / name for name in {*old, *tables} if (folder / name).is_file()}
    inputs = [table.path for table in tables.values()]
    safe = {table.info.checksum for table in tables.values()}
    for name, path in sorted(there.items()):
        check_distinct([path], inputs)
        if name in tables:
            archive = layout_of(tables[name]).archive
            checked_output(path, archive.coverage, archive.command, force)
        elif not force and not _has_a_copy(path, safe):
            raise OptionError(
                f"{path} would be deleted: move it elsewhere, or drop it from the site with --force"
            )


def _has_a_copy(path: Path, checksums: set[str]) -> bool:
    installed = (table for table in Table.installed() if table.path.name == path.name)
    try:
        return Table(path).info.checksum in checksums | {each.info.checksum for each in installed}
    except TableError:  # a damaged one is no loss
        return True


@contextmanager
def _working_in(folder: Path) -> Iterator[Path]:
    """The draft lies within the folder, so that both are on one file system."""
    is_new, work = not folder.exists(), folder / _WORK
    work.mkdir(parents=True, exist_ok=True)
    with (work / "lock").open("ab") as lock, ExitStack() as stack:
        try:
            stack.enter_context(locked(lock))
        except BlockingIOError:
            raise OptionError(f"{folder} is being published by another command") from None
        except OSError:
            pass  # there are no locks here
        try:
            shutil.rmtree(draft := work / "site", ignore_errors=True)  # left by a kill
            draft.mkdir()
            yield draft
        finally:
            shutil.rmtree(work, ignore_errors=True)
            if is_new:
                with suppress(OSError):
                    folder.rmdir()


def _put_in_place(draft: Path, folder: Path, force: bool) -> None:
    old = _listed_in(folder)
    paths = sorted(path for path in draft.rglob("*") if path.is_file())
    new = {path.relative_to(draft).as_posix(): sha256_of(path) for path in paths}
    for name in new:
        target = folder / name
        if target.is_dir() or any((folder / each).is_file() for each in Path(name).parents):
            raise OptionError(f"cannot write {target}: a folder or a file is in its way")
        if not force and name not in old and target.exists() and sha256_of(target) != new[name]:
            raise OutputFile(target).refusal("is not of the earlier site")
    # Both are listed meanwhile, so that the same command mends a folder that a kill left mixed.
    _list_in(folder, old | new, force)
    # The pages come last, as they lead to the rest.
    for name in sorted(new, key=lambda name: not name.startswith(("blocks/", "tables/"))):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(folder / name)
    for name in old.keys() - new.keys():
        if (path := folder / name).is_file() and sha256_of(path) == old[name]:
            path.unlink()
            with suppress(OSError):
                path.parent.rmdir()
    _list_in(folder, new, force)


def _listed_in(folder: Path) -> dict[str, str]:
    """The SHA-256 of each file that an earlier site put here, by its path within the folder."""
    with suppress(OSError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        listed = json.loads((folder / _LIST).read_bytes())
        if listed["format"] == _FORMAT:
            return {name: digest for name, digest in listed["files"].items() if _is_within(name)}
    return {}


def _is_within(name: str) -> bool:
    path = PurePosixPath(name)
    return not path.is_absolute() and ".." not in path.parts


def _list_in(folder: Path, files: Mapping[str, str], force: bool) -> None:
    with writing(OutputFile(folder / _LIST, force=force)) as file:
        file.write(json.dumps({"format": _FORMAT, "version": 1, "files": files}, indent=0).encode())
