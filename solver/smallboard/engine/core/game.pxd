# What the searches know of a game.

from libc.stdint cimport uint32_t

from smallboard.engine.bits cimport Grid, u64, u128
from smallboard.engine.core.frame cimport MAX_CELLS, Frame, Key, Move, Node
from smallboard.engine.core.store cimport Families, ResultStore
from smallboard.engine.core.symmetry cimport Symmetry
from smallboard.engine.networks.network cimport Batch, Networks, Prospect


cdef enum:
    LONGEST_PLAN = 512  # items in the certificate's step for a bound


cdef class Game:
    cdef Grid grid
    cdef u128 bit[MAX_CELLS + 1]
    cdef Symmetry symmetry
    cdef bint wide
    cdef int path  # which kernels to run
    cdef int max_moves
    cdef int index_share  # in a certified search, keys get one part in this many of the memory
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
    cdef void rank_moves(self, Frame* frame, int target, int width) noexcept nogil
    cdef bint measure(self, const Node* parent) noexcept nogil

    # A game may redefine these.
    cdef int assess_closely(self, Frame* frame, int target) noexcept nogil
    cdef void allow_memory(self, u64 memory) noexcept
    cdef Families families_in(self, ResultStore store)
    cdef int list_open_moves(self, Frame* frame, int target) noexcept nogil
    cdef void play(self, const Node* node, uint32_t code, Node* child) noexcept nogil
    cdef int spell(self, const Node* node, uint32_t code, uint32_t* spellings) noexcept nogil
    cdef void learn(self, Frame* frame, const Frame* child, uint32_t code, bint won) noexcept nogil
    cdef void loosen(self, Frame* frame, int target) noexcept nogil
    cdef bint list_kindred_moves(self, Frame* frame, int target, int* best) noexcept nogil
    cdef bint widen(self, Frame* frame) noexcept nogil
    cdef void rank_more(self, Frame* frame, int target, int width) noexcept nogil
    cdef int rank_of_pass(self, const Node* node, int target, int rating) noexcept nogil
    # And these, which tell a certificate what the shortcuts rest on.
    cdef int prepare_to_certify(self) except -1
    cdef int write_plan(self, uint32_t* items) noexcept nogil
    cdef bint next_reply(self, u128* stones, int* margin) noexcept nogil
    cdef u128 gift_of(self, const Frame* frame, bint reached) noexcept nogil
    cdef u128 pool_of(self, const Frame* frame, bint reached) noexcept nogil

    cdef void rank_again(self, Frame* frame, int target, int width) noexcept nogil
    cdef void rate(self, Frame* frame, int first, int size, int target, bint closely) noexcept nogil
    cdef bint fill_batch(self, const Node* parent, const Move* moves, int size) noexcept nogil
    cdef void key_of(self, const Node* node, Key* key) noexcept nogil


cdef inline u128 cells_of(Game game, uint32_t code) noexcept nogil:
    """The cells that a move fills or empties."""
    return game.bit[code & 255] | game.bit[code >> 8 & 255] | game.bit[code >> 16]


cdef inline bint is_node(Game game, const Node* node) noexcept nogil:
    cdef u128 misplaced = node.mover & node.other | (node.mover | node.other) & ~game.grid.board
    return not misplaced and 0 <= node.passes <= 2


cdef Node node_from(Game game, tuple triple) except *
cdef tuple triple_of(const Node* node)
cdef tuple canonical_triple(Game game, Node node)
cdef object number_of(u128 bits)
