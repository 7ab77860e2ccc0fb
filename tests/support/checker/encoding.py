"""docs/formats/certificates.md in code, so that tests can write certificates and read them."""

import io
import struct
import zlib
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from smallboard import Ganymede, Side, Wong
from smallboard.games.grid import Cell
from support import SLIDES

MAGIC = b"smallboard proof"
FORMAT = 3
POOLED = 8
"""What a pool adds to the state byte."""
BRANCH = 1
"""The fourth byte of a branch's item."""


class Fact(NamedTuple):
    prover: int
    opponent: int
    state: int
    margin: int
    pool: int = 0


class Derivation(NamedTuple):
    rule: str
    slot: int
    fact: Fact
    items: tuple = ()


class Keep(NamedTuple):
    slot: int


class Claim(NamedTuple):
    black: Fact
    """The position with Black as the prover, and the lower bound as the margin."""
    upper: int
    slots: tuple


class Rules(NamedTuple):
    game: int
    width: int
    height: int
    option: int

    @classmethod
    def of(cls, position):
        if isinstance(position.game, Wong):
            return cls(0, *position.size, position.game.drops)
        return cls(1, *position.size, SLIDES.index(position.game.slide))

    @property
    def cells(self):
        return self.width * self.height

    @property
    def set_bytes(self):
        return (self.cells + 7) // 8

    @property
    def allows_pools(self):
        return (self.game, self.option) == (1, 0)

    @cache  # noqa: B019 - there are few rules
    def start(self):
        game = Ganymede(SLIDES[self.option]) if self.game else Wong(self.option)
        return game.position(f"{self.width}x{self.height}")

    def cells_in(self, stones):
        places = (divmod(cell, self.width) for cell in range(self.cells) if stones >> cell & 1)
        return frozenset(Cell(column, row) for row, column in places)

    def position_of(self, fact):
        """The position of a fact, with the prover as Black."""
        return replace(
            self.start(),
            black=self.cells_in(fact.prover),
            white=self.cells_in(fact.opponent),
            to_move=Side.BLACK if fact.state % 2 else Side.WHITE,
            passes=fact.state // 2,
        )

    def pack(self, fact):
        prover, opponent, pool = (
            cells.to_bytes(self.set_bytes, "little") for cells in (*fact[:2], fact.pool)
        )
        rest = struct.pack("<Bb", fact.state + POOLED * bool(fact.pool), fact.margin)
        return prover + opponent + rest + (pool if fact.pool else b"")


def move_item(one, start, other):
    return one | start << 8 | other << 16


def branch_items(cell, *plan):
    return (cell | len(plan) << 8 | BRANCH << 24, *plan)


def held_items(held):
    return held & 0xFFFF_FFFF, held >> 32


def fact_of(position, margin, prover=Side.BLACK):
    own, other = (
        sum(1 << row * position.size.width + column for column, row in position.stones(side))
        for side in (prover, prover.opponent)
    )
    return Fact(own, other, (position.to_move is prover) + 2 * position.passes, margin)


def write_steps(rules, steps, resumed=0, version=FORMAT):
    """A certificate without its end."""
    parts = [MAGIC, struct.pack("<5BI", version, *rules, resumed)]
    for step in steps:
        match step:
            case Derivation(rule, slot, fact, items):
                parts += [rule.encode(), struct.pack("<I", slot), rules.pack(fact)]
                parts += [struct.pack(f"<H{len(items)}I", len(items), *items)]
            case Keep(slot):
                parts += [b"K", struct.pack("<I", slot)]
            case Claim(black, upper, slots):
                parts += [b"C", rules.pack(black), struct.pack("<b2I", upper, *slots)]
    return b"".join(parts)


def sealed(body):
    return body + b"E" + struct.pack("<I", zlib.adler32(body + b"E"))


def write(rules, steps, resumed=0, version=FORMAT):
    return sealed(write_steps(rules, steps, resumed, version))


def read(certificate):
    """The rules and the steps of a well-formed certificate."""
    stream = io.BytesIO(certificate)

    def take(layout):
        return struct.unpack(f"<{layout}", stream.read(struct.calcsize(f"<{layout}")))

    def take_set():
        return int.from_bytes(stream.read(rules.set_bytes), "little")

    def take_fact():
        prover, opponent, state, margin = take_set(), take_set(), *take("Bb")
        return Fact(prover, opponent, state % POOLED, margin, take_set() if state & POOLED else 0)

    rules = Rules(*take("17x4B4x"))
    steps = []
    while (letter := stream.read(1).decode()) != "E":
        if letter == "K":
            steps.append(Keep(*take("I")))
        elif letter == "C":
            steps.append(Claim(take_fact(), *take("b"), take("2I")))
        else:
            steps.append(Derivation(letter, *take("I"), take_fact(), take(f"{take('H')[0]}I")))
    return rules, steps
