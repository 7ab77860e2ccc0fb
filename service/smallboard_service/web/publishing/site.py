"""Writes the files of a site."""

import json
import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from smallboard import OptionError, Table
from smallboard.errors import quoted
from smallboard.saving import OnProgress
from smallboard.tables.table import layout_of
from smallboard_service.web.publishing.blocks import write_blocks
from smallboard_service.web.publishing.checks import Check, checks_of
from smallboard_service.web.publishing.folder import drafting, sha256_of
from smallboard_service.web.publishing.index import index_page
from smallboard_service.web.publishing.published import Board, Published, boards_of, link_to

_PAGE = Path(__file__).parents[1] / "static"
# These are laid over the page's files, and so give it another source of answers.
_SITE = Path(__file__).parent / "static"


def publish(
    tables: Sequence[Table],
    folder: Path,
    *,
    title: str | None = None,
    author: str | None = None,
    reports: Iterable[Path] = (),
    force: bool = False,
    on_progress: OnProgress | None = None,
) -> list[Published]:
    """`reports` are files of the JSON that building or verifying a table with a check prints."""
    by_file = _by_file(tables)
    checks = checks_of(tables, reports)
    with drafting(folder, {f"tables/{file}": t for file, t in by_file.items()}, force) as site:
        (site / "tables").mkdir()
        published = []
        for file, table in by_file.items():
            published.append(_write_table(table, file, checks.get(table.info.checksum), site))
            if on_progress:
                on_progress("tables", len(published), len(by_file))
        sums = "".join(f"{each.file_sha256}  {each.file}\n" for each in published)
        (site / "tables/SHA256SUMS").write_text(sums)
        boards = boards_of(published)
        games = dict.fromkeys(board.start.game.title for board in boards)
        title = (title or "").strip() or f"Tables of {' and '.join(games)}"
        _write_pages(boards, title, (author or "").strip(), site)
    return published


def _by_file(tables: Sequence[Table]) -> dict[str, Table]:
    """By the name of its download. A table that is given twice counts once."""
    found: dict[str, Table] = {}
    for table in {table.info.checksum: table for table in tables}.values():
        stem = re.sub(r"[^A-Za-z0-9_.]+", "-", table.info.name.removesuffix(".npz")).strip("-._")
        file = f"{stem or table.info.checksum[:16]}.npz"
        if file.lower() in map(str.lower, found):
            raise OptionError(f"two tables would be published as {quoted(file)}: rename one")
        found[file] = table
    return found


def _write_table(table: Table, file: str, check: Check | None, site: Path) -> Published:
    layout = layout_of(table)
    layout.check_blocks()
    path = shutil.copyfile(table.path, site / "tables" / file)
    copy = Table(path)
    if copy.info.checksum != table.info.checksum:
        raise layout.archive.refusal("was replaced while it was being published")
    blocks = write_blocks(copy, site)
    return Published(table, file, path.stat().st_size, sha256_of(path), blocks, check)


def _write_pages(boards: Sequence[Board], title: str, author: str, site: Path) -> None:
    for source, target in ((_PAGE, site / "board"), (_SITE, site)):
        for path in source.rglob("*.*"):  # not `copytree`, which would copy read-only modes
            (copy := target / path.relative_to(source)).parent.mkdir(exist_ok=True)
            shutil.copyfile(path, copy)
    page = index_page((_SITE / "index.html").read_text("utf-8"), boards, title, author)
    (site / "index.html").write_text(page, "utf-8", errors="replace")
    first = boards[0].tables[0].table.info
    catalogue = {
        "title": title,
        "link": link_to(first, moves=" ".join(first.moves)),
        "tables": [_entry(each) for board in boards for each in board.tables],
    }
    text = json.dumps(catalogue, separators=(",", ":"))
    (site / "board/catalogue.js").write_text(f"export const catalogue = {text};\n")


def _entry(published: Published) -> dict[str, object]:
    info = published.table.info
    return {
        "game": info.game.name,
        **info.game.options,
        **info.size._asdict(),
        "kind": info.kind,
        "strategy": info.strategy,
        "folder": published.blocks,
        "file": published.file,
        "isInstalled": any(each.path == published.table.path for each in Table.installed()),
    }
