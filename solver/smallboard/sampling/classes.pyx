"""Names positions so that turns and reflections of one another, and no others, share a name."""

from libc.stdint cimport int8_t

from smallboard.engine.core.frame cimport Key, Node
from smallboard.engine.core.game cimport Game
from smallboard.solving.boards cimport read_board


cdef enum:
    NAME_BYTES = 24  # the last word of a position's key is empty


def classes_of(
    Game game not None,
    const int8_t[:, :, ::1] boards,
    const int8_t[::1] sides,
    const int8_t[::1] passes,
):
    if (boards.shape[1], boards.shape[2]) != (game.grid.height, game.grid.width):
        raise ValueError(f"these are not boards of {game.rules}")
    cdef Node node
    cdef Key key
    cdef Py_ssize_t row
    names = []
    for row in range(sides.shape[0]):
        node = read_board(game, &boards[row, 0, 0], sides[row], passes[row])
        game.key_of(&node, &key)
        key.words[2] = key.words[2] << 1 | (sides[row] < 0)
        names.append((<char*>key.words)[:NAME_BYTES])
    return names
