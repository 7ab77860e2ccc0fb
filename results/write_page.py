"""Writes README.md, the heat maps and SHA256SUMS from the data in this folder."""

import hashlib
import sys
import textwrap
from collections.abc import Iterable, Sequence
from functools import reduce
from string import Template

import click
from compute import DROPS, ESTIMATES, SCORES, SIZES
from frontier import OPEN_HEADS, PROVEN_HEADS, open_rows, proven_rows
from heat_map import heat_map
from lessons import lessons
from scores import FOLDER, figure, first_move_scores, records, solver

from smallboard import Ganymede, Position, Size, Wong
from smallboard.cli.board import draw_board
from smallboard.cli.text import rules_text, signed
from smallboard.games.ganymede import SLIDE_RULES
from smallboard.games.grid import cells

GAMES = (Wong(), Ganymede())
SQUARES = [Size(width, height) for width, height in SIZES if width == height]


def files() -> dict[str, str]:
    """The text of each file that follows from the data, by its path in this folder."""
    maps = {}
    for start in (game.position(str(size)) for game in GAMES for size in SQUARES):
        scores = first_move_scores(start)
        by_cell = {cell: scores[str(cell)] for cell in cells(start.size)}
        maps[_map_path(start)] = heat_map(rules_text(start.game, start.size), start.size, by_cell)
    page = Template((FOLDER / "page.md.in").read_text()).substitute(
        scores=_scores(),
        drops=_drops(),
        proven=_grid(PROVEN_HEADS, proven_rows()),
        open=_grid(OPEN_HEADS, open_rows()),
        first_moves=_first_moves(),
        games="\n\n".join(_perfect_game(game.position("6x6")) for game in GAMES),
        lessons="\n".join(_wrapped(f"- {lesson}", "  ") for lesson in lessons()),
        tables=_tables(),
    )
    data = [SCORES, ESTIMATES, *(table.path for table in solver().tables)]
    sums = "".join(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(FOLDER)}\n"
        for path in data
    )
    return {"README.md": page, "SHA256SUMS": sums, **maps}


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
        images = [f"![{rules_text(s.game, s.size)}]({_map_path(s)})" for s in starts]
        marks = [f"{s.size}: S" + ", T" * ("table" in records()[s]) for s in starts]
        rows.append(f"**{game.title}** ({'; '.join(marks)})\n\n" + "\n".join(images))
    return "\n\n".join(rows)


def _perfect_game(start: Position) -> str:
    answer = solver().solve(start, time_limit=0)
    end = reduce(Position.play, answer.line, start)
    if end.final_score != figure(start).lower:
        raise ValueError(f"the tables have no perfect game of {start!r}")
    heading = f"**{rules_text(start.game, start.size)}**, ending {signed(figure(start).lower)}:"
    moves = _wrapped(" ".join(map(str, answer.line)))
    return f"{heading}\n\n```\n{moves}\n\n{click.unstyle(draw_board(end))}\n```"


def _tables() -> str:
    rows = (
        [
            f"[{info.name}](tables/{info.name})",
            f"`{info.command.removeprefix('smallboard table build ')}`",
            f"{info.positions:,}",
            f"`{info.checksum[:12]}`",
        ]
        for info in (table.info for table in solver().tables)
    )
    return _grid(["file", "arguments", "positions, after symmetry", "checksum begins"], rows)


def _shown(start: Position) -> str:
    found = figure(start)
    value = " to ".join(map(signed, sorted({found.lower, found.upper})))
    return f"**{value}** <sub>{' '.join(found.marks)}</sub>"


def _map_path(start: Position) -> str:
    return f"first-moves/{start.game.name}-{start.size}.svg"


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
