"""The site's front page. It is built as a tree of elements, so that all text stays text."""

import html
from collections.abc import Iterator, Sequence
from itertools import groupby
from string import Template
from xml.etree.ElementTree import Element, tostring

from smallboard import Bounds, Size, TableInfo, __version__
from smallboard.tables.table import layout_of
from smallboard_service.web.publishing.published import (
    Board,
    Published,
    holds_only_its_start,
    link_to,
)


def index_page(template: str, boards: Sequence[Board], title: str, author: str | None) -> str:
    sections = (
        _element("section", _element("h2", heading), *map(_board, group))
        for heading, group in groupby(boards, _heading)
    )
    return Template(template).substitute(
        title=html.escape(title),
        author=_html(_element("p", f"By {author}", class_="author")) if author else "",
        boards="\n".join(map(_html, sections)),
        version=__version__,
    )


def _heading(board: Board) -> str:
    title = board.start.game.title
    return f"{title}: boards with only their start" if board.has_only_its_start else title


def _board(board: Board) -> Element:
    game, size = board.start.game, board.start.size
    options = "".join(f", {name} {value}" for name, value in game.options.items())
    link = "board/" + link_to(board.tables[0].table.info, solver="neither")
    heading = _element(
        "div",
        _element("h3", f"{game.title} {size.width}\N{MULTIPLICATION SIGN}{size.height}{options}"),
        _element("p", _verdict(board.bounds, size)),
        _element("a", "Open the board", href=link),
        class_="heading",
    )
    return _element("article", heading, *map(_table, board.tables), class_="card")


def _table(published: Published) -> Element:
    table, info = published.table, published.table.info
    origin = f"after {' '.join(info.moves)} " if info.moves else ""
    score = _range(table.lookup(layout_of(table).archive.start), info.size)
    if published.check:
        check = _element("span", "checked", class_="check passed")
    else:
        check = _element("span", "no check on record", class_="check")
    claim = f": {origin}the score is {score}. "
    summary = _element("summary", _element("b", _kind(info)), claim, check)
    facts = (
        part
        for name, fact in _facts(published)
        for part in (_element("dt", name), _element("dd", fact))
    )
    size = _bytes_text(published.file_bytes)
    links = [_element("a", f"Download, {size}", href=f"tables/{published.file}", download="")]
    if info.strategy or info.plies is None:
        play = link_to(info, moves=" ".join(info.moves), solver=info.strategy or "white")
        links.insert(0, _element("a", "Play against it", href=f"board/{play}"))
    details = _element("details", summary, _element("dl", *facts))
    return _element("div", details, _element("p", *links, class_="links"), class_="table")


def _facts(published: Published) -> Iterator[tuple[str, str | Element]]:
    info, check = published.table.info, published.check
    yield "Name", info.name
    yield "Holds", f"{_extent(info)}."
    yield "Positions", f"{info.positions:,}, after symmetry"
    yield "Rests on", _basis(published)
    if check:
        yield "The checker said", _element("code", check.said)
        yield "Checker's source", _element("code", check.source)
    yield "Checksum", _element("code", info.checksum)
    yield "File's SHA-256", _element("code", published.file_sha256)
    yield "Made by", info.made_by
    yield "Command", _element("code", info.command)


def _kind(info: TableInfo) -> str:
    if info.strategy:
        return f"Strategy for {info.strategy.title()}"
    return "Complete table" if info.plies is None else "Book"


def _extent(info: TableInfo) -> str:
    if info.plies is None:
        return "Every position"
    if holds_only_its_start(info):
        return "Its start, and the position after its move"
    beyond = ", and the costliest to search beyond" if info.costliest else ""
    return f"The positions within {info.plies} move{'s' * (info.plies != 1)} of its start{beyond}"


def _basis(published: Published) -> str:
    check, info = published.check, published.table.info
    is_complete = info.plies is None
    if check is None:
        method = "retrograde analysis" if is_complete else "search"
        others = ", and the tables that its command names" * (" --table " in info.command)
        return f"The {method} that built it{others}. Publishing tested only its checksums."
    if is_complete:
        basis = (
            "The rules: every entry agrees with its children, and the checker accepted the start."
        )
    else:
        basis = "Proofs that the checker accepted, of every entry."
    resumed = " That run was resumed, so it also rests on the checker's record of an earlier one."
    return basis + resumed * check.is_resumed


def _verdict(bounds: Bounds | None, size: Size) -> str:
    if bounds is None or bounds.lower <= 0 <= bounds.upper:
        return "A draw" if bounds == (0, 0) else f"The score is {_range(bounds, size)}"
    winner, margin = ("Black", bounds.lower) if bounds.lower > 0 else ("White", -bounds.upper)
    return f"{winner} wins by {'at least ' * (bounds.score is None)}{margin}"


def _range(bounds: Bounds | None, size: Size) -> str:
    """A bound that any board of the size has is left out."""
    if bounds is None or bounds == (-size.area, size.area):
        return "not known"
    lower, upper = (f"{n:+}".replace("-", "\N{MINUS SIGN}") if n else "0" for n in bounds)
    if bounds.score is not None:
        return lower
    if bounds.upper == size.area:
        return f"at least {lower}"
    return f"at most {upper}" if bounds.lower == -size.area else f"from {lower} to {upper}"


def _bytes_text(count: int) -> str:
    return f"{count / 1e6:.1f} MB" if count >= 1e6 else f"{max(count / 1e3, 1):.0f} KB"


def _element(tag: str, *children: str | Element, **attributes: str) -> Element:
    element = Element(tag, {name.rstrip("_"): value for name, value in attributes.items()})
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif len(element):
            element[-1].tail = child
        else:
            element.text = child
    return element


def _html(element: Element) -> str:
    return tostring(element, "unicode", method="html")
