"""The search stack: one thread's path down a game tree. It is allocated before any search."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdlib cimport free, malloc

from smallboard.engine.atomics cimport save
from smallboard.engine.core.game cimport node_from, triple_of


cdef class Stack:
    """`nodes` counts the positions visited; `work` also counts long move lists, to follow time."""

    def __cinit__(self, Game game not None, *_):
        self.game = game
        self.move_stack = <Move*>malloc((2 * game.grid.cells + 4) * game.max_moves * sizeof(Move))
        if not self.move_stack:
            raise MemoryError

    def __dealloc__(self):
        free(self.move_stack)

    @property
    def stopped(self):
        """Set from any thread, this ends the search in hand, and any that follow, at once."""
        return is_stopped(self)

    @stopped.setter
    def stopped(self, bint value):
        save(&self.stop_flag, value)

    def perft(self, tuple triple, int depth):
        return self.count_sequences(self.start(triple), depth) if depth else 1

    def child(self, tuple triple, int number):
        """The node after a move, counting round and round the list; None if the game is over."""
        cdef Frame* frame = self.start(triple)
        self.game.list_moves(frame)
        if not frame.move_count:
            return None
        return triple_of(&descend(self, frame, frame.moves[number % frame.move_count].code).node)

    cdef Frame* start(self, tuple triple) except NULL:
        self.frames[0].node = node_from(self.game, triple)
        self.frames[0].moves = self.move_stack
        return self.frames

    cdef u64 count_sequences(self, Frame* frame, int depth) except? 0:
        cdef uint32_t code
        cdef uint32_t spellings[2]
        cdef u64 total = 0, ways
        cdef int i
        PyErr_CheckSignals()
        self.game.list_moves(frame)
        for i in range(frame.move_count):
            code = frame.moves[i].code
            ways = self.game.spell(&frame.node, code, spellings)
            if depth > 1:
                ways *= self.count_sequences(descend(self, frame, code), depth - 1)
            total += ways
        return total
