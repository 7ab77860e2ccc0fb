"""A sound certificate that is made to cost the checker the most."""

from itertools import combinations, cycle, islice

from smallboard import Wong
from support import images
from support.checker.encoding import Claim, Derivation, Rules, fact_of, held_items, write

# The costliest regions that a local search found.
ROWS = "ooxxoxoo/.......x/..ox..../o......o/x.xoxoxx/xo...x../x...o.o./x.o...xx"
# Stones whose colour can change, to give other regions that are nearly as costly.
LOOSE_CELLS = (0, 28, 30, 39, 55, 59, 61, 62)
CHANGES = [cells for count in range(3) for cells in combinations(LOOSE_CELLS, count)]


def costly_regions(steps, padding=0):
    """In every image and either colour, so that the checker cannot remember them all."""
    start = Wong(1).position(f"{ROWS} x")
    first = fact_of(start, -64)
    rules, facts = Rules.of(start), []
    for cells in CHANGES:
        change = sum(1 << cell for cell in cells)
        changed = first._replace(prover=first.prover ^ change, opponent=first.opponent ^ change)
        for image in images(rules.position_of(changed)):
            fact = fact_of(image, -64)
            facts += [fact, fact._replace(prover=fact.opponent, opponent=fact.prover)]
    derivations = [Derivation("B", 0, fact, held_items(0)) for fact in islice(cycle(facts), steps)]
    cheap = [Derivation("B", 0, first)] * padding
    return write(rules, [*cheap, *derivations, Claim(first, 64, (0, 0))])
