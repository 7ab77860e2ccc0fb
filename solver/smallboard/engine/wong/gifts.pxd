# A gift is a set of cells that the loser of a test could have for free, and the proof would stand.

cimport cython

from smallboard.engine.bits cimport Grid, Word, count, only_lowest, square_around, u64, u128
from smallboard.engine.core.family_table cimport MOST_FAMILIES, Family, FamilyTable
from smallboard.engine.core.frame cimport MAX_CELLS, Frame, Node
from smallboard.engine.core.game cimport Game
from smallboard.engine.core.store cimport Families, ResultStore
from smallboard.engine.wong.growth cimport twice_beside


# What Wong's Game keeps in a frame.
cdef struct Notes:
    u128 gift[2]  # if the mover falls short of the target, and if they reach it
    u128 in_some, in_all  # the cells in the gift of some refuted move, and in the gifts of them all


@cython.final
cdef class Gifts(Families):
    cdef Game game
    cdef int drops
    cdef ResultStore store
    cdef FamilyTable table
    cdef Family found[MOST_FAMILIES + 1]
    # By cell, for the moves that were last searched for a winner: see `FamilyTable.least_miss`.
    cdef int misses[MAX_CELLS]


cdef inline Notes* notes_of(const Frame* frame) noexcept nogil:
    return <Notes*>frame.notes


cdef inline u128 loser_of(const Node* node, bint reached) noexcept nogil:
    """The stones of the side that a test goes against. `reached` is whether its mover wins it."""
    return node.other if reached else node.mover


cdef inline int losers_drops(int drops, const Node* node, bint reached) noexcept nogil:
    """How many drops that side has left. Only with none can its defeat have a gift."""
    return max(drops - count(loser_of(node, reached)), 0)


cdef inline int drops_left(int drops, const Node* node) noexcept nogil:
    return losers_drops(drops, node, False) + losers_drops(drops, node, True)


cdef inline void take_gift(Game game, int drops, Frame* frame, u128 gift) noexcept nogil:
    """Hear that the mover falls short even with all these cells, and drop the moves there."""
    cdef int i, kept = 0
    for i in range(frame.move_count):
        frame.moves[kept] = frame.moves[i]
        kept += not gift & game.bit[frame.moves[i].code & 255]
    frame.move_count = kept
    notes_of(frame).in_some |= gift
    notes_of(frame).in_all &= gift
    if kept or drops_left(drops, &frame.node):
        return
    if game.wide:
        _give_to_mover(&game.grid, frame, frame.node.mover)
    else:
        _give_to_mover(&game.grid, frame, <u64>frame.node.mover)


cdef inline void _give_to_mover(const Grid* grid, Frame* frame, Word mover) noexcept nogil:
    """With every move refuted, give what all refutations allow, if it opens no unrefuted move."""
    cdef Notes* notes = notes_of(frame)
    cdef Word gift = <Word>notes.in_all
    cdef Word unrefuted = <Word>(grid.board & ~(frame.node.other | notes.in_some)) & ~mover
    cdef Word opened
    while True:
        opened = twice_beside(grid, mover | gift) & unrefuted
        if not opened:
            break
        opened = only_lowest(opened)
        gift ^= only_lowest(gift & square_around(grid, opened) & ~opened)
    notes.gift[False] |= gift
