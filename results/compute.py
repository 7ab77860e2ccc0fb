"""Builds the tables and finds the scores that this folder lacks, with the smallboard command.

PATTERN is a regular expression that picks among the jobs, such as "solve wong [2-5]x", "publish",
"count" or "check". To compute something again, delete its table, or its line of a .jsonl file.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

FOLDER = Path(__file__).parent
SCORES = FOLDER / "scores.jsonl"
ESTIMATES = FOLDER / "estimates.jsonl"
CHECKED = FOLDER / "checked.jsonl"
COUNTS = FOLDER / "counts.jsonl"

GAMES = ("wong", "ganymede")
SLIDE_RULES = ("required", "if-able", "optional")
SIZES = [(width, height) for width in range(2, 7) for height in range(2, width + 1)]
DROPS = {(4, 4): range(1, 9), (5, 5): range(1, 13)}
# Bigger complete tables need gigabytes.
MOST_CELLS_IN_A_TABLE = {"wong": 18, "ganymede": 25}
COUNTED = [
    *(f"wong {size}" for size in ("3x3", "4x4")),
    *(
        f"ganymede {size} --slide {slide}"
        for size in ("3x3", "4x4", "5x4")
        for slide in SLIDE_RULES
    ),
    "ganymede 5x5 --slide required",
]

# The scores to test for, by the side that each test is expected to favour.
PROOFS = {
    "wong 7x5": {"black": 1, "white": 2},
    "wong 8x5": {"black": 0, "white": 1},
    "wong 7x6": {"black": 0, "white": 1},
    "wong 7x7": {"black": 1, "white": 2},
    "ganymede 7x5": {"black": 2, "white": 3},
    "ganymede 7x6": {"black": 2, "white": 3},
    "ganymede 7x7": {"black": 1},
}
# Those of them on which a perfect game is slow to find.
LINES = ["ganymede 7x6", "wong 7x7"]
# On Wong 7x7. The checker is asked for the outcome of each.
LOSING_FIRST_MOVES = {"the centre": "d4", "a corner": "a1"}
# For the checker, besides the sets of rules: the larger boards, and the tables of first moves.
CHECKS = [
    *(f"solve wong {size}" for size in ("7x5 --drops 4", "8x5 --drops 4", "7x6 --drops 5")),
    *(
        f"solve wong 7x7 --moves {move} --komi 0.5 --outcome-only"
        for move in LOSING_FIRST_MOVES.values()
    ),
    "solve ganymede 7x5 --slide required",
    *(f"table verify {board}-opening.npz" for board in ("wong-5x5", "wong-6x6", "ganymede-6x6")),
]
OPEN_QUESTIONS = [
    "ganymede 7x7 --score 2",
    "ganymede 8x8 --outcome-only --score 2",
    "ganymede 8x8 --score 2",
    "wong 9x9 --outcome-only --score 1",
]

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
    "wong-6x6-black": "wong 6x6 --plies 2 --strategy black",
    "wong-6x6-white": "wong 6x6 --plies 3 --strategy white",
    "ganymede-6x6-black": "ganymede 6x6 --plies 4 --strategy black",
    "ganymede-6x6-white": "ganymede 6x6 --plies 5 --strategy white",
    **{
        f"{board.replace(' ', '-')}-{side}": f"{board} --plies 4 --at-least {score} --check"
        for board, tests in PROOFS.items()
        for side, score in tests.items()
    },
    **{
        f"{name}-line": f"{board} --plies 0 --table {name}-black.npz --table {name}-white.npz"
        for board in LINES
        for name in [board.replace(" ", "-")]
    },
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
    """Runs in the folder of tables, so that they can be named."""
    words = [*arguments.split(), *map(str, paths), "--json"]
    print("smallboard", *words, file=sys.stderr)
    command = [sys.executable, "-m", "smallboard", *words]
    answer: dict[str, object] = json.loads(subprocess.check_output(command, cwd=FOLDER / "tables"))
    return answer


def recorded(arguments: str) -> dict[str, object]:
    """With the CPU time of the solver and its checker."""
    before = os.times()
    answer = smallboard(arguments).items()
    after = os.times()
    seconds = after.children_user + after.children_system
    seconds -= before.children_user + before.children_system
    kept = {name: value for name, value in answer if name not in ("command", "path")}
    return {"command": f"smallboard {arguments}", **kept, "core_seconds": round(seconds, 1)}


def append(path: Path, record: dict[str, object]) -> None:
    with path.open("a") as file:
        print(json.dumps(record), file=file)


def by_table(rules: str) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.npz")
        info = smallboard(f"table build {rules} --output", path)
        answer = smallboard(f"analyze {rules} --time 0 --table", path)
    return {"command": info["command"], "checksum": info["checksum"], **answer}


def counted(rules: str) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.npz")
        smallboard(f"table build {rules} --output", path)
        counts = smallboard("table stats", path)
    return {name: value for name, value in counts.items() if name not in ("name", "path")}


@click.command(help=__doc__)
@click.argument("pattern", default="")
@click.option("--time", "seconds", default=600, show_default=True, help="For each search.")
@click.option("--threads", type=int, help="For each search. [default: all cores]")
def main(pattern: str, seconds: int, threads: int | None) -> None:
    limits = f"--threads {threads} --time {seconds}" if threads else f"--time {seconds}"
    for name, arguments in TABLES.items():
        path = FOLDER / "tables" / f"{name}.npz"
        if re.search(pattern, f"publish {arguments}") and not path.exists():
            record = recorded(f"table build {arguments} --output {path.name}")
            if record.get("certified"):
                append(CHECKED, record)

    def is_wanted(job: str, file: Path, prefix: str = "") -> bool:
        file.touch()
        done = (json.loads(line)["command"] + " " for line in file.read_text().splitlines())
        return bool(re.search(pattern, prefix + job)) and not any(f" {job} " in c for c in done)

    for rules, fits in rule_sets():
        if is_wanted(f"solve {rules}", SCORES):
            append(SCORES, recorded(f"solve {rules} --no-tables {limits}"))
        if fits and is_wanted(f"table build {rules}", SCORES):
            append(SCORES, by_table(rules))
    for job in (*(f"solve {rules}" for rules, _ in rule_sets()), *CHECKS):
        if is_wanted(job, CHECKED, "check "):
            append(CHECKED, recorded(f"{job} --check" + f" --threads {threads}" * bool(threads)))
    for rules in COUNTED:
        if is_wanted(f"table build {rules}", COUNTS, "count "):
            append(COUNTS, counted(rules))
    for question in OPEN_QUESTIONS:
        if is_wanted(f"estimate {question}", ESTIMATES):
            append(ESTIMATES, recorded(f"estimate {question} --samples 16 {limits}"))


if __name__ == "__main__":
    main()
