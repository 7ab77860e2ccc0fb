"""One search's gifts, in the family table. docs/internals/method.md argues why it is sound.

`reached` says whether the mover reaches the target, and so is the prover. The table holds a
prover's stones as the least of their images, and the opponent's turned likewise.
"""

cimport cython
from libc.stdint cimport uint32_t

from smallboard.engine.core.family_table cimport Oriented
from smallboard.engine.core.frame cimport INFINITE_MARGIN, PASS, move_best_forward
from smallboard.engine.core.game cimport cells_of, number_of
from smallboard.engine.core.stack cimport Stack
from smallboard.engine.parameters cimport (
    GIFT_BONUS,
    GIFT_BONUS_FOR_ALL,
    NEAR_MISS_BONUS,
    SMALL_WIDTH,
)


def last_gift(Stack stack not None, bint reached):
    """The gift of a search's last test."""
    return number_of(notes_of(stack.frames).gift[reached])


@cython.final
cdef class Gifts(Families):
    def __init__(self, Game game not None, int drops, ResultStore store not None):
        self.game, self.drops, self.store, self.table = game, drops, store, store.table.families

    cdef bint recall(self, Frame* frame, int target) noexcept nogil:
        return not frame.is_sifted and (
            _decide(self, frame, target, True) or _decide(self, frame, target, False)
        )

    cdef int drop_known_moves(self, Frame* frame, int target) noexcept nogil:
        cdef int best = -INFINITE_MARGIN
        if frame.moves[0].code == PASS:
            return best
        if losers_drops(self.drops, &frame.node, False) <= 1:
            best = _drop_refuted_moves(self, frame, target)
        if not losers_drops(self.drops, &frame.node, True):
            best = max(best, _find_winning_move(self, frame, target))
        return best

    cdef bint holds_replies(self, const Node* node) noexcept nogil:
        return losers_drops(self.drops, node, True) <= 1

    cdef void favour_known_moves(self, Frame* frame, int target) noexcept nogil:
        cdef int drops = losers_drops(self.drops, &frame.node, True)
        if not drops:
            _favour_near_misses(self, frame)
        elif drops == 1 and frame.transposes:
            _favour_refuted_drops(self, frame, target)

    cdef bint put(self, const Frame* frame, bint reached, uint32_t slot, u64 work) noexcept nogil:
        if losers_drops(self.drops, &frame.node, reached):
            return False
        cdef Oriented key = _orient(self, loser_of(&frame.node, not reached), reached)
        cdef u128 stones = loser_of(&frame.node, reached) | notes_of(frame).gift[reached]
        cdef int margin = frame.lower if reached else -frame.upper
        cdef Family gift = Family(self.game.symmetry.image(stones, key.turn), 0, margin, slot)
        self.store.lock()
        self.table.store(key.prover, &gift, work)
        self.store.unlock()
        return True


cdef inline bint _decide(Gifts self, Frame* frame, int target, bint reached) noexcept nogil:
    """If a gift shows that the node has this result, set its bound and its own gift."""
    cdef Family gift
    cdef u128 loser = loser_of(&frame.node, reached)
    if losers_drops(self.drops, &frame.node, reached):
        return False
    cdef Oriented key = _orient(self, loser_of(&frame.node, not reached), reached)
    if not _take_largest(self, key, loser, target if reached else 1 - target, &gift):
        return False
    if reached:
        frame.lower = gift.margin
    else:
        frame.upper = -gift.margin
    notes_of(frame).gift[reached] |= gift.most & ~loser
    return True


cdef int _drop_refuted_moves(Gifts self, Frame* frame, int target) noexcept nogil:
    """Drop the listed moves that lie in gifts, and return the best of their bounds.

    The fewer gifts it takes, the more is left for the node's own gift.
    """
    cdef Oriented key = _orient(self, frame.node.other, True)
    cdef u128 stones = self.game.symmetry.image(frame.node.mover, key.turn), moves = 0, cells
    cdef int best = -INFINITE_MARGIN, i
    cdef Family* gift
    self.store.lock()
    cdef int size = self.table.find(key.prover, stones, 1 - target, self.found)
    if size:
        for i in range(frame.move_count):
            moves |= cells_of(self.game, frame.moves[i].code)
        moves = self.game.symmetry.image(moves, key.turn)
    while size and moves:
        gift = _most_of(self.found, size, moves)
        if not gift.most & moves:
            break
        moves &= ~gift.most
        best = max(best, -gift.margin)
        self.store.cite(gift.slot)
        cells = self.game.symmetry.preimage(gift.most, key.turn) & ~frame.node.mover
        take_gift(self.game, self.drops, frame, cells)
    self.store.unlock()
    return best


cdef int _find_winning_move(Gifts self, Frame* frame, int target) noexcept nogil:
    """The bound of a listed move that a gift shows to reach the target, if there is one."""
    cdef Oriented keys[MAX_CELLS]
    cdef Family gift
    cdef int i, miss
    for i in range(frame.move_count):
        keys[i] = _orient(self, _after(self, frame, i), False)
        self.table.prefetch(keys[i].prover)
    for i in range(frame.move_count):
        miss = self.misses[frame.moves[i].code & 255] = self.table.least_miss(
            keys[i].prover, self.game.symmetry.image(frame.node.other, keys[i].turn)
        )
        if not miss and _take_largest(self, keys[i], frame.node.other, target, &gift):
            notes_of(frame).gift[True] |= gift.most & ~frame.node.other
            return gift.margin
    return -INFINITE_MARGIN


cdef inline void _favour_near_misses(Gifts self, Frame* frame) noexcept nogil:
    """A move that beat nearly the same stones is likely to meet that proof again."""
    cdef int i, miss
    for i in range(frame.move_count):
        miss = self.misses[frame.moves[i].code & 255]
        frame.moves[i].rank += NEAR_MISS_BONUS // max(miss, 1)


cdef void _favour_refuted_drops(Gifts self, Frame* frame, int target) noexcept nogil:
    """The other side has one drop left. Favour the moves after which gifts refute most."""
    cdef Oriented keys[SMALL_WIDTH]
    cdef u128 empty = self.game.grid.board & ~(frame.node.mover | frame.node.other)
    cdef u128 other, refuted
    cdef int replies = count(empty) - 1, width = min(frame.move_count, SMALL_WIDTH), i, j
    move_best_forward(frame, SMALL_WIDTH)
    for i in range(width):
        keys[i] = _orient(self, _after(self, frame, i), True)
        self.table.prefetch(keys[i].prover)
    for i in range(width):
        other = refuted = self.game.symmetry.image(frame.node.other, keys[i].turn)
        self.store.lock()
        for j in range(self.table.find(keys[i].prover, other, target, self.found)):
            refuted |= self.found[j].most
        self.store.unlock()
        frame.moves[i].rank += GIFT_BONUS * count(refuted ^ other) // replies
        frame.moves[i].rank += GIFT_BONUS_FOR_ALL * (count(refuted ^ other) == replies)


cdef inline u128 _after(Gifts self, const Frame* frame, int i) noexcept nogil:
    """The mover's stones after one of the listed moves."""
    return frame.node.mover | cells_of(self.game, frame.moves[i].code)


cdef inline Oriented _orient(Gifts self, u128 stones, bint moves) noexcept nogil:
    cdef int turn = self.game.symmetry.turn_to_least(&stones)
    return Oriented(self.table.prover(self.store.tag, self.game.grid.cells, stones, moves, 0), turn)


cdef bint _take_largest(
    Gifts self, Oriented key, u128 opponent, int margin, Family* gift
) noexcept nogil:
    """Give and cite the largest gift that holds the opponent's stones, if any does."""
    self.store.lock()
    cdef int size = self.table.find(
        key.prover, self.game.symmetry.image(opponent, key.turn), margin, self.found
    )
    if size:
        gift[0] = _most_of(self.found, size, 0)[0]
        gift.most = self.game.symmetry.preimage(gift.most, key.turn)
        self.store.cite(gift.slot)
    self.store.unlock()
    return size


cdef inline Family* _most_of(Family* gifts, int size, u128 wanted) noexcept nogil:
    """The gift with the most of the wanted cells, and then with the most cells."""
    cdef int i, score, best = 0, best_score = -1
    for i in range(size):
        score = count(gifts[i].most & wanted) << 8 | count(gifts[i].most)
        if score > best_score:
            best, best_score = i, score
    return gifts + best
