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

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from support.variants import FAULTS, TECHNIQUES, Change

ROOT = Path(__file__).resolve().parents[2]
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
        return self.run("-m", "pytest", "-q", "-n0", "--tb=line", *limit, *arguments.split())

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
