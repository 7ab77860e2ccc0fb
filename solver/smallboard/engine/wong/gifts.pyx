"""One search's use of the gift table. docs/internals/method.md argues why it is sound.

`reached` says whether the mover reaches the target, and so is the prover. The table holds a
prover's stones as the least of their images, and the opponent's turned likewise.
"""

cimport cython

from smallboard.engine.bits cimport count
from smallboard.engine.core.game cimport BEYOND, cells_of, loser_of, move_best_forward
from smallboard.engine.ordering.picker cimport CARE


cdef enum:
    # Added to the rank of a move: as much of the first as gifts refute of its replies.
    KNOWN_BONUS = 1000
    PROVEN_BONUS = 3000
    NEAR_MISS_BONUS = 240  # divided by the number of stones that miss


@cython.final
cdef class Gifts:
    def __init__(self, Game game not None, GiftTable table not None, uint32_t tag, Scribe scribe):
        self.game, self.table, self.tag, self.scribe = game, table, tag, scribe

    cdef bint decide(self, Frame* frame, int target, bint reached) noexcept nogil:
        """If a gift shows that the node has this result, set its bound and its lesson."""
        cdef Gift gift
        cdef Oriented key = self._orient(loser_of(&frame.node, not reached), reached)
        if not self._take_largest(
            key, loser_of(&frame.node, reached), target if reached else 1 - target, &gift
        ):
            return False
        if reached:
            frame.lower = gift.margin
        else:
            frame.upper = -gift.margin
        frame.lesson[reached] |= gift.stones & ~loser_of(&frame.node, reached)
        return True

    cdef int drop_refuted_moves(self, Frame* frame, int target) noexcept nogil:
        """Drop the listed moves that lie in gifts, and return the best of their bounds.

        The fewer gifts it takes, the more is left for the node's own gift.
        """
        cdef Oriented key = self._orient(frame.node.other, True)
        cdef u128 stones = self.game.symmetry.image(frame.node.mover, key.turn), moves = 0
        cdef int best = -BEYOND, i
        cdef Gift* gift
        _lock(self)
        cdef int size = self.table.find(key.prover, stones, 1 - target, self.found)
        if size:
            for i in range(frame.move_count):
                moves |= cells_of(self.game, frame.moves[i].code)
            moves = self.game.symmetry.image(moves, key.turn)
        while size and moves:
            gift = _most_of(self.found, size, moves)
            if not gift.stones & moves:
                break
            moves &= ~gift.stones
            best = max(best, -gift.margin)
            _cite(self, gift)
            self.game.take_gift(
                frame, self.game.symmetry.preimage(gift.stones, key.turn) & ~frame.node.mover
            )
        _unlock(self)
        return best

    cdef int find_winning_move(self, Frame* frame, int target) noexcept nogil:
        """The bound of a listed move that a gift shows to reach the target, if there is one."""
        cdef Oriented keys[MAX_CELLS]
        cdef Gift gift
        cdef int i, miss
        for i in range(frame.move_count):
            keys[i] = self._orient(
                frame.node.mover | cells_of(self.game, frame.moves[i].code), False
            )
            self.table.prefetch(keys[i].prover)
        for i in range(frame.move_count):
            miss = self.misses[frame.moves[i].code & 255] = self.table.least_miss(
                keys[i].prover, self.game.symmetry.image(frame.node.other, keys[i].turn)
            )
            if not miss and self._take_largest(keys[i], frame.node.other, target, &gift):
                frame.lesson[True] |= gift.stones & ~frame.node.other
                return gift.margin
        return -BEYOND

    cdef void favour_near_misses(self, Frame* frame) noexcept nogil:
        """A move that beat nearly the same stones is likely to meet that proof again."""
        cdef int i, miss
        for i in range(frame.move_count):
            miss = self.misses[frame.moves[i].code & 255]
            frame.moves[i].rank += NEAR_MISS_BONUS // max(miss, 1)

    cdef void favour_known_moves(self, Frame* frame, int target) noexcept nogil:
        """Where the other side has one drop left, favour moves whose replies lie in gifts."""
        cdef Oriented keys[CARE]
        cdef u128 empty = self.game.grid.board & ~(frame.node.mover | frame.node.other)
        cdef u128 other, refuted
        cdef int replies = count(empty) - 1, i, j
        move_best_forward(frame, CARE)
        for i in range(min(frame.move_count, CARE)):
            keys[i] = self._orient(
                frame.node.mover | cells_of(self.game, frame.moves[i].code), True
            )
            self.table.prefetch(keys[i].prover)
        for i in range(min(frame.move_count, CARE)):
            other = refuted = self.game.symmetry.image(frame.node.other, keys[i].turn)
            _lock(self)
            for j in range(self.table.find(keys[i].prover, other, target, self.found)):
                refuted |= self.found[j].stones
            _unlock(self)
            frame.moves[i].rank += KNOWN_BONUS * count(refuted ^ other) // replies
            frame.moves[i].rank += PROVEN_BONUS * (count(refuted ^ other) == replies)

    cdef void store(
        self, const Node* node, bint reached, u128 gift, int bound, uint32_t slot, u64 work
    ) noexcept nogil:
        """For a certificate, the table takes over a hold on `slot`."""
        cdef Oriented key = self._orient(loser_of(node, not reached), reached)
        cdef Gift entry = Gift(
            self.game.symmetry.image(loser_of(node, reached) | gift, key.turn),
            bound if reached else -bound,
            slot,
        )
        _lock(self)
        self.table.store(key.prover, &entry, work)
        _unlock(self)

    cdef inline Oriented _orient(self, u128 stones, bint moves) noexcept nogil:
        cdef int turn = self.game.symmetry.turn_to_least(&stones)
        return Oriented(self.table.prover(self.tag, self.game.grid.cells, stones, moves), turn)

    cdef bint _take_largest(
        self, Oriented key, u128 opponent, int margin, Gift* gift
    ) noexcept nogil:
        """Give and cite the largest gift that holds the opponent's stones, if any does."""
        _lock(self)
        cdef int size = self.table.find(
            key.prover, self.game.symmetry.image(opponent, key.turn), margin, self.found
        )
        if size:
            gift[0] = _most_of(self.found, size, 0)[0]
            gift.stones = self.game.symmetry.preimage(gift.stones, key.turn)
            _cite(self, gift)
        _unlock(self)
        return size


cdef inline Gift* _most_of(Gift* gifts, int size, u128 wanted) noexcept nogil:
    """The gift with the most of the wanted cells, and then with the most cells."""
    cdef int i, score, best = 0, best_score = -1
    for i in range(size):
        score = count(gifts[i].stones & wanted) << 8 | count(gifts[i].stones)
        if score > best_score:
            best, best_score = i, score
    return gifts + best


# A certificate's lock keeps a slot in the table until it is cited.

cdef inline void _lock(Gifts self) noexcept nogil:
    if self.scribe is not None:
        self.scribe.lock()


cdef inline void _cite(Gifts self, const Gift* gift) noexcept nogil:
    if self.scribe is not None:
        self.scribe.cite(gift.slot)


cdef inline void _unlock(Gifts self) noexcept nogil:
    if self.scribe is not None:
        self.scribe.unlock()
