"""Writes README.md, the pictures and SHA256SUMS from the data in this folder."""

import hashlib
import sys
import textwrap
from collections.abc import Iterable, Sequence
from functools import reduce
from string import Template

import click
import frontier
import wong_7x7
from census import HEADS, census_rows
from checked import MARK, is_checked
from compute import CHECKED, COUNTS, DROPS, ESTIMATES, SCORES, SIZES, SLIDE_RULES, STOPPED
from lessons import lessons
from score_map import MAP_HEADS, costs, map_rows
from scores import FOLDER, figure, first_moves, records, solver
from wording import board_name, score_range, signed

from smallboard import Ganymede, Move, Position, Size, Wong

GAMES = (Wong(), Ganymede())
SQUARES = [Size(width, height) for width, height in SIZES if width == height]


def files() -> dict[str, str]:
    """The text of each file that follows from the data, by its path in this folder."""
    starts = [game.position(str(size)) for game in GAMES for size in SQUARES]
    games = {start: _perfect_game(start) for start in (game.position("6x6") for game in GAMES)}
    pictures = {_picture_path("first-moves", s): first_moves(s)._repr_svg_() for s in starts}
    pictures[_picture_path("first-moves", wong_7x7.START)] = wong_7x7.analysis()._repr_svg_()
    for start, line in games.items():
        end = solver().solve(reduce(Position.play, line, start))
        pictures[_picture_path("perfect-games", start)] = end._repr_svg_()
    page = Template((FOLDER / "page.md.in").read_text()).substitute(
        **{f"{game.name}_map": _grid(MAP_HEADS, map_rows(game)) for game in GAMES},
        **{f"{game.name}_costs": costs(game) for game in GAMES},
        scores=_scores(),
        drops=_drops(),
        proven=_grid(frontier.PROVEN_HEADS, frontier.proven_rows()),
        open=_grid(frontier.OPEN_HEADS, frontier.open_rows()),
        first_moves=_first_moves(),
        wong_7x7=_image("first-moves", wong_7x7.START),
        wong_7x7_costs=wong_7x7.costs(),
        games="\n\n".join(_game_text(start, line) for start, line in games.items()),
        lessons="\n".join(_wrapped(f"- {lesson}", "  ") for lesson in lessons()),
        census=_grid(HEADS, census_rows()),
        tables=_tables(),
    )
    data = [SCORES, CHECKED, ESTIMATES, COUNTS, STOPPED, *(table.path for table in solver().tables)]
    sums = "".join(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(FOLDER)}\n"
        for path in data
    )
    return {"README.md": page, "SHA256SUMS": sums, **pictures}


def _scores() -> str:
    games = [Wong(), *(Ganymede(slide=slide) for slide in SLIDE_RULES)]
    heads = ["board", Wong.title, *(f"Ganymede, `{slide}`" for slide in SLIDE_RULES)]
    sizes = [str(Size(*size)) for size in SIZES]
    return _grid(heads, ([size, *(_shown(g.position(size)) for g in games)] for size in sizes))


def _drops() -> str:
    def shown(size: tuple[int, int], drops: int) -> str:
        if drops not in DROPS[size]:
            return ""
        return _shown(Wong(drops=drops).position(str(Size(*size))))

    counts = max(DROPS.values(), key=len)
    rows = ([str(drops), *(shown(size, drops) for size in DROPS)] for drops in counts)
    return _grid(["`drops`", *(str(Size(*size)) for size in DROPS)], rows)


def _first_moves() -> str:
    rows = []
    for game in GAMES:
        starts = [game.position(str(size)) for size in SQUARES]
        images = [_image("first-moves", start) for start in starts]
        marks = [f"{start.size}: {_first_move_marks(start)}" for start in starts]
        rows.append(f"**{game.title}** ({'; '.join(marks)})\n\n" + "\n".join(images))
    return "\n\n".join(rows)


def _first_move_marks(start: Position) -> str:
    has_checked_book = any(
        table.lookup(start) and table.info.kind == "book" and table.info.plies and is_checked(table)
        for table in solver().tables
    )
    return f"{MARK}, " * has_checked_book + "S" + ", T" * ("table" in records()[start])


def _perfect_game(start: Position) -> list[Move]:
    line = solver().solve(start, time_limit=0).line
    if reduce(Position.play, line, start).final_score != figure(start).lower:
        raise ValueError(f"the tables have no perfect game of {start!r}")
    return line


def _game_text(start: Position, line: list[Move]) -> str:
    heading = f"**{board_name(start)}**, ending {signed(figure(start).lower)}:"
    moves = _wrapped(" ".join(map(str, line)))
    return f"{heading}\n\n```\n{moves}\n```\n\n{_image('perfect-games', start)}"


def _tables() -> str:
    rows = (
        [
            f"[{info.name}](tables/{info.name})",
            info.kind,
            f"`{info.command.removeprefix('smallboard table build ')}`",
            f"{info.positions:,}",
            f"`{info.checksum[:12]}`",
        ]
        for info in (table.info for table in solver().tables)
        if not info.name.endswith("-start.npz")
    )
    return _grid(
        ["file", "kind", "arguments", "positions, after symmetry", "checksum begins"], rows
    )


def _shown(start: Position) -> str:
    found = figure(start)
    return f"**{score_range(found.lower, found.upper)}** <sub>{' '.join(found.marks)}</sub>"


def _image(folder: str, start: Position) -> str:
    return f"![{board_name(start)}]({_picture_path(folder, start)})"


def _picture_path(folder: str, start: Position) -> str:
    return f"{folder}/{start.game.name}-{start.size}.svg"


def _grid(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows))


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 100, subsequent_indent=indent, break_on_hyphens=False)


@click.command(help=__doc__)
@click.option("--check", is_flag=True, help="Write nothing, and fail if a file would change.")
def main(check: bool) -> None:
    for name, text in files().items():
        path = FOLDER / name
        if not check:
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
        elif not path.exists() or path.read_text() != text:
            sys.exit(f"{path} disagrees with the data: run {sys.argv[0]}")


if __name__ == "__main__":
    main()
