"""Every legal move of many positions, as arrays."""

from libc.stdint cimport int8_t, int64_t, uint32_t

from smallboard.bulk.boards cimport index_of, read_board, write_board
from smallboard.engine.game cimport Frame, Node
from smallboard.engine.walk cimport Walk


def count_moves(
    Walk walk not None,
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
        frame, counts[row] = _listed(walk, &boards[row, 0, 0], sides[row], passes[row]), 0
        for i in range(frame.move_count):
            counts[row] += walk.game.spell(&frame.node, frame.moves[i].code, spellings)


def play_moves(
    Walk walk not None,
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
        frame = _listed(walk, &boards[row, 0, 0], sides[row], passes[row])
        for i in range(frame.move_count):
            walk.game.play(&frame.node, frame.moves[i].code, &child)
            for way in range(walk.game.spell(&frame.node, frame.moves[i].code, spellings)):
                for part in range(3):
                    moves[done, part] = index_of(walk.game, spellings[way] >> 8 * part & 255)
                write_board(walk.game, child, -sides[row], &child_boards[done, 0, 0])
                child_passes[done] = child.passes
                done += 1


cdef Frame* _listed(Walk walk, const int8_t* board, int side, int passes) noexcept:
    walk.frames[0].node = read_board(walk.game, board, side, passes)
    walk.frames[0].moves = walk.move_stack
    walk.game.list_moves(walk.frames)
    return walk.frames
