"""Values a Wong position as a sum of small regions, if the prover keeps some cells from the enemy.

docs/internals/lemmas.md defines each term, and argues why the sum is sound. The checker works out
the values afresh, and refuses any that is higher than its own.
"""

cimport cython
from libc.string cimport memcpy, memset
from posix.mman cimport MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap

from smallboard.engine.atomics cimport fetch_soon
from smallboard.engine.bits cimport count, hashed, only_lowest, square_around, without_lowest
from smallboard.engine.networks.network cimport TARGET_PORTABLE
from smallboard.engine.search.transposition cimport ask_for_huge_pages
from smallboard.engine.wong.growth cimport twice_beside

from smallboard.engine.networks.network import TARGETS, cpu_path


cdef extern from * nogil:
    """
    #define KERNEL_SOURCE "wong/splits.h"
    #include "kernels/each_target.h"
    typedef void (*Split)(const Grid *, Splits *);
    static const Split split_kernels[] = EACH_NARROW_TARGET(split);
    """
    ctypedef void (*Split)(const Grid*, Splits*) noexcept nogil
    const Split split_kernels[]

cdef enum:
    MOST_CELLS_OF_A_REGION = 12
    # Stands for minus infinity. No gains lift it to half of this, and 64 of it fit in 16 bits.
    LOST = -400
    FIRST_CACHE_SIZE = 1 << 8
    LEAST_USEFUL_CACHE_SIZE = 1 << 14  # one large region leads to thousands
    HUGE_CACHE_SIZE = 1 << 15  # from here on it fills a huge page
    FULL_CACHE_SIZE = 1 << 20


@cython.final
cdef class Regions:
    """For one thread, on a board of up to 64 cells. Its `grid` must be set."""

    def __cinit__(self):
        if not _grow(self, FIRST_CACHE_SIZE):
            raise MemoryError
        self.most_cache_size = LEAST_USEFUL_CACHE_SIZE
        self.path = TARGETS.index(cpu_path())

    def __dealloc__(self):
        if self.cache:
            munmap(self.cache, self.cache_size * sizeof(Known))

    cdef void allow_memory(self, u64 memory) noexcept:
        cdef u64 size = min(memory // sizeof(Known), <u64>FULL_CACHE_SIZE)
        self.most_cache_size = max(self.most_cache_size, size)

    cdef void split(self, u64 prover, u64 opponent, u64 held) noexcept nogil:
        """Take the local game of a whole position."""
        cdef const Grid* grid = &self.grid
        cdef u64 open_cells = <u64>grid.board & ~(prover | opponent | held)
        cdef u64 exposed = square_around(grid, open_cells) | twice_beside(grid, opponent)
        self.game.size, self.game.held, self.breached = 0, held, 0
        _append(&self.game, prover, opponent, open_cells | held & exposed)
        split_kernels[<int>TARGET_PORTABLE](grid, &self.game)

    cdef int worth(self, bint moves_first) noexcept nogil:
        """What the prover is sure of. Far below 0 if a held cell is lost, or a region too large."""
        cdef int best = LOST, i = 0, tax
        while self.game.regions[i][0]:
            if count(self.game.regions[i][0]) > MOST_CELLS_OF_A_REGION:
                return LOST
            i += 1
        _prefetch(self, &self.game)
        cdef Value total = _value_of_game(self, &self.game, 0)
        for tax in range(TAXES):
            best = max(best, total.first[tax] if moves_first else total.second[tax] - tax)
        return best


cdef inline void _append(Splits* games, u64 prover, u64 opponent, u64 cells) noexcept nogil:
    cdef int i = games.size
    games.prover[i], games.opponent[i], games.cells[i] = prover, opponent, cells
    games.size += 1


cdef inline Value _value_of_game(Regions self, const Splits* games, int i) noexcept nogil:
    cdef Value total, part
    cdef int tax, number = 0
    for tax in range(TAXES):
        total.second[tax] = total.first[tax] = WORTH * count(games.idle[i] & ~games.held)
    while games.regions[number][i]:
        part = _value_of_region(self, games, i, games.regions[number][i])
        for tax in range(TAXES):  # the prover can move first in only one region
            total.first[tax] = max(
                total.first[tax] + part.second[tax], total.second[tax] + part.first[tax]
            )
            total.second[tax] += part.second[tax]
        if games != &self.game:
            if _is_lost(total.first[0]):
                return _lost()
        elif part.second[0] < 0:
            self.breached |= games.regions[number][i]
        number += 1
    return total


cdef Value _play_out(Regions self, const Splits* games, int i, u64 region) noexcept nogil:
    """A region's thermograph, from the games after one move of the prover's, and every threat."""
    cdef u64 prover = games.prover[i], opponent = games.opponent[i], held = games.held, cell
    cdef u64 threats = region & games.opponent_can[i], option = _option(self, games, i, region)
    cdef int move[TAXES]
    cdef int threat[TAXES]
    cdef int tax, j, gain = WORTH if option & ~held else 0, wall = 0
    cdef Value after, value
    cdef Splits children
    for tax in range(TAXES):
        move[tax], threat[tax] = LOST, LOST if threats & held else -LOST
    if threats & held:
        threats = 0

    children.held = held
    while option or threats:
        children.size = 0
        memset(children.cells, 0, sizeof(children.cells))
        if option:
            _append(&children, prover | option, opponent, region ^ option)
            option = 0
        while threats and children.size < BATCH:
            cell, threats = only_lowest(threats), without_lowest(threats)
            _append(&children, prover, opponent | cell, region ^ cell)
        split_kernels[self.path](&self.grid, &children)
        _prefetch(self, &children)
        for j in range(children.size):
            after = _value_of_game(self, &children, j)
            if children.opponent[j] == opponent:
                for tax in range(TAXES):
                    move[tax] = gain + after.second[tax] - tax
            elif _is_lost(after.first[0]):  # no other threat can be worse
                for tax in range(TAXES):
                    threat[tax] = LOST
                threats = 0
                break
            else:
                for tax in range(TAXES):
                    threat[tax] = min(threat[tax], after.first[tax] + tax)

    for tax in range(TAXES):
        wall = min(threat[tax], max(move[tax], wall))
        value.second[tax] = _or_lost(wall)
        value.first[tax] = _or_lost(max(move[tax], wall))
    return value


cdef inline u64 _option(Regions self, const Splits* games, int i, u64 region) noexcept nogil:
    """The prover's most promising move, if any. Trying the others would seldom raise the value.

    It must be one that the checker tries, and must depend only on the region's pattern.
    """
    cdef u64 options = region & games.prover_can[i], threats = region & games.opponent_can[i]
    cdef u64 lost = threats & games.held
    if lost:  # only a move on that cell can save it
        return 0 if without_lowest(lost) else options & lost
    cdef u64 urgent = (
        options & games.opponents[i] & twice_beside(&self.grid, games.opponent[i] | threats)
    )
    options = urgent & ~games.held or urgent or options
    options = options & threats or options
    # Take the one that does most to open cells, or to keep them closed to the opponent.
    cdef u64 own = region & games.provers[i] & ~games.prover_can[i]
    cdef u64 enemy = region & games.opponents[i] & ~threats, best = only_lowest(options), near
    cdef int most = -1, score
    while options:
        near = square_around(&self.grid, only_lowest(options))
        score = count(near & own) + count(near & enemy) + count(near & region & games.held)
        if score > most:
            most, best = score, only_lowest(options)
        options = without_lowest(options)
    return best


cdef inline Value _lost() noexcept nogil:
    cdef Value value
    cdef int tax
    for tax in range(TAXES):
        value.first[tax] = value.second[tax] = LOST
    return value


cdef inline bint _is_lost(int worth) noexcept nogil:
    return worth < LOST // 2


cdef inline int _or_lost(int worth) noexcept nogil:
    return LOST if _is_lost(worth) else worth


# The cache.

cdef inline Value _value_of_region(
    Regions self, const Splits* games, int i, u64 region
) noexcept nogil:
    cdef Pattern pattern = _pattern(games, i, region)
    cdef Known* known = _place(self, &pattern)
    if _is_same(&known.pattern, &pattern):
        return known.value
    cdef Value value = _play_out(self, games, i, region)
    self.misses += 1
    if self.misses > self.cache_size and 2 * self.cache_size <= self.most_cache_size:
        if not _grow(self, 2 * self.cache_size):
            self.most_cache_size = self.cache_size
    _place(self, &pattern)[0] = Known(pattern, value, 0)
    return value


cdef bint _grow(Regions self, u64 size) noexcept nogil:
    """Maps no more than is used, as `ulimit -v` counts it all. False if there is no room."""
    cdef void* mapping = mmap(
        NULL, size * sizeof(Known), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0
    )
    if mapping == MAP_FAILED:
        return False
    if size >= HUGE_CACHE_SIZE:
        ask_for_huge_pages(mapping, size * sizeof(Known))
    if self.cache:
        memcpy(mapping, self.cache, self.cache_size * sizeof(Known))
        munmap(self.cache, self.cache_size * sizeof(Known))
    self.cache, self.cache_size = <Known*>mapping, size
    return True


cdef inline void _prefetch(Regions self, const Splits* games) noexcept nogil:
    cdef Pattern pattern
    cdef int i, number
    for i in range(games.size):
        number = 0
        while games.regions[number][i]:
            pattern = _pattern(games, i, games.regions[number][i])
            fetch_soon(_place(self, &pattern))
            number += 1


cdef inline Pattern _pattern(const Splits* games, int i, u64 region) noexcept nogil:
    cdef Pattern pattern
    pattern.prover[0] = region & games.prover_near[i]
    pattern.prover[1] = region & (games.provers[i] ^ games.prover_near[i] ^ games.prover_can[i])
    pattern.opponent[0] = region & games.opponent_near[i]
    pattern.opponent[1] = (
        region & (games.opponents[i] ^ games.opponent_near[i] ^ games.opponent_can[i])
    )
    pattern.held = region & games.held
    return pattern


cdef inline Known* _place(Regions self, const Pattern* pattern) noexcept nogil:
    cdef u64 digest = hashed(hashed(pattern.prover[0]) + pattern.prover[1]) + pattern.held
    digest ^= hashed(hashed(hashed(pattern.opponent[0]) + pattern.opponent[1]))
    return self.cache + (hashed(digest ^ digest >> 32) >> 32 & (self.cache_size - 1))


cdef inline bint _is_same(const Pattern* a, const Pattern* b) noexcept nogil:
    return not (
        a.prover[0] ^ b.prover[0] | a.prover[1] ^ b.prover[1] | a.held ^ b.held
        | a.opponent[0] ^ b.opponent[0] | a.opponent[1] ^ b.opponent[1]
    )
