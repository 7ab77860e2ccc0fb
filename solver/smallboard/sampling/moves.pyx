"""Every legal move of many positions, as arrays."""

from libc.stdint cimport int8_t, int64_t, uint32_t

from smallboard.engine.core.frame cimport Frame, Node
from smallboard.engine.core.stack cimport Stack
from smallboard.solving.boards cimport index_of, read_board, write_board


def count_moves(
    Stack stack not None,
    const int8_t[:, :, ::1] boards,
    const int8_t[::1] sides,
    const int8_t[::1] passes,
    int64_t[::1] counts,
):
    cdef uint32_t spellings[2]
    cdef Frame* frame
    cdef Py_ssize_t row
    cdef int i
    for row in range(sides.shape[0]):
        frame, counts[row] = _listed(stack, &boards[row, 0, 0], sides[row], passes[row]), 0
        for i in range(frame.move_count):
            counts[row] += stack.game.spell(&frame.node, frame.moves[i].code, spellings)


def play_moves(
    Stack stack not None,
    const int8_t[:, :, ::1] boards,
    const int8_t[::1] sides,
    const int8_t[::1] passes,
    int8_t[:, ::1] moves,
    int8_t[:, :, ::1] child_boards,
    int8_t[::1] child_passes,
):
    """Fill in a row for each move that `count_moves` counts: its cells, and where it leads."""
    cdef uint32_t spellings[2]
    cdef Frame* frame
    cdef Node child
    cdef Py_ssize_t row, done = 0
    cdef int i, way, part
    for row in range(sides.shape[0]):
        frame = _listed(stack, &boards[row, 0, 0], sides[row], passes[row])
        for i in range(frame.move_count):
            stack.game.play(&frame.node, frame.moves[i].code, &child)
            for way in range(stack.game.spell(&frame.node, frame.moves[i].code, spellings)):
                for part in range(3):
                    moves[done, part] = index_of(stack.game, spellings[way] >> 8 * part & 255)
                write_board(stack.game, child, -sides[row], &child_boards[done, 0, 0])
                child_passes[done] = child.passes
                done += 1


cdef Frame* _listed(Stack stack, const int8_t* board, int side, int passes) noexcept:
    stack.frames[0].node = read_board(stack.game, board, side, passes)
    stack.frames[0].moves = stack.move_stack
    stack.game.list_moves(stack.frames)
    return stack.frames
