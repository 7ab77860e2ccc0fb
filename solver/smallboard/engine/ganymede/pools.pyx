"""One search's use of the table of families in Ganymede. See docs/internals/method.md.

A late game is mostly the loser filling their own territory, in every order. A result with a pool
stands for all those orders at once. It goes in the table only if the loser has territory.
"""

cimport cython

from smallboard.engine.bits cimport count, lowest, u128, without_lowest
from smallboard.engine.core.family_table cimport Oriented, Prover
from smallboard.engine.core.frame cimport INFINITE_MARGIN
from smallboard.engine.core.stack cimport Stack
from smallboard.engine.ganymede.disks cimport largest_group, lowest_group
from smallboard.engine.parameters cimport SMALL_WIDTH


cdef enum:
    MOST_CITED = 64  # families, in dropping the moves of one node; a word can name any of them


def last_pool(Stack stack not None, bint reached):
    """The pool of a search's last test."""
    return notes_of(stack.frames).pool[reached]


@cython.final
cdef class Pools(Families):
    def __init__(self, Game game not None, ResultStore store not None):
        self.game, self.store, self.table = game, store, store.table.families

    cdef bint recall(self, Frame* frame, int target) noexcept nogil:
        cdef u64 mover = <u64>frame.node.mover, other = <u64>frame.node.other
        cdef bint may_win = has_territory(&self.game.grid, other)
        cdef bint may_lose = has_territory(&self.game.grid, mover)
        cdef Oriented winning, losing
        cdef Family family
        if may_win:
            winning = _orient(self, mover, True, count(other), frame.node.passes)
        if may_lose:
            losing = _orient(self, other, False, count(mover), frame.node.passes)
        if may_win and _take_widest(self, winning, other, target, &family):
            frame.lower, notes_of(frame).pool[True] = family.margin, _pool_of(&family)
            return True
        if may_lose and _take_widest(self, losing, mover, 1 - target, &family):
            frame.upper, notes_of(frame).pool[False] = -family.margin, _pool_of(&family)
            return True
        return False

    cdef int drop_known_moves(self, Frame* frame, int target) noexcept nogil:
        cdef u64 mover = <u64>frame.node.mover
        cdef int best = -INFINITE_MARGIN, i
        if not frame.move_count or not has_territory(&self.game.grid, mover):
            return best
        cdef Oriented key = _orient(self, <u64>frame.node.other, True, count(mover) + 1, 0)
        mover = <u64>self.game.symmetry.image(mover, key.turn)
        self.store.lock()
        cdef int size = self.table.find_near(key.prover, mover, 1, 2, 1 - target, self.found)
        size = min(size, MOST_CITED)
        for i in range(size):
            _turn_back(self, &self.found[i], key.turn)
        cdef u64 used = _drop_members(self, frame, size) if size else 0
        while used:
            best = max(best, -self.found[lowest(used)].margin)
            self.store.cite(self.found[lowest(used)].slot)
            used = without_lowest(used)
        self.store.unlock()
        return best

    cdef int find_winning_move(self, Frame* frame, int target, int width) noexcept nogil:
        cdef u64 mover = <u64>frame.node.mover, other = <u64>frame.node.other
        cdef Oriented keys[SMALL_WIDTH]
        cdef Family family
        cdef uint32_t code
        cdef int i
        width = min(width, SMALL_WIDTH) if has_territory(&self.game.grid, other) else 0
        for i in range(width):
            code = frame.moves[i].code
            keys[i] = _orient(
                self, mover ^ <u64>cells_of(self.game, code), False, count(other),
                frame.node.passes + 1 if code == PASS else 0,
            )
        for i in range(width):
            if _take_widest(self, keys[i], other, target, &family):
                notes_of(frame).pool[True] = pool_before(
                    self.game, self.rays, frame, frame.moves[i].code, _pool_of(&family)
                )
                return family.margin
        return -INFINITE_MARGIN

    cdef void hear_of_dropped_move(self, Frame* frame, uint32_t code) noexcept nogil:
        narrow_hope(frame, <u64>(frame.node.mover ^ cells_of(self.game, code)), 0)

    cdef bint put(self, const Frame* frame, bint reached, uint32_t slot, u64 work) noexcept nogil:
        cdef u64 prover = <u64>(frame.node.mover if reached else frame.node.other)
        cdef u64 loser = <u64>(frame.node.other if reached else frame.node.mover)
        cdef u64 pool = notes_of(frame).pool[reached]
        if not pool or not has_territory(&self.game.grid, loser):
            return False
        cdef Oriented key = _orient(self, prover, reached, count(loser), frame.node.passes)
        cdef Family family = Family(
            self.game.symmetry.image(loser | pool, key.turn),
            <u64>self.game.symmetry.image(loser & ~pool, key.turn),
            frame.lower if reached else -frame.upper,
            slot,
        )
        self.store.lock()
        self.table.store(key.prover, &family, work)
        self.store.unlock()
        return True


cdef u64 pool_for_the_score(const Grid* grid, u64 prover, u64 loser, int margin) noexcept nogil:
    """A pool within which the prover's present lead stays at least `margin`."""
    cdef u64 pool = largest_pool(grid, prover, loser), rest = loser | pool, group
    cdef int allowed = largest_group(grid, prover) - margin
    while pool and count(rest) > allowed:
        group = lowest_group(grid, rest)
        rest ^= group
        if min(count(group), count(loser & group) + count(loser & pool & ~group)) > allowed:
            pool = if_useful(pool & (group if count(loser & group) <= allowed else ~group), loser)
            rest = loser | pool
    return pool


cdef u64 _drop_members(Pools self, Frame* frame, int size) noexcept nogil:
    """Drop the moves that lead into the families just found, and say which of those were used."""
    cdef u64 after, used = 0
    cdef int kept = 0, i, j, chosen = 0, shared, most
    for i in range(frame.move_count):
        after, most = <u64>(frame.node.mover ^ cells_of(self.game, frame.moves[i].code)), -1
        for j in range(0 if frame.moves[i].code == PASS else size):
            if not (after & ~<u64>self.found[j].most | self.found[j].least & ~after):
                shared = count(_pool_of(&self.found[j]) & notes_of(frame).hope)
                if shared > most:
                    chosen, most = j, shared
        if most < 0:
            frame.moves[kept] = frame.moves[i]
            kept += 1
        else:
            narrow_hope(frame, after, _pool_of(&self.found[chosen]))
            used |= <u64>1 << chosen
    frame.move_count = kept
    return used


cdef inline u64 _pool_of(const Family* family) noexcept nogil:
    return <u64>family.most & ~family.least


cdef inline Oriented _orient(
    Pools self, u64 prover, bint moves, int losers_disks, int passes
) noexcept nogil:
    cdef u128 disks = prover
    cdef int turn = self.game.symmetry.turn_to_least(&disks)
    cdef Prover key = self.table.prover(
        self.store.tag, self.game.grid.cells, disks, moves, losers_disks << 2 | passes
    )
    self.table.prefetch(key)
    return Oriented(key, turn)


cdef inline void _turn_back(Pools self, Family* family, int turn) noexcept nogil:
    family.most = self.game.symmetry.preimage(family.most, turn)
    family.least = <u64>self.game.symmetry.preimage(family.least, turn)


cdef bint _take_widest(
    Pools self, Oriented key, u64 loser, int margin, Family* family
) noexcept nogil:
    """Give and cite the position's family with the largest pool, if it has any."""
    self.store.lock()
    cdef int i, size = self.table.find(
        key.prover, self.game.symmetry.image(loser, key.turn), margin, self.found
    )
    for i in range(size):
        if not i or count(_pool_of(&self.found[i])) > count(_pool_of(family)):
            family[0] = self.found[i]
    if size:
        _turn_back(self, family, key.turn)
        self.store.cite(family.slot)
    self.store.unlock()
    return size
