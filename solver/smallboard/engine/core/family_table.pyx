"""The table of families: for each set of a prover's stones, the sets of the opponent's it beats.

One entry decides every position in which the opponent's stones lie between two sets, so it does the
work of many entries of a transposition table. Keys are exact.

Threads. The lists are spread over shards, each with a lock. A thread that cannot soon get one does
without: it finds nothing, or stores nothing.

Memory. A shard that outgrows its share drops the lists that are worth least for their size.
"""

cimport cython
from libc.stdint cimport UINT32_MAX, int8_t, uint8_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from smallboard.engine.atomics cimport fetch_soon, load, save, try_lock, unlock
from smallboard.engine.bits cimport __builtin_clzll, count, hashed, mixed

from smallboard.engine.networks.network import TARGETS, cpu_path


cdef extern from * nogil:
    """
    #define KERNEL_SOURCE "kernels/subsets.h"
    #include "kernels/each_target.h"
    typedef int (*Scan)(const u64 *, int, u64, u64, uint16_t *);
    static const Scan scan_kernels[] = EACH_TARGET(scan);
    typedef int (*Miss)(const u64 *, int, u64);
    static const Miss miss_kernels[] = EACH_TARGET(least_miss);
    """
    ctypedef int (*Scan)(const u64*, int, u64, u64, uint16_t*) noexcept nogil
    const Scan scan_kernels[]
    ctypedef int (*Miss)(const u64*, int, u64) noexcept nogil
    const Miss miss_kernels[]
    FamilyList* load_index "sb_load"(FamilyList** place)
    void save_index "sb_save"(FamilyList** place, FamilyList* value)

cdef enum:
    CELLS_IN_A_WORD = 56
    # Where a Prover has what is not a stone.
    STATE_SHIFT = 81
    MOVES_BIT = 96
    TWO_WORDS_BIT = 97
    TAG_SHIFT = 98
    FIRST_PLACES = 8
    FIRST_CAPACITY = 3  # the smallest block that malloc gives
    MALLOC_OVERHEAD = 16
    TRIES_FOR_A_LOCK = 1000
    GRADES = 48
    FAR = 1 << 16  # the miss, where there is no family

cdef u64 WORD_CELLS = (<u64>1 << CELLS_IN_A_WORD) - 1


@cython.final
cdef class FamilyTable:
    def __cinit__(self, u64 memory):
        self.memory = memory
        self.path = TARGETS.index(cpu_path())

    def __dealloc__(self):
        cdef u64 place
        cdef int number
        for number in range(SHARDS):
            for place in range(self.shards[number].places):
                free(self.shards[number].index[place].words)
            free(self.shards[number].index)

    cdef Prover prover(
        self, uint32_t tag, int cells, u128 stones, bint moves, int state
    ) noexcept nogil:
        """`state` is whatever else a game tells apart, in 15 bits. With 0, `least` is empty."""
        stones |= <u128>state << <int>STATE_SHIFT
        cdef bint has_two_words = cells > CELLS_IN_A_WORD or self.release != NULL
        return stones | <u128>(moves | has_two_words << 1 | tag << 2) << <int>MOVES_BIT

    cdef void prefetch(self, Prover prover) noexcept nogil:
        cdef u64 digest = _hash(prover)
        cdef Shard* shard = _shard(self, digest)
        fetch_soon(load_index(&shard.index) + (digest & (load(&shard.places) - 1)))

    cdef int find(self, Prover prover, u128 opponent, int margin, Family* found) noexcept nogil:
        """Give the families that hold the opponent's stones and are sure of `margin`."""
        cdef u64 digest = _hash(prover)
        cdef Shard* shard = _shard(self, digest)
        cdef uint16_t places[MOST_FAMILIES + 1]
        cdef int i, size = 0
        if not _lock(shard):
            return 0
        cdef FamilyList* items = _place(shard, prover, digest) if shard.lists else NULL
        if items and items.words:
            for i in range(
                scan_kernels[self.path](
                    items.words, items.size, ~<u64>0, <u64>opponent & WORD_CELLS, places
                )
            ):
                found[size] = _read(items, places[i])
                if found[size].margin >= margin and not (
                    opponent & ~found[size].most | found[size].least & ~opponent
                ):
                    size += 1
                    _note_use(items, places[i])
        unlock(&shard.is_locked)
        return size

    cdef int find_near(
        self, Prover prover, u64 opponent, int fewer, int more, int margin, Family* found
    ) noexcept nogil:
        """As `find`, if the opponent may first take away `fewer` stones and add `more`."""
        cdef u64 digest = _hash(prover)
        cdef Shard* shard = _shard(self, digest)
        cdef int place, size = 0
        if not _lock(shard):
            return 0
        cdef FamilyList* items = _place(shard, prover, digest) if shard.lists else NULL
        for place in range(items.size if items and items.words else 0):
            if count(opponent & WORD_CELLS & ~items.words[place]) <= fewer:
                found[size] = _read(items, place)
                if found[size].margin >= margin:
                    size += count(found[size].least & ~opponent) <= more
        unlock(&shard.is_locked)
        return size

    cdef int least_miss(self, Prover prover, u128 opponent) noexcept nogil:
        """The fewest of the opponent's stones that lie outside one family; a hint, and no proof."""
        cdef u64 digest = _hash(prover)
        cdef Shard* shard = _shard(self, digest)
        cdef int miss = FAR
        if not _lock(shard):
            return miss
        cdef FamilyList* items = _place(shard, prover, digest) if shard.lists else NULL
        if items and items.words:
            miss = miss_kernels[self.path](items.words, items.size, <u64>opponent & WORD_CELLS)
        unlock(&shard.is_locked)
        return miss

    cdef void store(self, Prover prover, const Family* family, u64 work) noexcept nogil:
        """The table takes over the caller's hold on the family's slot."""
        cdef u64 digest = _hash(prover)
        cdef Shard* shard = _shard(self, digest)
        cdef FamilyList* items = NULL
        if _lock(shard):
            if shard.bytes > load(&self.memory) // SHARDS:
                _evict(self, shard)
            items = _list_for(self, shard, prover, digest)
            if items:
                _add(self, shard, items, family)
                items.worth = min(items.worth + work, <u64>UINT32_MAX)
            unlock(&shard.is_locked)
        if not items:
            _let_go(self, family.slot)

    cdef u64 bytes_in_use(self) noexcept nogil:
        cdef u64 total = 0
        cdef int number
        for number in range(SHARDS):
            total += load(&self.shards[number].bytes)
        return total


cdef inline u64 _hash(Prover prover) noexcept nogil:
    return mixed(<u64>prover + hashed(<u64>(prover >> 64)))


cdef inline Shard* _shard(FamilyTable table, u64 digest) noexcept nogil:
    return &table.shards[(digest >> 48) % SHARDS]


cdef inline bint _lock(Shard* shard) noexcept nogil:
    for _ in range(TRIES_FOR_A_LOCK):
        if try_lock(&shard.is_locked):
            return True
    return False


cdef inline void _let_go(FamilyTable table, uint32_t slot) noexcept nogil:
    if table.release:
        table.release(table.holder, slot)


# One list.

cdef inline Prover _prover_of(const FamilyList* items) noexcept nogil:
    return <u128>items.prover[1] << 64 | items.prover[0]


cdef inline bint _has_two_words(const FamilyList* items) noexcept nogil:
    return items.prover[1] >> (TWO_WORDS_BIT - 64) & 1


cdef inline bint _has_least(const FamilyList* items) noexcept nogil:
    return <uint32_t>items.prover[1] >> (STATE_SHIFT - 64) != 0


cdef inline u64* _least(const FamilyList* items) noexcept nogil:
    return items.words + items.capacity * (1 + _has_two_words(items))


cdef inline int _arrays(const FamilyList* items) noexcept nogil:
    return 1 + _has_two_words(items) + _has_least(items)


cdef inline u64 _bytes(FamilyTable table, const FamilyList* items) noexcept nogil:
    return items.capacity * (sizeof(u64) * _arrays(items) + table.slot_bytes) + MALLOC_OVERHEAD


cdef inline Family _read(const FamilyList* items, int place) noexcept nogil:
    cdef u64 word = items.words[place]
    cdef u64 second = items.words[items.capacity + place] if _has_two_words(items) else 0
    return Family(
        word & WORD_CELLS | <u128><uint32_t>second << <int>CELLS_IN_A_WORD,
        _least(items)[place] if _has_least(items) else 0,
        <int8_t>(word >> CELLS_IN_A_WORD),
        second >> 32,
    )


cdef inline void _write(FamilyList* items, int place, Family family) noexcept nogil:
    items.words[place] = (
        <u64>family.most & WORD_CELLS | <u64><uint8_t>family.margin << CELLS_IN_A_WORD
    )
    if _has_two_words(items):
        items.words[items.capacity + place] = (
            <u64>(family.most >> <int>CELLS_IN_A_WORD) | <u64>family.slot << 32
        )
    if _has_least(items):
        _least(items)[place] = family.least


cdef inline void _note_use(FamilyList* items, int place) noexcept nogil:
    """A full list replaces families in its second half, so one that is used moves to the first."""
    cdef Family other
    items.worth = min(<u64>items.worth + items.worth // items.size // 4 + 1, <u64>UINT32_MAX)
    if items.size == MOST_FAMILIES and place >= MOST_FAMILIES // 2:
        other = _read(items, place - MOST_FAMILIES // 2)
        _write(items, place - MOST_FAMILIES // 2, _read(items, place))
        _write(items, place, other)


cdef void _add(
    FamilyTable table, Shard* shard, FamilyList* items, const Family* family
) noexcept nogil:
    """Add a family, in place of those that it makes needless."""
    cdef uint16_t places[MOST_FAMILIES + 1]
    cdef int place, i
    cdef Family old
    cdef u128 beyond
    for i in reversed(range(
        scan_kernels[table.path](items.words, items.size, 0, ~<u64>family.most & WORD_CELLS, places)
    )):
        old = _read(items, places[i])
        beyond = old.most & ~family.most | family.least & ~old.least
        if old.margin <= family.margin and not beyond:
            _let_go(table, old.slot)
            items.size -= 1
            _write(items, places[i], _read(items, items.size))
    if items.size < items.capacity or _lengthen(table, shard, items):
        place = items.size
        items.size += 1
    else:
        place = items.size - 1 - (hashed(family.most) >> 32) % (items.size // 2)
        _let_go(table, _read(items, place).slot)
    _write(items, place, family[0])


cdef bint _lengthen(FamilyTable table, Shard* shard, FamilyList* items) noexcept nogil:
    cdef int capacity = min(2 * items.capacity + 1, <int>MOST_FAMILIES), array
    if capacity == items.capacity:
        return False
    cdef u64* words = <u64*>malloc(capacity * _arrays(items) * sizeof(u64))
    if not words:
        return False
    for array in range(_arrays(items)):
        memcpy(
            words + array * capacity, items.words + array * items.capacity, items.size * sizeof(u64)
        )
    free(items.words)
    cdef u64 before = _bytes(table, items)
    items.words, items.capacity = words, capacity
    save(&shard.bytes, shard.bytes + _bytes(table, items) - before)
    return True


# A shard's index of lists.

cdef inline FamilyList* _place(const Shard* shard, Prover prover, u64 digest) noexcept nogil:
    """The prover's list, or the unused place where it would go."""
    cdef FamilyList* items = shard.index + (digest & (shard.places - 1))
    while items.words and _prover_of(items) != prover:
        digest += 1
        items = shard.index + (digest & (shard.places - 1))
    return items


cdef FamilyList* _list_for(
    FamilyTable table, Shard* shard, Prover prover, u64 digest
) noexcept nogil:
    """NULL if a new one is needed, and there is no memory for it."""
    if 2 * shard.lists >= shard.places and not _rebuild(table, shard, shard.lists + 1, 0):
        return NULL
    cdef FamilyList* items = _place(shard, prover, digest)
    if not items.words:
        items.prover[0], items.prover[1] = <u64>prover, <u64>(prover >> 64)
        items.words = <u64*>malloc(FIRST_CAPACITY * _arrays(items) * sizeof(u64))
        if not items.words:
            return NULL
        items.capacity = FIRST_CAPACITY
        shard.lists += 1
        save(&shard.bytes, shard.bytes + _bytes(table, items))
    return items


cdef inline int _grade(const FamilyList* items) noexcept nogil:
    """The logarithm of a list's worth for its size."""
    return 63 - __builtin_clzll((<u64>items.worth << 8) // (items.capacity + 8) | 1)


cdef void _evict(FamilyTable table, Shard* shard) noexcept nogil:
    """Keep the highest grades that fit in two thirds of the shard's share."""
    cdef u64 lists[GRADES]
    cdef u64 sizes[GRADES]
    cdef u64 place, kept = 0, total = 0, room = load(&table.memory) // SHARDS * 2 // 3
    cdef int grade = GRADES
    memset(lists, 0, sizeof(lists))
    memset(sizes, 0, sizeof(sizes))
    for place in range(shard.places):
        if shard.index[place].words:
            lists[_grade(shard.index + place)] += 1
            sizes[_grade(shard.index + place)] += _bytes(table, shard.index + place)
    while grade and (
        total + sizes[grade - 1] + _places_for(kept + lists[grade - 1]) * sizeof(FamilyList) <= room
    ):
        grade -= 1
        kept, total = kept + lists[grade], total + sizes[grade]
    if _rebuild(table, shard, kept, grade):
        for place in range(shard.places):
            shard.index[place].worth //= 2


cdef inline u64 _places_for(u64 lists) noexcept nogil:
    return max(<u64>1 << (64 - __builtin_clzll(2 * lists | 1)), <u64>FIRST_PLACES)


cdef bint _rebuild(FamilyTable table, Shard* shard, u64 lists, int least_grade) noexcept nogil:
    """Move the lists of a grade or more to a new index, with room for `lists`. Drop the rest."""
    cdef u64 place, places = _places_for(lists), old_places = shard.places
    cdef u64 total = places * sizeof(FamilyList)
    cdef FamilyList* index = <FamilyList*>calloc(places, sizeof(FamilyList))
    cdef FamilyList* old = shard.index
    cdef FamilyList* items
    cdef int i
    if not index:
        return False
    save_index(&shard.index, index)
    save(&shard.places, places)
    shard.lists = 0
    for place in range(old_places):
        items = old + place
        if items.words and _grade(items) >= least_grade:
            _place(shard, _prover_of(items), _hash(_prover_of(items)))[0] = items[0]
            shard.lists += 1
            total += _bytes(table, items)
        elif items.words:
            for i in range(items.size):
                _let_go(table, _read(items, i).slot)
            free(items.words)
    free(old)
    save(&shard.bytes, total)
    return True
