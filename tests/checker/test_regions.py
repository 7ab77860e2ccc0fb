"""Held sets: their bound against plain minimax and against its definition, and their refusals."""

import ctypes
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from smallboard import Wong
from smallboard_check import PROGRAM
from support.checker.building import SOURCE, build
from support.checker.encoding import Claim, Derivation, Rules, fact_of, held_items, write
from support.checker.regions import Definition, endgames

HERE = Path(__file__).parent


def load(folder, source=HERE / "regions.c"):
    library = ctypes.CDLL(build(folder / "regions.so", "-O1", "-shared", "-fPIC", source=source))
    position = [ctypes.c_uint64, ctypes.c_uint64, ctypes.c_bool]
    library.true_margin.argtypes = position
    library.bound.argtypes = [*position, ctypes.c_uint64]
    library.accepts.argtypes = [*position, ctypes.c_int, ctypes.c_uint64, ctypes.c_int]
    library.accepts.restype = ctypes.c_bool
    return library


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    return load(tmp_path_factory.mktemp("regions"))


def subsets(cells):
    subset = cells
    while subset:
        yield subset
        subset = subset - 1 & cells
    yield 0


def tight_share(checker, cases):
    """Of the positions that no other bound settles, the share that one of their held sets does."""
    settled = []
    for position, held_sets in cases:
        margin = checker.true_margin(*position)
        for held in held_sets:
            assert not checker.accepts(*position, margin + 1, held, 2), (position, held)
        if not checker.accepts(*position, margin, 0, 0):
            settled.append(any(checker.accepts(*position, margin, held, 2) for held in held_sets))
    return sum(settled) / len(settled)


def test_no_held_set_exceeds_the_score_of_any_position_of_a_small_board(checker):
    checker.set_rules(*Rules(0, 3, 3, 1))
    cases = (
        ((own, other, moves), list(subsets(0o777 ^ own ^ other)))
        for own in range(1, 0o777)
        for other in subsets(0o777 ^ own)
        if other
        for moves in (False, True)
    )
    assert tight_share(checker, cases) > 0.9


@pytest.mark.parametrize(
    ("width", "height", "empties", "count"),
    [(4, 4, 8, 2000), (5, 5, 10, 600), (2, 9, 9, 500), (9, 7, 10, 200), (7, 7, 12, 100)],
)
def test_no_held_set_exceeds_the_score_of_an_endgame(checker, width, height, empties, count):
    checker.set_rules(*(rules := Rules(0, width, height, 1)))
    assert tight_share(checker, endgames(rules, empties, count)) > 0.7


@pytest.mark.parametrize(("width", "height", "empties"), [(4, 4, 6), (9, 3, 7), (8, 8, 7)])
def test_the_bound_is_the_one_that_is_defined(checker, width, height, empties):
    checker.set_rules(*(rules := Rules(0, width, height, 1)))
    for position, held_sets in endgames(rules, empties, 40):
        for held in held_sets[::2]:
            expected = Definition(rules, held).bound(*position)
            assert checker.bound(*position, held) == expected, (position, held)


def test_the_example_of_the_lemmas(checker):
    page = (HERE.parents[1] / "docs/internals/lemmas.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\d  ([.xo ]+)$", page.partition("## Ganymede")[0])
    position = Wong().position("/".join(rows).replace(" ", "") + " o")
    checker.set_rules(*Rules.of(position))
    stones = fact_of(position, 0)[:3]
    assert checker.bound(*stones, 0) == checker.true_margin(*stones) == 3


def test_only_urgent_cells_are_options_even_where_another_is_better(checker):
    position = Wong(1).position("xx..o/xxxo./ox.../ox... x")
    checker.set_rules(*(rules := Rules.of(position)))
    stones = fact_of(position, 0)[:3]
    assert checker.bound(*stones, 0) == Definition(rules, 0).bound(*stones) == 2
    assert checker.true_margin(*stones) == 6


def test_the_bound_does_not_depend_on_what_the_memo_holds(checker, tmp_path):
    """In a memo of two entries, regions that differ meet all the time, and few are recalled."""
    folder = shutil.copytree(SOURCE, tmp_path / "forgetful")
    header = folder / "regions.h"
    assert "MEMO_BITS = 20" in header.read_text()
    header.write_text(header.read_text().replace("MEMO_BITS = 20", "MEMO_BITS = 1"))
    shutil.copy(HERE / "probe.c", folder)
    forgetful = load(tmp_path, shutil.copy(HERE / "regions.c", folder))
    rules = Rules(0, 4, 4, 1)
    for each in checker, forgetful:
        each.set_rules(*rules)
    for position, held_sets in endgames(rules, 6, 1000):
        for held in held_sets:
            assert checker.bound(*position, held) == forgetful.bound(*position, held)


def check(certificate, *options):
    done = subprocess.run([PROGRAM, "-", *options], input=certificate, capture_output=True)
    return done.returncode, (done.stdout + done.stderr).decode()


def proof(text, margin, items, drops=1):
    position = Wong(1).position(text)
    rules, fact = Rules.of(position)._replace(option=drops), fact_of(position, margin)
    steps = [Derivation("B", 0, fact, items), Claim(fact, rules.cells, (0, 0))]
    return write(rules, steps)


# Whoever takes b2 gets the right-hand side.
GATE, RIGHT = "ox../o.../xo.. x", held_items(0b1100_1110_1100)
LATE = GATE.replace(" x", " o")
STEPS = {
    "tight": (proof(GATE, 6, RIGHT), None),
    "overstated": (proof(GATE, 7, RIGHT), "no bound gives that margin"),
    "nothing held": (proof(GATE, 6, ()), "no bound gives that margin"),
    "not kept": (proof(LATE, -8, RIGHT), None),  # the reach gives that much
    "lost": (proof(LATE, -7, RIGHT), "no bound gives that margin"),
    "own stone": (proof(GATE, -12, held_items(1)), "not an empty cell"),
    "other stone": (proof(GATE, -12, held_items(2)), "not an empty cell"),
    "off the board": (proof(GATE, -12, held_items(1 << 12)), "not an empty cell"),
    "far off": (proof(GATE, -12, held_items(1 << 63)), "not an empty cell"),
    "one item": (proof(GATE, -12, RIGHT[:1]), "a held set is two items"),
    "three items": (proof(GATE, -12, (*RIGHT, 0)), "a held set is two items"),
    "placement": (proof(GATE, -12, RIGHT, drops=3), "a position in growth"),
    "64 cells": (
        proof("xxxxxxx./" + "/".join(["x" * 8] * 6) + "/oooooooo o", 48, (0, 1 << 31)),
        None,
    ),
    "72 cells": (proof("/".join(["xoxoxoxox"] * 8) + " x", -72, (0, 0)), "at most 64 cells"),
    "region of 12": (proof("..x.x/x...o/o...x/o...o x", -20, (0, 0)), None),
    "region of 13": (proof(".xo../..o../...xo/x.x.. x", -20, (0, 0)), "more than 12 cells"),
}


@pytest.mark.parametrize(("certificate", "reason"), STEPS.values(), ids=STEPS)
def test_a_held_set_is_accepted_or_refused(certificate, reason):
    status, output = check(certificate)
    assert (status, (reason or "Verified") in output) == (bool(reason), True), output
