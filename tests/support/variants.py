"""Changes to the engine: faults that must be caught, and techniques to be weighed.

benchmarks/solve/variants.py builds the engine with each.
"""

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
    "a gift may open new moves": ("wong/gifts.pxd", "if not opened:", "if True:"),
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
    "a stored gift is sure of one more": (
        "wong/gifts.pyx",
        "else -frame.upper\n",
        "else 1 - frame.upper\n",
    ),
    "the table of families forgets who moves": (
        "core/family_table.pyx",
        "(moves | has_two",
        "(has_two",
    ),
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
    "a pool is not tried on the other members' moves": (
        "ganymede/rules.pyx",
        "_list_kindred_moves(self, frame, self.replies_to(frame, target))",
        "pass",
    ),
    "a pool lies in the way of the winning move": ("ganymede/pools.pxd", " & ~needed,", ","),
    "a pool lies in the way of a reply": (
        "ganymede/rules.pyx",
        "hope &= ~self.reply_list.needed[0][lowest(used)]",
        "pass",
    ),
    "a pool can raise the loser's score": (
        "ganymede/pools.pyx",
        "largest_group(grid, prover) - margin",
        "largest_group(grid, prover) - margin + 1",
    ),
    "a family forgets its fixed disks": (
        "ganymede/pools.pyx",
        "image(loser & ~pool, key.turn)",
        "image(0, key.turn)",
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
        "wong/gifts.pxd",
        "if kept or drops_left(drops, &frame.node):\n",
        "if kept or drops_left(drops, &frame.node):\n"
        "        notes_of(frame).gift[False] = 0 if kept else notes_of(frame).in_all\n",
    ),
    "a gift holds the drop that refutes it": (
        "wong/rules.pyx",
        "|= notes_of(child).gift[False]",
        "|= notes_of(child).gift[False] | cells_of(self, code) * frame.has_key",
    ),
}
TECHNIQUES: dict[str, Change] = {
    "regions": ("wong/rules.pyx", "if self.wide or drops_left", "if True or drops_left"),
    "near misses": ("wong/gifts.pyx", "+= NEAR_MISS_BONUS", "+= 0"),
    "gifts": ("wong/rules.pyx", "|= notes_of(child).gift[False]", "|= 0"),
    "outposts": ("ganymede/guarantee.pyx", "= stays_open and 0 <", "= False and 0 <"),
    "pools": ("ganymede/rules.pyx", "self.has_pools = self", "self.has_pools = False and self"),
    "kept replies": ("ganymede/rules.pyx", "(frame, self.replies_to(frame, target))", "(frame, 0)"),
    "symmetric keys": ("core/game.pyx", "self.symmetry.fold(&mover, &other)", "pass"),
    "the history heuristic": ("ordering/history.pyx", "if work < LEAST_HISTORY_WORK:", "if True:"),
    "looking up replies": ("ordering/picker.pyx", "if child.move_count < 2:", "if True:"),
    "the large network": ("ordering/picker.pyx", "WORK_FOR_THE_LARGE_NETWORK:", "1 << 40:"),
    "polls": ("ordering/poll.pyx", "if cost < POLL_LEAST_COST:", "if True:"),
    "vetting": ("parameters.pxd", "PATIENCE = 1 << 21", "PATIENCE = (1 << 31) - 1"),
    "looking ahead": ("ordering/prospect.pyx", "range(1, PROSPECT_DEPTH)", "range(0)"),
}
