"""The heuristic search: a depth-limited alpha-beta that plays where nothing can be proven.

It has no access to the transposition table, so none of its guesses can become a bound.
"""

cimport cython
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from smallboard.engine.atomics cimport try_lock, unlock
from smallboard.engine.bits cimport hashed, u64
from smallboard.engine.core.frame cimport (
    INFINITE_MARGIN,
    INFINITE_RANK,
    NO_TARGET,
    Frame,
    Move,
    Node,
    move_best_forward,
)
from smallboard.engine.core.stack cimport Stack, descend, is_stopped, list_moves, rank_again, visit
from smallboard.engine.parameters cimport (
    HEURISTIC_DOUBT,
    HEURISTIC_FEW_MOVES,
    HEURISTIC_LARGE_WIDTH,
    HEURISTIC_LATE_MOVES,
    HEURISTIC_SMALL_WIDTH,
    HEURISTIC_WIDTH,
    POINT,
)


cdef enum:
    NOTE_BITS = 16


@cython.final
cdef class HeuristicSearch:
    """The notes of one question. Any number of threads may search with them, each on a `Stack`."""

    def __cinit__(self):
        self.slots = <Slot*>calloc(1 << NOTE_BITS, sizeof(Slot))
        if not self.slots:
            raise MemoryError

    def __dealloc__(self):
        free(self.slots)

    def margin(
        self, Stack stack not None, tuple triple, int depth, double expected,
        double enough=INFINITE_MARGIN,
    ):
        """The mover's likely margin, `depth` moves on; if it is `enough`, it may be even more.

        None if the stack was stopped.
        """
        cdef Frame* frame = stack.start(triple)
        cdef int value, beta = <int>(min(enough, INFINITE_MARGIN) * POINT)
        with nogil:
            value = self.search(stack, frame, depth, -INFINITE_RANK, beta, <int>(expected * POINT))
        return None if is_stopped(stack) else value / <double>POINT

    cdef int search(
        self, Stack stack, Frame* frame, int depth, int alpha, int beta, int expected
    ) noexcept nogil:
        """A fail-soft alpha-beta in POINTs. `expected` is the network's own view of the node."""
        visit(stack)
        stack.game.assess(frame, _points_above(max(alpha + 1, min(expected, beta))))
        cdef int lower = frame.lower * POINT, upper = frame.upper * POINT, value
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper

        cdef Note note
        if not self.recall(&frame.node, &note):
            _rate_moves(stack, frame, &note)
            self.keep(&note)
        if note.depth >= depth > 0:
            if note.lower >= beta or note.lower == note.upper:
                return note.lower
            if note.upper <= alpha:
                return note.upper
        if depth <= 0:
            # The best of many noisy ratings flatters the mover, so it counts for only a part.
            return max(lower, min((note.moves[0].rank + 2 * expected) // 3, upper))

        value = max(lower, min(self.search_moves(stack, frame, &note, depth, alpha, beta), upper))
        if not is_stopped(stack):
            note.depth = depth
            note.lower = value if value > alpha else -INFINITE_RANK
            note.upper = value if value < beta else INFINITE_RANK
            self.keep(&note)
        return value

    cdef int search_moves(
        self, Stack stack, Frame* frame, Note* note, int depth, int alpha, int beta
    ) noexcept nogil:
        """Search the favourite, then look at the rest less deeply, unless they prove better."""
        cdef int first = note.favourite, i, value, floor, shortened
        frame.move_count = 0
        cdef int best = self.search_move(stack, frame, note.moves[first], depth, alpha, beta)
        for i in range(note.move_count):
            if best >= beta or is_stopped(stack):
                break
            if i == first:
                continue
            floor = max(alpha, best)
            shortened = depth - (i + HEURISTIC_LATE_MOVES - 1) // HEURISTIC_LATE_MOVES
            shortened -= (note.moves[0].rank - note.moves[i].rank) // HEURISTIC_DOUBT
            if shortened > 0:
                value = self.search_move(stack, frame, note.moves[i], shortened, floor, floor + 1)
            elif shortened < 0:
                continue
            else:
                value = note.moves[i].rank
            if value > floor:
                value = self.search_move(stack, frame, note.moves[i], depth, floor, beta)
            if value > floor:
                note.favourite = i
            best = max(best, value)
        return best

    cdef int search_move(
        self, Stack stack, Frame* frame, Move move, int depth, int alpha, int beta
    ) noexcept nogil:
        cdef Frame* child = descend(stack, frame, move.code)
        return -self.search(stack, child, depth - 1, -beta, -alpha, -move.rank)

    cdef bint recall(self, const Node* node, Note* note) noexcept nogil:
        cdef Slot* slot = self.slot_of(node)
        if not try_lock(&slot.in_use):
            return False
        note[0] = slot.note
        unlock(&slot.in_use)
        return (
            note.move_count > 0 and note.node.mover == node.mover
            and note.node.other == node.other and note.node.passes == node.passes
        )

    cdef void keep(self, const Note* note) noexcept nogil:
        cdef Slot* slot = self.slot_of(&note.node)
        if try_lock(&slot.in_use):
            slot.note = note[0]
            unlock(&slot.in_use)

    cdef Slot* slot_of(self, const Node* node) noexcept nogil:
        cdef u64 mixed = hashed(node.mover) ^ hashed(hashed(node.other) >> 16 ^ <u64>node.passes)
        return &self.slots[mixed >> (64 - NOTE_BITS)]


cdef void _rate_moves(Stack stack, Frame* frame, Note* note) noexcept nogil:
    list_moves(stack, frame)
    if frame.move_count <= HEURISTIC_FEW_MOVES:
        rank_again(stack, frame, NO_TARGET, HEURISTIC_FEW_MOVES)
    else:
        stack.game.rank_moves(frame, NO_TARGET, HEURISTIC_SMALL_WIDTH)
        rank_again(stack, frame, NO_TARGET, HEURISTIC_LARGE_WIDTH)
    note.node, note.move_count = frame.node, min(frame.move_count, HEURISTIC_WIDTH)
    note.favourite = note.depth = 0
    move_best_forward(frame, note.move_count)
    memcpy(note.moves, frame.moves, note.move_count * sizeof(Move))


cdef inline int _points_above(int value) noexcept nogil:
    """`value` in whole points, rounded up."""
    return (value + 2 * INFINITE_RANK + POINT - 1) // POINT - 2 * INFINITE_MARGIN
