"""Feeds the checker, built with AddressSanitizer and UBSan, altered certificates of the vectors.

Fails if it accepts a false claim, or does anything but accept or refuse.

python benchmarks/checker/alterations.py
"""

import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from support import searching_solver, vector_rows
from support.checker.alterations import KINDS, alterations, verdict
from support.checker.building import SANITIZERS, build

VERDICTS = ("refused", "still true", "FALSE CLAIM", "CRASH")
# A shorter certificate has little to alter, and a longer one only takes longer.
SIZES = range(200, 50_000)


def certificates(path: Path) -> Iterator[bytes]:
    solver = searching_solver()
    for position, _ in vector_rows("positions"):
        solver.solve(position, line=False, certificate=path)
        if path.stat().st_size in SIZES:
            yield path.read_bytes()


@click.command(help=__doc__)
@click.option("--count", default=7_200, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(count: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = build(Path(folder, "sanitized"), *SANITIZERS)
        valid = list(certificates(Path(folder, "proof")))
        tried = alterations(valid, count, random.Random(seed))
        found = Counter((kind, verdict(program, certificate)) for kind, certificate in tried)
    rows = {kind.__name__: [found[kind, each] for each in VERDICTS] for kind in KINDS}
    rows["all"] = totals = [sum(column) for column in zip(*rows.values(), strict=True)]
    click.echo(f"{count:,} alterations of {len(valid)} certificates")
    for name, row in {"": VERDICTS, **rows}.items():
        click.echo(f"{name.replace('_', ' '):28}" + "".join(f"{cell:>13}" for cell in row))
    sys.exit(any(totals[2:]))


if __name__ == "__main__":
    main()
