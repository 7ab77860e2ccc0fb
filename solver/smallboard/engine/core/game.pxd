# What the searches know of a game. A margin is the final score from the mover's side.

from libc.stdint cimport int32_t, uint32_t

from smallboard.engine.bits cimport Grid, count, u64, u128
from smallboard.engine.networks.network cimport Batch, Networks, Prospect
from smallboard.engine.core.symmetry cimport Symmetry
from smallboard.engine.search.transposition cimport Key


cdef enum:
    MAX_CELLS = 81
    NO_CELL = MAX_CELLS
    MAX_PLIES = 2 * MAX_CELLS + 4  # every move but a pass adds a stone, and two passes end a game
    LONGEST_PLAN = 512  # items in the certificate's step for a bound
    PASS = NO_CELL | NO_CELL << 8 | NO_CELL << 16
    BEYOND = 100  # more than any margin
    NO_TARGET = BEYOND  # asks for moves to be ranked by their likely margin
    SURE = 1 << 24  # the rank of a move that is expected to end the search of its node at once

cdef struct Node:
    u128 mover, other
    int passes

# A code is three cell numbers, a byte each: the placement, and a slide's start and end.
cdef struct Move:
    uint32_t code
    int32_t rank  # in POINTs: a guess at the margin that it gives, or its ease

# A node on the path of a search.
cdef struct Frame:
    Node node
    int lower, upper  # bounds on the margin that need no search
    Key key
    bint is_sifted  # its parent has looked for a gift or a guarantee that decides it
    bint transposes  # the children are worth looking up, under `key_of`, before any is searched
    Move* moves  # those not yet tried
    int move_count
    # The game's own: what the proof of this node shows beyond the node itself, if the mover falls
    # short of the target [0] or reaches it [1]; and notes to work that out from.
    u128 lesson[2]
    u128 notes[2]
    int first_cited  # where a certificate's facts about its children begin


cdef class Game:
    cdef Grid grid
    cdef u128 bit[MAX_CELLS + 1]
    cdef Symmetry symmetry
    cdef bint wide
    cdef int path  # which kernels to run
    cdef int max_moves
    cdef int stones_for_a_gift  # a loser with this many is never hurt by more
    cdef Batch batch
    cdef Networks networks, opening_networks
    # Of the moves last rated for a target: the cost of the easiest, and the odds of the likeliest.
    cdef Prospect prospect
    cdef int best_ease
    cdef readonly list network_names
    cdef readonly object rules
    cdef list plain_cells  # by number

    # Each game defines these.
    cdef void list_moves(self, Frame* frame) noexcept nogil
    cdef void assess(self, Frame* frame, int target) noexcept nogil
    cdef void rank_moves(self, Frame* frame, int target, int care) noexcept nogil
    cdef bint measure(self, const Node* parent) noexcept nogil

    # A game may redefine these.
    cdef int assess_closely(self, Frame* frame, int target) noexcept nogil
    cdef void allow_memory(self, u64 memory) noexcept
    cdef int list_open_moves(self, Frame* frame, int target) noexcept nogil
    cdef void play(self, const Node* node, uint32_t code, Node* child) noexcept nogil
    cdef int spell(self, const Node* node, uint32_t code, uint32_t* spellings) noexcept nogil
    cdef void learn(self, Frame* frame, const Frame* child, uint32_t code, bint won) noexcept nogil
    cdef void rank_more(self, Frame* frame, int target, int how_many) noexcept nogil
    cdef int rank_of_pass(self, const Node* node, int target, int rating) noexcept nogil
    cdef void take_gift(self, Frame* frame, u128 gift) noexcept nogil
    # And these, which tell a certificate what the shortcuts rest on.
    cdef int prepare_to_certify(self) except -1
    cdef int write_plan(self, uint32_t* items) noexcept nogil
    cdef bint next_reply(self, u128* stones, int* margin) noexcept nogil

    cdef void rank_again(self, Frame* frame, int target, int how_many) noexcept nogil
    cdef void rate(self, Frame* frame, int first, int size, int target, bint closely) noexcept nogil
    cdef bint fill_batch(self, const Node* parent, const Move* moves, int size) noexcept nogil
    cdef void key_of(self, const Node* node, Key* key) noexcept nogil


cdef inline uint32_t move_code(int place, int start, int end) noexcept nogil:
    return place | start << 8 | end << 16


cdef inline u128 cells_of(Game game, uint32_t code) noexcept nogil:
    """The cells that a move fills or empties."""
    return game.bit[code & 255] | game.bit[code >> 8 & 255] | game.bit[code >> 16]


cdef inline bint is_node(Game game, const Node* node) noexcept nogil:
    cdef u128 misplaced = node.mover & node.other | (node.mover | node.other) & ~game.grid.board
    return not misplaced and 0 <= node.passes <= 2


cdef inline u128 loser_of(const Node* node, bint reached) noexcept nogil:
    """The stones of the side that a test goes against. `reached` is whether its mover wins it."""
    return node.other if reached else node.mover


cdef inline int lacks_for_a_gift(Game game, const Node* node, bint reached) noexcept nogil:
    """How many more stones that side needs before its defeat can have a gift."""
    return max(game.stones_for_a_gift - count(loser_of(node, reached)), 0)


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


cdef inline void move_best_forward(Frame* frame, int how_many) noexcept nogil:
    """Put the best ranked moves first, in order, in one pass."""
    cdef Move* moves = frame.moves
    cdef Move move
    cdef int i, place
    for i in range(1, frame.move_count):
        place = min(i, how_many - 1)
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


cdef Node node_from(Game game, tuple triple) except *
cdef tuple triple_of(const Node* node)
cdef object number_of(u128 bits)
