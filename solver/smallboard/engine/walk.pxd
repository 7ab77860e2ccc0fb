from libc.stdint cimport uint32_t

from smallboard.engine.bits cimport u64
from smallboard.engine.game cimport MAX_PLIES, Frame, Game, Move


cdef extern from * nogil:
    bint is_raised "__atomic_load_n"(bint* flag, int order)
    int RELAXED "__ATOMIC_RELAXED"


cdef class Walk:
    cdef readonly Game game
    cdef Frame frames[MAX_PLIES]
    cdef Move* move_stack
    cdef readonly u64 nodes
    cdef readonly u64 work
    cdef bint stop_flag

    cdef Frame* start(self, tuple triple) except NULL
    cdef u64 count_sequences(self, Frame* frame, int depth) except? 0


cdef inline bint is_stopped(Walk walk) noexcept nogil:
    return is_raised(&walk.stop_flag, RELAXED)


cdef inline void visit(Walk walk) noexcept nogil:
    walk.nodes += 1
    walk.work += 1


cdef inline void list_moves(Walk walk, Frame* frame) noexcept nogil:
    walk.game.list_moves(frame)
    walk.work += frame.move_count // 8


cdef inline void rank_again(Walk walk, Frame* frame, int target, int how_many) noexcept nogil:
    walk.game.rank_again(frame, target, how_many)
    walk.work += min(how_many, frame.move_count) // 4


cdef inline Frame* descend(Walk walk, Frame* frame, uint32_t code) noexcept nogil:
    """The next frame, holding the node that the move leads to."""
    cdef Frame* child = frame + 1
    walk.game.play(&frame.node, code, &child.node)
    child.is_sifted = False
    child.moves = frame.moves + frame.move_count
    return child
