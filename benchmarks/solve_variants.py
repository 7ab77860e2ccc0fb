"""Builds the engine with one change at a time, to see what the tests catch or what a part is worth.

    python benchmarks/solve_variants.py faults      # each must fail the tests against minimax
    python benchmarks/solve_variants.py techniques  # nodes and seconds without each technique

It works in a copy of the checkout, and needs smallboard[dev] installed.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parent.parent
Change = tuple[str, str, str]
"""A file of the engine, some text in it, and what to put there instead."""

FAULTS: dict[str, Change] = {
    "Wong's lower bound is one too high": (
        "wong.pyx",
        "at_worst = lead +",
        "at_worst = lead + 1 +",
    ),
    "Wong's upper bound is one too low": ("wong.pyx", "at_best = lead +", "at_best = lead - 1 +"),
    "the mirror bound is one too low": ("wong.pyx", "frame.upper = 0", "frame.upper = -1"),
    "a gift has one cell too many": ("wong.pyx", "2 * taken - 1)", "2 * taken - 2)"),
    "a gift may open new moves": ("wong.pyx", "if not opened:", "if True:"),
    "needed cells count as idle": ("wong.pyx", "while needed != before:", "while False:"),
    "a key forgets the other's stones": ("wong.pyx", "in_play | other & sq", "in_play | 0 & sq"),
    "the enemy's room is one too small": (
        "guarantee.pyx",
        "1 < most == count(their_room)",
        "1 < most",
    ),
    "a fill slides across the enemy": ("guarantee.pyx", "own | their_room) &", "own) &"),
    "a refuting reply cannot be blocked": ("ganymede.pyx", "(after & closing != 0)", "(0)"),
    "a stored bound is one too high": ("search.pyx", "lower = bound\n", "lower = bound + 1\n"),
}
TECHNIQUES: dict[str, Change] = {
    "gifts": ("wong.pyx", "gift = child.lesson[1] |", "gift ="),
    "idle cells": ("wong.pyx", "needed = shared,", "needed = reach,"),
    "fills": ("guarantee.pyx", "MOST_FILL_STEPS = 40", "MOST_FILL_STEPS = 0"),
    "refuting siblings with one reply": ("ganymede.pyx", "elif child.lesson[1]:", "elif False:"),
    "symmetric keys": ("game.pyx", "self.symmetry.fold(&mover, &other)", "pass"),
    "looking children up": ("search.pyx", "= self.drop_known_moves(frame, target)", "= -BEYOND"),
    "the history heuristic": ("ordering.pyx", "HISTORY_BONUS = 250", "HISTORY_BONUS = 0"),
    "the ease networks": ("game.pyx", "&networks.ease, &self.batch, target - self.batch.lead",
                          "&networks.margin, &self.batch, 0"),
}  # fmt: skip
HELD_OUT = (("wong", "7x5"), ("ganymede", "6x5"))


class Copy:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        skipped = shutil.ignore_patterns(".*", "build", "*.so", "*.partial", "node_modules")
        shutil.copytree(ROOT, folder, ignore=skipped)
        self.build()

    def run(self, *arguments: str, **environment: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [sys.executable, *arguments],
            cwd=self.folder,
            env={**os.environ, "PYTHONPATH": "solver", **environment},
            capture_output=True,
            text=True,
        )

    def build(self) -> None:
        if (build := self.run("setup.py", "build_ext", "--inplace")).returncode:
            raise click.ClickException(build.stdout + build.stderr)

    def with_each(self, changes: dict[str, Change]) -> Iterator[str]:
        for name, (file, old, new) in changes.items():
            path = self.folder / "solver/smallboard/engine" / file
            original = path.read_text()
            if original.count(old) != 1:
                raise click.ClickException(f"{old!r} is not in {file} exactly once")
            path.write_text(original.replace(old, new))
            self.build()
            yield name
            path.write_text(original)

    def cost(self, **environment: str) -> Counter[str]:
        cost: Counter[str] = Counter()
        for game, size in HELD_OUT:
            command = ("solve", game, size, "--no-tables", "--threads", "1", "--json")
            solve = self.run("-m", "smallboard", *command, "--time", "40", **environment)
            answer = json.loads(solve.stdout)
            if answer["timed_out"]:
                click.echo(f"{game} {size} did not finish: its next figures are too low")
            cost.update({f"{game} {size} {unit}": answer[unit] for unit in ("nodes", "seconds")})
        return cost


def check_faults(copy: Copy) -> None:
    tests = ("-m", "pytest", "-xq", "tests/engine/test_shortcuts.py")
    copy.run(*tests).check_returncode()
    missed = []
    for name in copy.with_each(FAULTS):
        failures = [line for line in copy.run(*tests).stdout.splitlines() if "FAILED" in line]
        click.echo(f"{name}: {failures[0].split()[1] if failures else 'NOT CAUGHT'}")
        missed += [] if failures else [name]
    sys.exit(bool(missed))


def weigh_techniques(copy: Copy) -> None:
    whole = copy.cost()
    click.echo(f"everything: {dict(whole)}")

    def compare(name: str, cost: Counter[str]) -> None:
        ratios = ", ".join(f"{key} x{cost[key] / whole[key]:.2f}" for key in whole)
        click.echo(f"without {name}: {ratios}")

    compare("vector kernels", copy.cost(SMALLBOARD_CPU="portable"))
    for name in copy.with_each(TECHNIQUES):
        compare(name, copy.cost())
    copy.build()
    for game, _ in HELD_OUT:
        copy.run("solver/fitting/fit.py", game, "small", "--rounds", "0").check_returncode()
    compare("any fitting", copy.cost())


@click.command(help=__doc__)
@click.argument("what", type=click.Choice(["faults", "techniques"]))
def main(what: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (check_faults if what == "faults" else weigh_techniques)(Copy(Path(folder) / "copy"))


if __name__ == "__main__":
    main()
