"""Plans with branches, under rule B of Ganymede."""

import ctypes
import random
from array import array
from pathlib import Path

import pytest

from smallboard import Ganymede
from support import minimax
from support.checker.building import build
from support.checker.encoding import Fact, Rules, branch_items, fact_of, move_item


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    output = tmp_path_factory.mktemp("plans") / "plans.so"
    source = Path(__file__).with_name("plans.c")
    library = ctypes.CDLL(build(output, "-O1", "-shared", "-fPIC", source=source))
    library.follows.restype = ctypes.c_bool
    return library


@pytest.mark.parametrize("slide", range(3))
def test_the_minimax_in_c_is_that_of_the_plain_rules(library, slide):
    rng, rules = random.Random(1), Rules(1, 4, 2, slide)
    library.set_rules(*rules)
    library.start_minimax()
    for _ in range(30):
        position = rules.start()
        while not position.is_over:
            fact = fact_of(position, minimax(position))
            assert library.margin_by_minimax(rules.pack(fact)) == fact.margin, position
            position = position.play(rng.choice(position.moves()))


@pytest.mark.parametrize(
    ("width", "height", "slide", "series"),
    [(4, 3, 0, 1), (6, 2, 0, 1), (5, 2, 0, 2), (5, 2, 1, 1), (4, 4, 1, 0), (5, 2, 2, 1)],
)
def test_no_plan_exceeds_the_score(library, width, height, slide, series):
    """Branches nest to any depth, and each series has up to that many moves."""
    library.set_rules(*Rules(1, width, height, slide))
    library.start_minimax()
    unsound, raised = ctypes.c_int(), ctypes.c_int()
    library.audit_plans(series, ctypes.byref(unsound), ctypes.byref(raised))
    assert unsound.value == 0
    assert bool(raised.value) == (slide == 0)


def items_of(plan, width):
    """A move is in the notation of the rules, a branch is (cell, *plan), and a number is itself."""

    def number(cell):
        return ord(cell[0]) - ord("a") + width * (int(cell[1]) - 1)

    for part in plan:
        match part:
            case int():
                yield part
            case str():
                yield move_item(number(part[:2]), number(part[3:5]), number(part[6:]))
            case (cell, *inner):
                yield from branch_items(number(cell), *items_of(inner, width))


def bound(library, text, plan, slide="required"):
    """The greatest margin that the plan proves, or None if it is refused even with the least."""
    position = Ganymede(slide).position(text)
    rules = Rules.of(position)
    library.set_rules(*rules)
    items = array("I", items_of(plan, rules.width))
    # A checker that read beyond the plan would find the move that is legal in ROOMY.
    packed = (items + array("I", items_of([MOVE], rules.width))).tobytes()
    fact = fact_of(position, 0)
    facts = (Fact(*fact[:3], margin) for margin in range(rules.cells, -129, -1))
    proven = (
        f.margin for f in facts if library.follows(ord("B"), rules.pack(f), packed, len(items))
    )
    return next(proven, None)


# In each, the four cells on the left are a largest group of the room.
CORNER = "...xx../...xxx. o"  # g2 is in the room too
ROOMY = "...xx../...xx.x o"  # the prover has moves whatever the opponent holds
ROOMY_CORNER = "...xx..../...xx.xx. o"
TWINS = "...x.x.../...x.x... o"
MOVE = "f1,g1-f2"

BOUNDS = {
    "a branch covers the other group": (CORNER, [("g2", "f2,f1-g2")], 2),
    "the other group has no branch": (CORNER, [], 1),
    "the worst branch counts": (CORNER, [("g2", "f2,f1-g2"), ("g2", "f2,f1-g1")], 1),
    "a branch is repeated": (CORNER, [("g2", "f2,f1-g2")] * 2, 2),
    "a branch starts without no cell": (CORNER, [("g2", "f2,f1-g1")], 1),
    "a branch starts without its cell": (ROOMY, [("a1", "g2,e1-f1")], 0),
    "the opponent starts without a cell": ("oo.xx../o..xx.x o", [], 1),
    "the opponent starts without none": ("oo.xx../oo.xx.x o", [], 0),
    "the room has two cells": ("x../x.. o", [], 1),
    "the room has one cell": ("../x. o", [], 0),
    "the rest is smaller than the largest group": (ROOMY, [("a1", MOVE)], 0),
    "the rest is as large, but in two groups": (ROOMY_CORNER, [("a1", MOVE)], 0),
    "the branches' group is as large": (
        TWINS, [(cell, "e2,d1-e1") for cell in ("h1", "h2", "i1", "i2")], -2),
    "a branch is outside the room": (ROOMY, [("d1", MOVE)], 1),
    "a large group is outside the room": (ROOMY, [(c, MOVE) for c in ("d1", "d2", "e1", "e2")], 0),
    "a nested branch is not its holder's": (ROOMY, [("d1", MOVE, ("a1", "g2,f1-g1"))], 1),
    "a branch starts after the series": (ROOMY, [MOVE, ("d1", "g2,f1-g1")], 3),
}  # fmt: skip


@pytest.mark.parametrize(("text", "plan", "margin"), BOUNDS.values(), ids=BOUNDS)
def test_a_plan_proves_just_its_guarantee(library, text, plan, margin):
    assert bound(library, text, plan) == margin


@pytest.mark.parametrize(("slide", "margin"), [("required", 2), ("if-able", 1), ("optional", 1)])
def test_most_is_one_less_only_if_a_slide_is_required(library, slide, margin):
    assert bound(library, CORNER, [("g2", "f2,f1-g2")], slide) == margin


LAST_CELL = {
    "it enlarges the group": ("..o/xx. o", [], 2),
    "the room is empty": ("x./xx o", [], 4),
    "the series leaves just one": ("xx./xx. x", ["c1,b2-c2"], 6),
    "the room is two groups": (".ooo/x.../..xx/.o.. x", [], -1),
    "two safe cells hold no disk": (".x.o/.x.o x", [], 0),
    "it joins only a smaller group": ("x.o../xx.xx x", [], 2),
}


@pytest.mark.parametrize(("text", "plan", "margin"), LAST_CELL.values(), ids=LAST_CELL)
def test_the_last_cell_counts_only_if_all_its_conditions_hold(library, text, plan, margin):
    """Each margin is the score, so one more would be false."""
    assert bound(library, text, plan, "if-able") == margin
    assert minimax(Ganymede("if-able").position(text)) == margin


def header(cell, count, kind=1):
    return cell | count << 8 | kind << 24


LATER = "g2,f1-g1"  # legal after MOVE
MALFORMED = {
    "a count beyond the step": (ROOMY, [header(0, 1)]),
    "a count with a high byte": (ROOMY, [header(0, 257), MOVE]),
    "a count beyond the branch": (ROOMY, [header(0, 2), MOVE, header(0, 1), LATER]),
    "a count that takes in the holder's sibling, which is legal in both places": (
        "...xx.x.x/...xx.x.x/...xx.x.x o",
        [header(0, 3), "f1,e1-f2", header(0, 3), "f3,e3-e1", header(0, 1), "h1,i1-h2"]),
    "an empty branch": (ROOMY, [("a1",)]),
    "a branch that begins with a branch": (ROOMY, [("a1", ("a2", MOVE))]),
    "branches nested without end": (ROOMY, [header(0, n) for n in range(65534, 0, -1)] + [MOVE]),
    "a move after a branch": (ROOMY, [("a1", MOVE), MOVE]),
    "a move after a nested branch": (ROOMY, [("a1", MOVE, ("a1", LATER), LATER)]),
    "a branch with a bad fourth byte": (ROOMY, [header(0, 1, kind=2), MOVE]),
    "a move with a bad fourth byte": (ROOMY, [move_item(5, 6, 12) | 2 << 24]),
    "a branch off the board": (ROOMY, [header(14, 1), MOVE]),
    "a branch's move off the board": (ROOMY, [("a1", "f1,g1-a3")]),
    "a move that needs another cell to be empty": (CORNER, [("a1", "f2,f1-g2")]),
    "a series that needs a cell to be empty": (CORNER, ["f2,f1-g2"]),
    "a second move that needs the cell to be empty": (ROOMY_CORNER, [("i2", MOVE, "h2,h1-i1")]),
    "a branch that needs its sibling's move": (ROOMY, [("a1", MOVE), ("a2", LATER)]),
}  # fmt: skip


@pytest.mark.parametrize(("text", "plan"), MALFORMED.values(), ids=MALFORMED)
def test_a_malformed_plan_is_refused_even_where_the_bound_does_not_need_it(library, text, plan):
    for state in ("o", "x pass", "o pass pass"):
        assert bound(library, text[:-1] + state, plan) is None
