"""Builds the tables and finds the scores that this folder lacks, with the smallboard command.

PATTERN is a regular expression that picks among the jobs, such as "solve wong [2-5]x", "publish",
"count" or "check". To compute something again, delete its table, or its line of a .jsonl file.
"""

import json
import os
import re
import signal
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
STOPPED = FOLDER / "stopped.jsonl"
TABLES = FOLDER / "tables"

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

# By board and table: the score to test for, and how many costly positions to keep beyond 4 plies.
# On an even board White need only mirror, which no search is slow to find.
STRATEGIES = {
    "ganymede 6x6": {"black": (2, 20_000), "white": (3, 40_000)},
    "wong 7x5": {"black": (1, 5_000), "white": (2, 5_000)},
    "wong 8x5": {"black": (0, 5_000), "white": (1, 0)},
    "wong 7x6": {"black": (0, 20_000), "white": (1, 0)},
    "wong 7x7": {"black": (1, 400_000), "white": (2, 400_000)},
    "ganymede 7x5": {"black": (2, 20_000), "white": (3, 20_000)},
    "ganymede 7x6": {"black": (2, 500_000), "white": (3, 900_000)},
    "ganymede 7x7": {"black": (1, 300_000), "two": (2, 300_000), "white": (3, 1_200_000)},
}
# The other larger boards whose score costs under half a core-hour, the cheapest first.
_NARROW = [f"{width}x{height}" for height in (2, 3, 4) for width in (7, 8, 9)]
SCORED = [
    *(f"{game} {size}" for size in _NARROW for game in GAMES),
    "wong 9x5",
    "wong 8x6",
    "ganymede 8x5",
]
# Those of the strategies' boards on which a perfect game is slow to find.
LINES = ["ganymede 7x6", "wong 7x7", "ganymede 7x7"]
# On Wong 7x7, with the score to test for: 0 where White wins, and 1 where Black does.
FIRST_MOVES = {"d4": 0, "a1": 0, "b1": 0, "d1": 0, "c1": 0, "d3": 0, "b2": 1, "c3": 0, "c2": 1}
BOOKS = {
    **{f"{game} 2x2": "--plies 1" for game in GAMES},
    **{f"{game} 5x5": "--plies 2 --costliest 1000" for game in GAMES},
    "wong 6x6": "--plies 3 --costliest 400",
    "ganymede 6x6": "--plies 2 --costliest 31800",
}
OPEN_QUESTIONS = [
    "wong 9x6 --score 0",
    "wong 8x7 --score 0",
    "ganymede 9x5 --score 2",
    "ganymede 8x6 --score 2",
    "ganymede 8x8 --outcome-only --score 2",
    "ganymede 8x8 --score 2",
    "wong 9x9 --outcome-only --score 1",
]

COMPLETE = {
    **{f"wong-{size}": f"wong {size} --drops {int(size[0]) - 1}" for size in ("3x3", "4x4")},
    **{
        f"ganymede-{size}-{slide}": f"ganymede {size} --slide {slide}"
        for size in ("3x3", "4x4", "5x4")
        for slide in SLIDE_RULES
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


def tables() -> Iterator[tuple[str, str]]:
    """The name of each installed table, which begins with its game and size, and its arguments."""
    yield from COMPLETE.items()
    for rules, _ in rule_sets():
        game, size, _, option = rules.split()
        is_default = option in ("required", str(int(size[-1]) - 1))
        if is_default and (depth := BOOKS.get(f"{game} {size}")):
            yield f"{game}-{size}-opening", f"{rules} {depth} --check"
        elif rules not in COMPLETE.values():
            yield f"{game}-{size}-{option}-start", f"{rules} --plies 0 --check"
    for board in SCORED:
        yield f"{board.replace(' ', '-')}-start", f"{board} --plies 0 --check"
    for board, tests in STRATEGIES.items():
        name = board.replace(" ", "-")
        for label, (score, costliest) in tests.items():
            depth = "--plies 4" + f" --costliest {costliest}" * bool(costliest)
            yield f"{name}-{label}", f"{board} {depth} --at-least {score} --check"
        if board in LINES:
            sources = " ".join(f"--table {name}-{label}.npz" for label in tests)
            yield f"{name}-line", f"{board} --plies 0 {sources}"
    for move, score in FIRST_MOVES.items():
        depth = "--plies 3 --costliest 60000"
        yield f"wong-7x7-{move}", f"wong 7x7 --moves {move} {depth} --at-least {score} --check"


def smallboard(arguments: str, *paths: Path) -> dict[str, object]:
    """Runs in the folder of tables, so that they can be named."""
    words = [*arguments.split(), *map(str, paths), "--json"]
    print("smallboard", *words, file=sys.stderr)
    command = [sys.executable, "-m", "smallboard", *words]
    # Ctrl-C ends the command, which first saves its work.
    on_interrupt = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        output = subprocess.check_output(command, cwd=TABLES)
    finally:
        signal.signal(signal.SIGINT, on_interrupt)
    answer: dict[str, object] = json.loads(output)
    return answer


def recorded(arguments: str) -> dict[str, object]:
    """With the CPU time of the solver and its checker."""
    before = core_seconds()
    answer = smallboard(arguments).items()
    seconds = round(core_seconds() - before, 1)
    kept = {name: value for name, value in answer if name not in ("command", "path")}
    return {"command": f"smallboard {arguments}", **kept, "core_seconds": seconds}


def core_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def build(name: str, arguments: str) -> None:
    """The cost of a run that is stopped is noted, as the next goes on from its work."""
    before = core_seconds()
    try:
        record = recorded(f"table build {arguments} --output {name}.npz")
    except subprocess.CalledProcessError as error:
        append(STOPPED, {"name": f"{name}.npz", "core_seconds": round(core_seconds() - before, 1)})
        sys.exit(error.returncode)
    if record.get("certified"):
        append(CHECKED, record)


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
@click.option("--memory", help="For each table. [default: as smallboard's]")
def main(pattern: str, seconds: int, threads: int | None, memory: str | None) -> None:
    cores = f" --threads {threads}" * bool(threads)
    limits, machine = (
        f"{cores} --time {seconds}".strip(),
        cores + f" --memory {memory}" * bool(memory),
    )
    for name, arguments in tables():
        if re.search(pattern, f"publish {arguments}") and not (TABLES / f"{name}.npz").exists():
            build(name, arguments + machine)

    def is_wanted(job: str, file: Path, prefix: str = "") -> bool:
        file.touch()
        done = (json.loads(line)["command"] + " " for line in file.read_text().splitlines())
        return bool(re.search(pattern, prefix + job)) and not any(f" {job} " in c for c in done)

    for rules, fits in rule_sets():
        if is_wanted(f"solve {rules}", SCORES):
            append(SCORES, recorded(f"solve {rules} --no-tables {limits}"))
        if fits and is_wanted(f"table build {rules}", SCORES):
            append(SCORES, by_table(rules))
    for rules in COMPLETE.values():
        if is_wanted(job := f"table build {rules} --plies 0 --check", CHECKED, "check "):
            append(CHECKED, recorded(f"{job}{machine} --output start.npz"))
            (TABLES / "start.npz").unlink()  # the complete table holds more
    for rules in COUNTED:
        if is_wanted(f"table build {rules}", COUNTS, "count "):
            append(COUNTS, counted(rules))
    for question in OPEN_QUESTIONS:
        if is_wanted(f"estimate {question}", ESTIMATES):
            append(ESTIMATES, recorded(f"estimate {question} --samples 8 {limits}"))


if __name__ == "__main__":
    main()
