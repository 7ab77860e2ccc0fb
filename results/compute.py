"""Builds the tables and finds the scores that this folder lacks, with the smallboard command.

PATTERN is a regular expression that picks among the jobs, such as "solve wong [2-5]x" or "publish".
To compute something again, delete its table, or its line of scores.jsonl.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from smallboard.games import GAMES
from smallboard.games.ganymede import SLIDE_RULES

FOLDER = Path(__file__).parent
SCORES = FOLDER / "scores.jsonl"

SIZES = [(width, height) for width in range(2, 7) for height in range(2, width + 1)]
DROPS = {(4, 4): range(1, 9), (5, 5): range(1, 13)}
# Bigger complete tables need gigabytes.
MOST_CELLS_IN_A_TABLE = {"wong": 18, "ganymede": 25}

TABLES = {
    **{f"wong-{size}": f"wong {size}" for size in ("3x3", "4x4")},
    **{
        f"ganymede-{size}-{slide}": f"ganymede {size} --slide {slide}"
        for size in ("3x3", "4x4", "5x4")
        for slide in SLIDE_RULES
    },
    "wong-5x5-opening": "wong 5x5 --plies 2",
    "ganymede-5x5-opening": "ganymede 5x5 --plies 2",
    **{f"{game}-6x6-opening": f"{game} 6x6 --plies 1" for game in GAMES},
    **{f"{game}-6x6-black": f"{game} 6x6 --plies 2 --strategy black" for game in GAMES},
    "wong-6x6-white": "wong 6x6 --plies 3 --strategy white",
}


def rule_sets() -> Iterator[tuple[str, bool]]:
    """The arguments that name each set of rules, and whether a complete table is in reach."""
    for width, height in SIZES:
        for game, most_cells in MOST_CELLS_IN_A_TABLE.items():
            options = [f"--slide {slide}" for slide in SLIDE_RULES]
            if game == "wong":
                options = [f"--drops {n}" for n in DROPS.get((width, height), [height - 1])]
            for option in options:
                yield f"{game} {width}x{height} {option}", width * height <= most_cells


def smallboard(arguments: str, *paths: Path) -> dict[str, object]:
    print(f"smallboard {arguments}", *paths, file=sys.stderr)
    command = [sys.executable, "-m", "smallboard", *arguments.split(), *map(str, paths), "--json"]
    answer: dict[str, object] = json.loads(subprocess.check_output(command))
    return answer


def by_search(rules: str, limits: str) -> dict[str, object]:
    arguments = f"solve {rules} --no-tables {limits}"
    return {"command": f"smallboard {arguments}", **smallboard(arguments)}


def by_table(rules: str) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.npz")
        info = smallboard(f"table build {rules} --output", path)
        answer = smallboard(f"analyze {rules} --time 0 --table", path)
    return {"command": info["command"], "checksum": info["checksum"], **answer}


@click.command(help=__doc__)
@click.argument("pattern", default="")
@click.option("--time", "seconds", default=600, show_default=True, help="For each search.")
@click.option("--threads", type=int, help="For each search. [default: all cores]")
def main(pattern: str, seconds: int, threads: int | None) -> None:
    limits = f"--threads {threads} --time {seconds}" if threads else f"--time {seconds}"
    for name, arguments in TABLES.items():
        path = FOLDER / "tables" / f"{name}.npz"
        if re.search(pattern, f"publish {arguments}") and not path.exists():
            smallboard(f"table build {arguments} --output", path)

    SCORES.touch()
    done = [json.loads(line)["command"] + " " for line in SCORES.read_text().splitlines()]
    for rules, fits in rule_sets():
        for job in (f"solve {rules}", f"table build {rules}")[: 1 + fits]:
            if re.search(pattern, job) and not any(f" {job} " in command for command in done):
                record = by_search(rules, limits) if job.startswith("solve") else by_table(rules)
                with SCORES.open("a") as file:
                    print(json.dumps(record), file=file)


if __name__ == "__main__":
    main()
