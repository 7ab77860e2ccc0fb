"""Builds the engine with one change at a time, to see what is caught or what a part is worth.

    python benchmarks/solve/variants.py faults      # the tests and the checker must each catch all
    python benchmarks/solve/variants.py techniques  # nodes and seconds without each technique

PATTERN is a regular expression that picks among the changes by name. The script works in a copy of
the checkout, and needs smallboard[dev] installed.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parents[2]
Change = tuple[str, str, str]
"""A file of the engine, some text in it, and what to put there instead."""

FAULTS: dict[str, Change] = {
    "Wong's lower bound is one too high": (
        "wong/rules.pyx",
        "at_worst = lead +",
        "at_worst = lead + 1 +",
    ),
    "Wong's upper bound is one too low": (
        "wong/rules.pyx",
        "at_best = lead +",
        "at_best = lead - 1 +",
    ),
    "the mirror bound is one too low": ("wong/rules.pyx", "frame.upper = 0", "frame.upper = -1"),
    "a gift has one cell too many": ("wong/rules.pyx", "2 * taken - 1,", "2 * taken - 2,"),
    "a gift may open new moves": ("wong/rules.pyx", "if not opened:", "if True:"),
    "needed cells count as idle": (
        "wong/splits.h",
        "(g, prover, own & ~needed)",
        "(g, prover, own & ~contested)",
    ),
    "regions ignore the opponent's links": (
        "wong/splits.h",
        "opens = opponents & ~held",
        "opens = splat(0)",
    ),
    "a held cell may be lost": ("wong/regions.pyx", "LOST if threats & held else -LOST", "-LOST"),
    "moving second pays no tax": (
        "wong/regions.pyx",
        "total.second[tax] - tax",
        "total.second[tax]",
    ),
    "a region's key forgets what is held": ("wong/regions.pyx", "= region & games.held", "= 0"),
    "the regions' gift is not tried": (
        "wong/territory.pyx",
        "(self, self.gift | more)",
        "(self, self.gift)",
    ),
    "a stored gift is sure of one more": ("wong/gifts.pyx", "else -bound,", "else 1 - bound,"),
    "the gift table forgets who moves": ("wong/gift_table.pyx", "(moves | has_two", "(has_two"),
    "the enemy's room is one too small": (
        "ganymede/guarantee.pyx",
        "-= stays_open and not outposts",
        "-= stays_open",
    ),
    "the last cell counts beside outposts": (
        "ganymede/guarantee.pyx",
        "IF_ABLE and not outposts",
        "IF_ABLE",
    ),
    "a fill slides across the enemy": ("ganymede/guarantee.pyx", "own | theirs) &", "own) &"),
    "an outpost needs no answer": (
        "ganymede/guarantee.pyx",
        "if branch.reached < target or ",
        "if ",
    ),
    "a branch forgets the full room": (
        "ganymede/guarantee.pyx",
        "= outpost and not conceding",
        "= False",
    ),
    "a refuting reply cannot be blocked": (
        "ganymede/replies.pyx",
        "plus_around(&self.guarantee.grid, filled)",
        "filled",
    ),
    "a reply answers the pass that ends the game": (
        "ganymede/rules.pyx",
        "if unhindered and not frame.node.passes:",
        "if unhindered:",
    ),
    "a stored bound is one too high": (
        "search/alphabeta.pyx",
        "lower = bound\n",
        "lower = bound + 1\n",
    ),
    "a child that is looked up wins by one more": (
        "search/alphabeta.pyx",
        "return -bounds.upper",
        "return 1 - bounds.upper",
    ),
    "a child that is looked up loses by one more": (
        "search/alphabeta.pyx",
        "best = max(best, -bounds.lower)",
        "best = max(best, -bounds.lower - 1)",
    ),
    "symmetry turns the two sides apart": (
        "core/symmetry.pyx",
        "turns = self.least_turns\n",
        "turns = (1 << self.turns) - 1\n",
    ),
    "pairs that a disk sees are not listed": (
        "ganymede/rules.pyx",
        "(game, unpaired, only",
        "(game, unpaired & ~ends, only",
    ),
    "a key forgets the passes": ("core/game.pyx", "if node.passes:", "if False:"),
    "a guarantee holds after its owner's pass": (
        "ganymede/rules.pyx",
        "frame.lower, -self.guarantee",
        "-self.grid.cells, -self.guarantee",
    ),
    "a guarantee forgets the full room": (
        "ganymede/guarantee.pyx",
        "room_is_full = other == room_left_by(&self.grid, own)",
        "room_is_full = 0",
    ),
    "a drop before the last has a gift": (
        "wong/rules.pyx",
        "if kept or self.drops_left(&frame.node):\n",
        "if kept or self.drops_left(&frame.node):\n"
        "            frame.lesson[0] = 0 if kept else frame.notes[IN_ALL]\n",
    ),
    "a gift holds the drop that refutes it": (
        "wong/rules.pyx",
        "frame.lesson[1] |= child.lesson[0]",
        "frame.lesson[1] |= child.lesson[0] | cells_of(self, code) * self.drops_left(&frame.node)",
    ),
}
TECHNIQUES: dict[str, Change] = {
    "regions": ("wong/rules.pyx", "if self.wide or self.drops_left", "if True or self.drops_left"),
    "near misses": ("wong/gifts.pyx", "NEAR_MISS_BONUS = 240", "NEAR_MISS_BONUS = 0"),
    "gifts": ("wong/rules.pyx", "frame.lesson[1] |= child.lesson[0]", "pass"),
    "outposts": ("ganymede/guarantee.pyx", "= stays_open and 0 <", "= False and 0 <"),
    "kept replies": ("ganymede/rules.pyx", "if self.reply_list else 0", "if False else 0"),
    "symmetric keys": ("core/game.pyx", "self.symmetry.fold(&mover, &other)", "pass"),
    "the history heuristic": ("ordering/history.pyx", "if work < LEAST_WORK:", "if True:"),
    "looking up replies": ("ordering/picker.pyx", "+= _saving(", "+= 0 and _saving("),
    "the large network": ("ordering/picker.pyx", "if work >= WORK_FOR_THE_LARGE_NETWORK", "if 0"),
    "looking ahead": ("ordering/prospect.pyx", "range(1, DEEPEST)", "range(0)"),
}
# Each judge's arguments to pytest, and what it prints if it objects. The checker gets every test,
# since in some the engine finds its own bounds crossed first, which does not count.
JUDGES = {
    "minimax": ("-x tests/engine/test_shortcuts.py", r"FAILED \S+::(\S+)"),
    "checker": (
        "tests/proof/certificates/test_shortcuts_checked.py",
        r"CertificateError: .*(step .*)",
    ),
}
# For each game, a board that the networks were not trained on, and a costlier one.
BOARDS = (("wong", "7x5"), ("wong", "7x6"), ("ganymede", "6x5"), ("ganymede", "6x6"))


class Copy:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # What is built comes too, so that only a changed module is compiled.
        skipped = shutil.ignore_patterns(".*", "*.partial", "node_modules")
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

    def pytest(self, arguments: str) -> subprocess.CompletedProcess[str]:
        # A fault can make the engine loop, where only the thread method can stop it.
        limit = ("--timeout=100", "--timeout-method=thread")
        return self.run("-m", "pytest", "-qn0", "--tb=line", *limit, *arguments.split())

    def build(self) -> None:
        if (build := self.run("setup.py", "build_ext", "--inplace")).returncode:
            raise click.ClickException(build.stdout + build.stderr)

    def with_each(self, changes: dict[str, Change], pattern: str) -> Iterator[str]:
        for name, (file, old, new) in changes.items():
            if not re.search(pattern, name):
                continue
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
        for game, size in BOARDS:
            command = ("solve", game, size, "--no-tables", "--threads", "1", "--json")
            solve = self.run("-m", "smallboard", *command, "--time", "200", **environment)
            answer = json.loads(solve.stdout)
            if answer["timed_out"]:
                click.echo(f"{game} {size} did not finish: its next figures are too low")
            cost.update({f"{game} {size} {unit}": answer[unit] for unit in ("nodes", "seconds")})
        return cost


def check_faults(copy: Copy, pattern: str) -> None:
    for tests, _ in JUDGES.values():
        copy.pytest(tests).check_returncode()
    missed = False
    for name in copy.with_each(FAULTS, pattern):
        click.echo(name)
        for judge, (tests, sign) in JUDGES.items():
            found = re.search(sign, copy.pytest(tests).stdout)
            click.echo(f"  {judge}: {found[1] if found else 'NOT CAUGHT'}")
            missed |= not found
    sys.exit(missed)


def weigh_techniques(copy: Copy, pattern: str) -> None:
    whole = copy.cost()
    click.echo(f"everything: {dict(whole)}")

    def compare(name: str, cost: Counter[str]) -> None:
        ratios = ", ".join(f"{key} x{cost[key] / whole[key]:.2f}" for key in whole)
        click.echo(f"without {name}: {ratios}")

    compare("vector kernels", copy.cost(SMALLBOARD_CPU="portable"))
    for name in copy.with_each(TECHNIQUES, pattern):
        compare(name, copy.cost())


@click.command(help=__doc__)
@click.argument("what", type=click.Choice(["faults", "techniques"]))
@click.argument("pattern", default="")
def main(what: str, pattern: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        job = check_faults if what == "faults" else weigh_techniques
        job(Copy(Path(folder) / "copy"), pattern)


if __name__ == "__main__":
    main()
