from libc.stdint cimport uint32_t

from smallboard.engine.atomics cimport load
from smallboard.engine.bits cimport mixed, u64
from smallboard.engine.core.frame cimport MAX_PLIES, Frame, Key, Move, Node
from smallboard.engine.core.game cimport Game


cdef class Stack:
    cdef readonly Game game
    cdef Frame frames[MAX_PLIES]
    cdef Move* move_stack
    cdef readonly u64 nodes
    cdef readonly u64 work
    cdef bint stop_flag

    cdef Frame* start(self, tuple triple) except NULL
    cdef u64 count_sequences(self, Frame* frame, int depth) except? 0


cdef inline bint is_stopped(Stack stack) noexcept nogil:
    return load(&stack.stop_flag)


cdef inline void visit(Stack stack) noexcept nogil:
    stack.nodes += 1
    stack.work += 1


cdef inline void list_moves(Stack stack, Frame* frame) noexcept nogil:
    stack.game.list_moves(frame)
    stack.work += frame.move_count // 8


cdef inline int list_open_moves(Stack stack, Frame* frame, int target) noexcept nogil:
    cdef int best = stack.game.list_open_moves(frame, target)
    stack.work += frame.move_count // 8
    return best


cdef inline void rank_again(Stack stack, Frame* frame, int target, int width) noexcept nogil:
    stack.game.rank_again(frame, target, width)
    stack.work += min(width, frame.move_count) // 4


cdef inline Frame* descend(Stack stack, Frame* frame, uint32_t code) noexcept nogil:
    """The next frame, holding the node that the move leads to."""
    cdef Frame* child = frame + 1
    stack.game.play(&frame.node, code, &child.node)
    child.is_sifted = False
    child.moves = frame.moves + frame.move_count
    return child


cdef inline int mark_of_node(Stack stack, const Node* node) noexcept nogil:
    """A hash of 31 bits. Images have the same mark."""
    cdef Key key
    stack.game.key_of(node, &key)
    return mixed(key.words[0] ^ mixed(key.words[1] ^ mixed(key.words[2]))) >> 33


cdef inline int mark_of(Stack stack, const Frame* frame, int place) noexcept nogil:
    """The mark of the node that a move leads to."""
    cdef Node node
    stack.game.play(&frame.node, frame.moves[place].code, &node)
    return mark_of_node(stack, &node)


cdef inline bint add_mark(int* marks, int size, int mark) noexcept nogil:
    """Write `mark` after the first `size`. False if it is among them, as a mirror image's is."""
    cdef int i = 0
    marks[size] = mark
    while marks[i] != mark:
        i += 1
    return i == size
