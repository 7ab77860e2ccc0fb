"""Wong's Game for the search. docs/internals/method.md argues why each shortcut is sound."""

cimport cython
from libc.stdint cimport uint32_t

from smallboard.engine.bits cimport (
    Grid,
    Word,
    count,
    lowest,
    only_lowest,
    u64,
    u128,
    without_lowest,
)
from smallboard.engine.core.frame cimport (
    NO_CELL,
    PASS,
    SURE,
    Frame,
    Node,
    add_move,
    is_open,
    move_code,
)
from smallboard.engine.core.game cimport Game, cells_of
from smallboard.engine.core.store cimport Families, ResultStore
from smallboard.engine.networks.network cimport BATCH, Measure
from smallboard.engine.parameters cimport VALUATIONS_PER_WORK
from smallboard.engine.wong.gifts cimport (
    Gifts,
    Notes,
    drops_left,
    losers_drops,
    notes_of,
    take_gift,
)
from smallboard.engine.wong.growth cimport fill_both, twice_beside
from smallboard.engine.wong.territory cimport Territory

from smallboard.games.grid import symmetries


cdef extern from *:
    """
    #define KERNEL_SOURCE "wong/features.h"
    #include "kernels/each_target.h"
    static const Measure measure_kernels[] = EACH_TARGET(measure);
    """
    const Measure measure_kernels[]

cdef enum:
    # The kernel's first features, which add up to a bound.
    OWN_SAFE, OTHER_REACH, OWN_LEGAL_SHARED


@cython.final
cdef class Wong(Game):
    cdef int drops
    cdef bint is_mirror[8]
    cdef Territory territory
    cdef bint holds_cells  # for the bound that last decided a node

    def __init__(self, game, size, weights):
        super().__init__(game, size, weights, ("wong-growing", "wong-placing"))
        self.drops, self.index_share = game.drops, 4
        self.territory = Territory()
        self.territory.set_grid(&self.grid)
        for turn, image in enumerate(symmetries(size)):
            self.is_mirror[turn] = all([
                image[cell] != cell and image[image[cell]] == cell for cell in image
            ])

    cdef void list_moves(self, Frame* frame) noexcept nogil:
        if self.wide:
            _list_moves(self, frame, frame.node.mover, frame.node.other)
        else:
            _list_moves(self, frame, <u64>frame.node.mover, <u64>frame.node.other)

    cdef void assess(self, Frame* frame, int target) noexcept nogil:
        cdef Notes* notes = notes_of(frame)
        notes.gift[False] = notes.gift[True] = notes.in_some = 0
        notes.in_all = self.grid.board
        self.holds_cells = False
        frame.has_key = drops_left(self.drops, &frame.node) > 0
        if frame.has_key:
            self.assess_placement(frame)
        elif self.wide:
            _assess_growth(&self.grid, frame, frame.node.mover, frame.node.other, target)
        else:
            _assess_growth(&self.grid, frame, <u64>frame.node.mover, <u64>frame.node.other, target)

    cdef int assess_closely(self, Frame* frame, int target) noexcept nogil:
        cdef u64 mover = <u64>frame.node.mover, other = <u64>frame.node.other
        if self.wide or drops_left(self.drops, &frame.node):
            return 0
        if self.territory.secures(other, mover, False, 1 - target):
            frame.upper = -self.territory.margin
            notes_of(frame).gift[False] = self.territory.largest_gift()
        elif self.territory.secures(mover, other, True, target):
            frame.lower = self.territory.margin
            notes_of(frame).gift[True] = self.territory.largest_gift()
        self.holds_cells = not is_open(frame, target)
        cdef int work = self.territory.valuations // VALUATIONS_PER_WORK
        self.territory.valuations = 0
        return work

    cdef void allow_memory(self, u64 memory) noexcept:
        self.territory.regions.allow_memory(memory)

    cdef Families families_in(self, ResultStore store):
        return Gifts(self, self.drops, store)

    cdef u128 gift_of(self, const Frame* frame, bint reached) noexcept nogil:
        if losers_drops(self.drops, &frame.node, reached):
            return 0
        return notes_of(frame).gift[reached]

    cdef int write_plan(self, uint32_t* items) noexcept nogil:
        if not self.holds_cells:
            return 0
        items[0], items[1] = <uint32_t>self.territory.held, self.territory.held >> 32
        return 2

    cdef void rank_moves(self, Frame* frame, int target, int width) noexcept nogil:
        cdef int first = 0, size, i, assured
        while first < frame.move_count:
            size = min(frame.move_count - first, BATCH)
            self.rate(frame, first, size, target, False)
            for i in range(0 if self.batch.setting else size):
                assured = self.batch.lead + <int>(
                    self.batch.features[<int>OWN_SAFE][i]
                    + self.batch.features[<int>OWN_LEGAL_SHARED][i] // 2 * 2
                    - self.batch.features[<int>OTHER_REACH][i]
                )
                if assured >= target:
                    frame.moves[first + i].rank = SURE + assured
            first += BATCH

    cdef bint measure(self, const Node* parent) noexcept nogil:
        self.batch.setting = max(drops_left(self.drops, parent) - 1, 0)
        self.batch.lead = count(parent.mover) + 1 - count(parent.other)
        measure_kernels[self.path](&self.grid, &self.batch)
        return self.batch.setting > 0

    cdef void learn(self, Frame* frame, const Frame* child, uint32_t code, bint won) noexcept nogil:
        if won:
            notes_of(frame).gift[True] |= notes_of(child).gift[False]
        else:
            take_gift(self, self.drops, frame, notes_of(child).gift[True] | cells_of(self, code))

    cdef void assess_placement(self, Frame* frame) noexcept nogil:
        cdef int left = drops_left(self.drops, &frame.node)
        # Whoever loses still has their drops.
        frame.upper = self.grid.cells - 2 * self.drops
        frame.lower = -frame.upper
        if left % 2 == 0 and self.can_be_mirrored(&frame.node):
            frame.upper = 0
        frame.transposes = left > 1
        self.key_of(&frame.node, &frame.key)

    cdef bint can_be_mirrored(self, const Node* node) noexcept nogil:
        """Whether the other side, with as many stones, can copy every move for ever."""
        cdef int turn
        for turn in range(self.symmetry.turns):
            if self.is_mirror[turn] and self.symmetry.image(node.mover, turn) == node.other:
                return True
        return False


cdef inline Word _few_of(Word cells, int how_many, Word avoided) noexcept nogil:
    cdef Word rest = cells
    for _ in range(how_many):
        rest ^= only_lowest(rest & ~avoided or rest)
    return cells ^ rest


cdef inline void _list_moves(Wong game, Frame* frame, Word mover, Word other) noexcept nogil:
    cdef Word empty = <Word>game.grid.board & ~(mover | other)
    cdef Word legal = empty
    if not drops_left(game.drops, &frame.node):
        legal &= twice_beside(&game.grid, mover)
    frame.move_count = 0
    if not legal and empty & twice_beside(&game.grid, other):
        add_move(frame, PASS)
    while legal:
        add_move(frame, move_code(lowest(legal), NO_CELL, NO_CELL))
        legal = without_lowest(legal)


cdef inline void _assess_growth(
    const Grid* grid, Frame* frame, Word mover, Word other, int target
) noexcept nogil:
    cdef Word empty = <Word>grid.board & ~(mover | other)
    cdef Word my_reach = empty, their_reach = empty
    fill_both(grid, mover, other, &my_reach, &their_reach)
    cdef Word shared = my_reach & their_reach
    cdef Word my_safe = my_reach & ~shared, their_safe = their_reach & ~shared
    if shared:
        fill_both(grid, mover, other, &my_safe, &their_safe)

    # Each side is sure of its safe cells, and of every other shared cell that it can play now.
    cdef Word my_legal = twice_beside(grid, mover) & empty
    cdef Word their_legal = twice_beside(grid, other) & empty
    cdef int lead = count(mover) - count(other)
    cdef int at_worst = lead + count(my_safe) - count(their_reach)
    cdef int at_best = lead + count(my_reach) - count(their_safe)
    frame.lower = at_worst + (count(my_legal & shared) + 1) // 2 * 2
    frame.upper = at_best - count(their_legal & shared) // 2 * 2
    frame.transposes = False  # and must stay so: the mover's gift needs every move to be heard of

    # A bound that only just decides the target leaves the most to give away.
    cdef int taken
    cdef u128* gift = notes_of(frame).gift
    if frame.lower >= target:
        taken = max(target - at_worst + 1, 0) // 2
        frame.lower = at_worst + 2 * taken
        gift[True] = their_reach & ~_few_of(my_legal & shared, 2 * taken - 1, their_legal)
    elif frame.upper < target:
        taken = max(at_best - target + 2, 0) // 2
        frame.upper = at_best - 2 * taken
        gift[False] = my_reach & ~_few_of(their_legal & shared, 2 * taken, my_legal)
