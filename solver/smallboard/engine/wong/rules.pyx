"""Wong's Game for the search. docs/internals/method.md argues why each shortcut is sound."""

cimport cython
from libc.stdint cimport uint32_t

from smallboard.engine.bits cimport (
    Grid,
    Word,
    count,
    lowest,
    only_lowest,
    square_around,
    u64,
    u128,
    without_lowest,
)
from smallboard.engine.core.game cimport (
    NO_CELL,
    PASS,
    SURE,
    Frame,
    Game,
    Node,
    add_move,
    cells_of,
    move_code,
)
from smallboard.engine.wong.growth cimport fill_both, twice_beside
from smallboard.engine.networks.network cimport BATCH, Measure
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
    VALUATIONS_PER_WORK = 2

cdef enum:
    # The kernel's first features, which add up to a bound.
    OWN_SAFE, OTHER_REACH, OWN_LEGAL_SHARED

cdef enum:
    # A frame's notes: the cells in the gift of some refuted move, and in the gifts of them all.
    IN_SOME, IN_ALL


@cython.final
cdef class Wong(Game):
    """A lesson is a gift: cells that the loser could have for free, and the proof would stand."""

    cdef int drops
    cdef bint is_mirror[8]
    cdef Territory territory
    cdef bint holds_cells  # for the bound that last decided a node

    def __init__(self, game, size, weights):
        super().__init__(game, size, weights, ("wong-growing", "wong-placing"))
        self.drops = self.stones_for_a_gift = game.drops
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
        frame.lesson[0] = frame.lesson[1] = frame.notes[IN_SOME] = 0
        frame.notes[IN_ALL] = self.grid.board
        self.holds_cells = False
        if self.drops_left(&frame.node):
            self.assess_placement(frame)
        elif self.wide:
            _assess_growth(&self.grid, frame, frame.node.mover, frame.node.other, target)
        else:
            _assess_growth(&self.grid, frame, <u64>frame.node.mover, <u64>frame.node.other, target)

    cdef int assess_closely(self, Frame* frame, int target) noexcept nogil:
        cdef u64 mover = <u64>frame.node.mover, other = <u64>frame.node.other
        if self.wide or self.drops_left(&frame.node):
            return 0
        if self.territory.secures(other, mover, False, 1 - target):
            frame.upper, frame.lesson[0] = -self.territory.margin, self.territory.largest_gift()
        elif self.territory.secures(mover, other, True, target):
            frame.lower, frame.lesson[1] = self.territory.margin, self.territory.largest_gift()
        self.holds_cells = not frame.lower < target <= frame.upper
        cdef int work = self.territory.valuations // VALUATIONS_PER_WORK
        self.territory.valuations = 0
        return work

    cdef void allow_memory(self, u64 memory) noexcept:
        self.territory.regions.allow_memory(memory)

    cdef int write_plan(self, uint32_t* items) noexcept nogil:
        if not self.holds_cells:
            return 0
        items[0], items[1] = <uint32_t>self.territory.held, self.territory.held >> 32
        return 2

    cdef void rank_moves(self, Frame* frame, int target, int care) noexcept nogil:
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
        self.batch.setting = max(self.drops_left(parent) - 1, 0)
        self.batch.lead = count(parent.mover) + 1 - count(parent.other)
        measure_kernels[self.path](&self.grid, &self.batch)
        return self.batch.setting > 0

    cdef void learn(self, Frame* frame, const Frame* child, uint32_t code, bint won) noexcept nogil:
        if won:
            frame.lesson[1] |= child.lesson[0]
        else:
            self.take_gift(frame, child.lesson[1] | cells_of(self, code))

    cdef void take_gift(self, Frame* frame, u128 gift) noexcept nogil:
        cdef int i, kept = 0
        for i in range(frame.move_count):
            frame.moves[kept] = frame.moves[i]
            kept += not gift & self.bit[frame.moves[i].code & 255]
        frame.move_count = kept
        frame.notes[IN_SOME] |= gift
        frame.notes[IN_ALL] &= gift
        if kept or self.drops_left(&frame.node):
            return
        if self.wide:
            _give_to_mover(&self.grid, frame, frame.node.mover)
        else:
            _give_to_mover(&self.grid, frame, <u64>frame.node.mover)

    cdef inline int drops_left(self, const Node* node) noexcept nogil:
        return max(self.drops - count(node.mover), 0) + max(self.drops - count(node.other), 0)

    cdef void assess_placement(self, Frame* frame) noexcept nogil:
        cdef int left = self.drops_left(&frame.node)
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
    if not game.drops_left(&frame.node):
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
    if frame.lower >= target:
        taken = max(target - at_worst + 1, 0) // 2
        frame.lower = at_worst + 2 * taken
        frame.lesson[1] = their_reach & ~_few_of(my_legal & shared, 2 * taken - 1, their_legal)
    elif frame.upper < target:
        taken = max(at_best - target + 2, 0) // 2
        frame.upper = at_best - 2 * taken
        frame.lesson[0] = my_reach & ~_few_of(their_legal & shared, 2 * taken, my_legal)


cdef inline void _give_to_mover(const Grid* grid, Frame* frame, Word mover) noexcept nogil:
    """With every move refuted, give what all refutations allow, if it opens no unrefuted move."""
    cdef Word gift = <Word>frame.notes[IN_ALL]
    cdef Word unrefuted = <Word>(grid.board & ~(frame.node.other | frame.notes[IN_SOME])) & ~mover
    cdef Word opened
    while True:
        opened = twice_beside(grid, mover | gift) & unrefuted
        if not opened:
            break
        opened = only_lowest(opened)
        gift ^= only_lowest(gift & square_around(grid, opened) & ~opened)
    frame.lesson[0] |= gift
