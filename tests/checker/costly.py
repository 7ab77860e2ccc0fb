"""A sound certificate that is made to cost the checker the most."""

from itertools import cycle, islice

from checker.encoding import Claim, Derivation, Rules, fact_of, held_items, write
from smallboard import Wong
from support import images

# The costliest regions that a local search found.
ROWS = "ooxxoxoo/.......x/..ox..../o......o/x.xoxoxx/xo...x../x...o.o./x.o...xx"


def costly_regions(steps):
    """Each image, and each with the colours exchanged, so that few regions are recalled."""
    position = Wong(1).position(f"{ROWS} x")
    facts = [fact_of(image, -64) for image in images(position)]
    facts += [fact._replace(prover=fact.opponent, opponent=fact.prover) for fact in facts]
    derivations = [Derivation("B", 0, fact, held_items(0)) for fact in islice(cycle(facts), steps)]
    return write(Rules.of(position), [*derivations, Claim(facts[0], 64, (0, 0))])
