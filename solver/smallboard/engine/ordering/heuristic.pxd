cimport cython

from smallboard.engine.core.frame cimport Frame, Move, Node
from smallboard.engine.core.stack cimport Stack
from smallboard.engine.parameters cimport HEURISTIC_WIDTH


# Rating a node's moves costs far more than anything else here, so its best ones are kept.
cdef struct Note:
    Node node
    Move moves[HEURISTIC_WIDTH]  # best rated first
    int move_count
    int favourite  # the move that did best when last searched
    int depth, lower, upper  # what that search made of the node, in POINTs

cdef struct Slot:
    Note note
    char in_use  # by a thread; another then does without


@cython.final
cdef class HeuristicSearch:
    cdef Slot* slots

    cdef int search(
        self, Stack stack, Frame* frame, int depth, int alpha, int beta, int expected
    ) noexcept nogil
    cdef int search_moves(
        self, Stack stack, Frame* frame, Note* note, int depth, int alpha, int beta
    ) noexcept nogil
    cdef int search_move(
        self, Stack stack, Frame* frame, Move move, int depth, int alpha, int beta
    ) noexcept nogil
    cdef bint recall(self, const Node* node, Note* note) noexcept nogil
    cdef void keep(self, const Note* note) noexcept nogil
    cdef Slot* slot_of(self, const Node* node) noexcept nogil
