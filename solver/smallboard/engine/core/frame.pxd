# Nodes, moves, and what a search keeps of each node on its path. A margin is the final score from
# the mover's side.

from libc.stdint cimport int32_t, uint32_t

from smallboard.engine.bits cimport Grid, u64, u128
from smallboard.engine.parameters cimport POINT


cdef enum:
    MAX_CELLS = 81
    NO_CELL = MAX_CELLS
    MAX_PLIES = 2 * MAX_CELLS + 4  # every move but a pass adds a stone, and two passes end a game
    PASS = NO_CELL | NO_CELL << 8 | NO_CELL << 16
    INFINITE_MARGIN = 100
    INFINITE_RANK = INFINITE_MARGIN * POINT
    NO_TARGET = INFINITE_MARGIN  # asks for moves to be ranked by their likely margin
    SURE = 1 << 24  # the rank of a move that is expected to end the search of its node at once

cdef struct Node:
    u128 mover, other
    int passes

# A node, identified exactly: its bits, least significant word first.
cdef struct Key:
    u64 words[4]

cdef struct Bounds:
    int lower, upper

# A code is three cell numbers, a byte each: the placement, and a slide's start and end.
cdef struct Move:
    uint32_t code
    int32_t rank  # in POINTs: a guess at the margin that it gives, or its ease

cdef struct Frame:
    Node node
    int lower, upper  # bounds on the margin that need no search
    Key key
    bint has_key  # some results of the node are stored under it
    bint is_sifted  # its parent has looked for a shortcut that decides it
    bint transposes  # the children are worth looking up, under `key_of`, before any is searched
    int first_cited  # where a certificate's facts about its children begin
    Move* moves  # those not yet tried
    int move_count
    u128 notes[4]  # the game's own, for what a proof shows beyond its node


cdef inline bint is_open(const Frame* frame, int target) noexcept nogil:
    """Whether the node's bounds leave it undecided if the margin reaches `target`."""
    return frame.lower < target <= frame.upper


cdef inline uint32_t move_code(int place, int start, int end) noexcept nogil:
    return place | start << 8 | end << 16


cdef inline void add_move(Frame* frame, uint32_t code) noexcept nogil:
    frame.moves[frame.move_count] = Move(code, 0)
    frame.move_count += 1


cdef inline void move_best_to(Frame* frame, int first) noexcept nogil:
    """Swap the best ranked of the moves from `first` on into that place."""
    cdef Move* moves = frame.moves
    cdef int i, best = first
    cdef int32_t rank = moves[first].rank
    for i in range(first + 1, frame.move_count):
        if moves[i].rank > rank:
            best, rank = i, moves[i].rank
    moves[first], moves[best] = moves[best], moves[first]


cdef inline void move_best_forward(Frame* frame, int width) noexcept nogil:
    """Put the best ranked moves first, in order, in one pass."""
    cdef Move* moves = frame.moves
    cdef Move move
    cdef int i, place
    for i in range(1, frame.move_count):
        place = min(i, width - 1)
        if i > place and moves[i].rank <= moves[place].rank:
            continue
        move = moves[i]
        moves[i] = moves[place]
        while place and moves[place - 1].rank < move.rank:
            moves[place] = moves[place - 1]
            place -= 1
        moves[place] = move


cdef inline void cap_ranks(Frame* frame, int first, int cap) noexcept nogil:
    """Lower the ranks from `first` on, keeping their order, until none is above `cap`."""
    cdef int excess = 0, i
    for i in range(first, frame.move_count):
        excess = max(excess, frame.moves[i].rank - cap)
    for i in range(first, frame.move_count):
        frame.moves[i].rank -= excess


cdef inline void pack_key(const Grid* grid, u128 first, u128 second, Key* key) noexcept nogil:
    """Join two bitboards. The second may use one bit more than the board has."""
    if grid.cells < 64:
        key.words[0] = <u64>first | <u64>second << grid.cells
        key.words[1] = <u64>(second >> 1) >> (63 - grid.cells)
        key.words[2] = 0
    else:
        key.words[0] = <u64>first
        key.words[1] = <u64>(first >> 64) | <u64>second << (grid.cells - 64)
        key.words[2] = <u64>(second >> (128 - grid.cells))
    key.words[3] = 0
