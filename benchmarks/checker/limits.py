"""The checker's CPU time on certificates made to cost it the most.

python benchmarks/checker/limits.py
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from smallboard import Ganymede, Wong
from smallboard_check import PROGRAM
from support.checker.costly import costly_regions
from support.checker.encoding import Claim, Derivation, Fact, Rules, fact_of, write

MOST_ITEMS = 65_535
MANY_CLAIMS = 2**20
EMPTY = "." * 9


def long_fills() -> bytes:
    """Bounds in which two stones fill the board, a few cells at a time."""
    position = Wong(1).position("/".join(["xx.......", *[EMPTY] * 7, ".......oo"]) + " x")
    fact = fact_of(position, -81)
    steps = [Derivation("B", 0, fact)] * 200_000
    return write(Rules.of(position), [*steps, Claim(fact, 81, (0, 0))])


def useless_pools() -> bytes:
    """One pooled fact cited again and again, under every symmetry. The step is then refused."""
    rules = Rules.of(Ganymede().position("9x9"))
    board, disks = (1 << rules.cells) - 1, sum(1 << cell for cell in range(1, rules.cells - 1, 2))
    corners = 1 | 1 << 8 | 1 << 72 | 1 << 80  # the moves to these are never struck off
    fact = Fact(0, disks, 0, -81, board & ~corners)
    cited = [fact._replace(state=3), fact._replace(opponent=disks | 1 << 2, state=1)]
    citing = Derivation("A", 2, fact, (0,) + (1,) * (MOST_ITEMS - 1))
    return write(rules, [*(Derivation("B", *each) for each in enumerate(cited)), citing])


def useless_replies() -> bytes:
    """One reply cited again and again, against thousands of moves. The step is then refused."""
    rows = ["x........", "....o....", "........o", "...o.....", ".......o."]
    rows += ["..o......", "......o..", ".o.......", ".....o..."]
    position = Ganymede().position("/".join(rows) + " o")
    reply = fact_of(position.play("pass").play("a8,a9-b9"), -81)
    citing = Derivation("A", 1, fact_of(position, -81), (0,) * MOST_ITEMS)
    return write(Rules.of(position), [Derivation("B", 0, reply), citing])


def large_regions() -> bytes:
    """Cheap steps first, to earn the work that the costly ones need."""
    return costly_regions(10_000, padding=8_000)


def many_claims() -> bytes:
    position = Wong().position("2x2")
    return write(Rules.of(position), [Claim(fact_of(position, -4), 4, (0, 0))] * MANY_CLAIMS)


def report(folder: Path) -> Iterator[str]:
    for make in (long_fills, useless_pools, useless_replies, large_regions, many_claims):
        megabytes = (folder / "proof").write_bytes(make()) / 1e6
        checker = subprocess.Popen([PROGRAM, folder / "proof"], stdout=subprocess.DEVNULL)
        _, _, usage = os.wait4(checker.pid, 0)
        seconds = usage.ru_utime + usage.ru_stime
        yield f"{make.__name__.replace('_', ' ')}: {seconds / megabytes:.2f} s a megabyte"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        print(*report(Path(name)), sep="\n")
