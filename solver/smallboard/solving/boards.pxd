# Between the engine's nodes and the rows of a `Batch`, whose boards run from the top left.

from libc.stdint cimport int8_t

from smallboard.engine.core.frame cimport NO_CELL, Node
from smallboard.engine.core.game cimport Game


cdef inline int index_of(Game game, int cell) noexcept nogil:
    """Where one of the engine's cells is in a flattened board; -1 for no cell."""
    cdef int row = game.grid.height - 1 - cell // game.grid.width
    return -1 if cell == NO_CELL else row * game.grid.width + cell % game.grid.width


cdef inline Node read_board(Game game, const int8_t* board, int side, int passes) noexcept nogil:
    cdef Node node = Node(0, 0, passes)
    cdef int column
    for _ in range(game.grid.height):
        for column in reversed(range(game.grid.width)):
            node.mover = node.mover << 1 | (board[column] == side)
            node.other = node.other << 1 | (board[column] == -side)
        board += game.grid.width
    return node


cdef inline void write_board(Game game, Node node, int side, int8_t* board) noexcept nogil:
    cdef int row, column, owner
    for row in reversed(range(game.grid.height)):
        for column in range(game.grid.width):
            owner = <int>(node.mover & 1) - <int>(node.other & 1)
            board[row * game.grid.width + column] = side * owner
            node.mover >>= 1
            node.other >>= 1
