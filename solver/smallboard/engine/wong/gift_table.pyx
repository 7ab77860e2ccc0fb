"""The gift table: for each set of a prover's stones, the sets of the opponent's that it beats.

One entry decides every position in which the opponent has a subset of its stones, so it does the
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
from smallboard.engine.bits cimport __builtin_clzll, hashed, mixed

from smallboard.engine.networks.network import TARGETS, cpu_path


cdef extern from * nogil:
    """
    #define KERNEL_SOURCE "wong/subsets.h"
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
    GiftList* load_index "sb_load"(GiftList** place)
    void save_index "sb_save"(GiftList** place, GiftList* value)

cdef enum:
    CELLS_IN_A_WORD = 56
    # Where a Prover has what is not a stone.
    MOVES_BIT = 96
    TWO_WORDS_BIT = 97
    TAG_SHIFT = 98
    FIRST_PLACES = 8
    FIRST_CAPACITY = 3  # the smallest block that malloc gives
    MALLOC_OVERHEAD = 16
    TRIES_FOR_A_LOCK = 1000
    GRADES = 48
    FAR = 1 << 16  # the miss, where there is no gift

cdef u64 WORD_CELLS = (<u64>1 << CELLS_IN_A_WORD) - 1


@cython.final
cdef class GiftTable(FamilyTable):
    def __cinit__(self):
        self.path = TARGETS.index(cpu_path())

    def __dealloc__(self):
        cdef u64 place
        cdef int number
        for number in range(SHARDS):
            for place in range(self.shards[number].places):
                free(self.shards[number].index[place].words)
            free(self.shards[number].index)

    cdef Prover prover(self, uint32_t tag, int cells, u128 stones, bint moves) noexcept nogil:
        cdef bint has_two_words = cells > CELLS_IN_A_WORD or self.release != NULL
        return stones | <u128>(moves | has_two_words << 1 | tag << 2) << <int>MOVES_BIT

    cdef void prefetch(self, Prover prover) noexcept nogil:
        cdef u64 digest = _hash(prover)
        cdef Shard* shard = _shard(self, digest)
        fetch_soon(load_index(&shard.index) + (digest & (load(&shard.places) - 1)))

    cdef int find(self, Prover prover, u128 opponent, int margin, Gift* found) noexcept nogil:
        """Give the gifts that hold the opponent's stones and are sure of `margin`."""
        cdef u64 digest = _hash(prover)
        cdef Shard* shard = _shard(self, digest)
        cdef uint16_t places[MOST_GIFTS + 1]
        cdef int i, size = 0
        if not _lock(shard):
            return 0
        cdef GiftList* gifts = _place(shard, prover, digest) if shard.lists else NULL
        if gifts and gifts.words:
            for i in range(
                scan_kernels[self.path](
                    gifts.words, gifts.size, ~<u64>0, <u64>opponent & WORD_CELLS, places
                )
            ):
                found[size] = _read(gifts, places[i])
                if found[size].margin >= margin and not opponent & ~found[size].stones:
                    size += 1
                    _note_use(gifts, places[i])
        unlock(&shard.is_locked)
        return size

    cdef int least_miss(self, Prover prover, u128 opponent) noexcept nogil:
        """The fewest of the opponent's stones that lie outside one gift; a hint, and no proof."""
        cdef u64 digest = _hash(prover)
        cdef Shard* shard = _shard(self, digest)
        cdef int miss = FAR
        if not _lock(shard):
            return miss
        cdef GiftList* gifts = _place(shard, prover, digest) if shard.lists else NULL
        if gifts and gifts.words:
            miss = miss_kernels[self.path](gifts.words, gifts.size, <u64>opponent & WORD_CELLS)
        unlock(&shard.is_locked)
        return miss

    cdef void store(self, Prover prover, const Gift* gift, u64 work) noexcept nogil:
        """The table takes over the caller's hold on the gift's slot."""
        cdef u64 digest = _hash(prover)
        cdef Shard* shard = _shard(self, digest)
        cdef GiftList* gifts = NULL
        if _lock(shard):
            if shard.bytes > load(&self.memory) // SHARDS:
                _evict(self, shard)
            gifts = _list_for(self, shard, prover, digest)
            if gifts:
                _add(self, shard, gifts, gift)
                gifts.worth = min(gifts.worth + work, <u64>UINT32_MAX)
            unlock(&shard.is_locked)
        if not gifts:
            _let_go(self, gift.slot)

    cdef u64 bytes_in_use(self) noexcept nogil:
        cdef u64 total = 0
        cdef int number
        for number in range(SHARDS):
            total += load(&self.shards[number].bytes)
        return total


cdef inline u64 _hash(Prover prover) noexcept nogil:
    return mixed(<u64>prover + hashed(<u64>(prover >> 64)))


cdef inline Shard* _shard(GiftTable table, u64 digest) noexcept nogil:
    return &table.shards[(digest >> 48) % SHARDS]


cdef inline bint _lock(Shard* shard) noexcept nogil:
    for _ in range(TRIES_FOR_A_LOCK):
        if try_lock(&shard.is_locked):
            return True
    return False


cdef inline void _let_go(GiftTable table, uint32_t slot) noexcept nogil:
    if table.release:
        table.release(table.holder, slot)


# One list.

cdef inline Prover _prover_of(const GiftList* gifts) noexcept nogil:
    return <u128>gifts.prover[1] << 64 | gifts.prover[0]


cdef inline int _arrays(const GiftList* gifts) noexcept nogil:
    return 1 + (gifts.prover[1] >> (TWO_WORDS_BIT - 64) & 1)


cdef inline u64 _bytes(GiftTable table, const GiftList* gifts) noexcept nogil:
    return gifts.capacity * (sizeof(u64) * _arrays(gifts) + table.slot_bytes) + MALLOC_OVERHEAD


cdef inline Gift _read(const GiftList* gifts, int place) noexcept nogil:
    cdef u64 word = gifts.words[place]
    cdef u64 second = gifts.words[gifts.capacity + place] if _arrays(gifts) == 2 else 0
    return Gift(
        word & WORD_CELLS | <u128><uint32_t>second << <int>CELLS_IN_A_WORD,
        <int8_t>(word >> CELLS_IN_A_WORD),
        second >> 32,
    )


cdef inline void _write(GiftList* gifts, int place, Gift gift) noexcept nogil:
    gifts.words[place] = (
        <u64>gift.stones & WORD_CELLS | <u64><uint8_t>gift.margin << CELLS_IN_A_WORD
    )
    if _arrays(gifts) == 2:
        gifts.words[gifts.capacity + place] = (
            <u64>(gift.stones >> <int>CELLS_IN_A_WORD) | <u64>gift.slot << 32
        )


cdef inline void _note_use(GiftList* gifts, int place) noexcept nogil:
    """A full list replaces gifts in its second half, so one that is used moves to the first."""
    cdef Gift other
    gifts.worth = min(<u64>gifts.worth + gifts.worth // gifts.size // 4 + 1, <u64>UINT32_MAX)
    if gifts.size == MOST_GIFTS and place >= MOST_GIFTS // 2:
        other = _read(gifts, place - MOST_GIFTS // 2)
        _write(gifts, place - MOST_GIFTS // 2, _read(gifts, place))
        _write(gifts, place, other)


cdef void _add(GiftTable table, Shard* shard, GiftList* gifts, const Gift* gift) noexcept nogil:
    """Add a gift, in place of those that it makes needless."""
    cdef uint16_t places[MOST_GIFTS + 1]
    cdef int place, i
    cdef Gift old
    for i in reversed(range(
        scan_kernels[table.path](gifts.words, gifts.size, 0, ~<u64>gift.stones & WORD_CELLS, places)
    )):
        old = _read(gifts, places[i])
        if old.margin <= gift.margin and not old.stones & ~gift.stones:
            _let_go(table, old.slot)
            gifts.size -= 1
            _write(gifts, places[i], _read(gifts, gifts.size))
    if gifts.size < gifts.capacity or _lengthen(table, shard, gifts):
        place = gifts.size
        gifts.size += 1
    else:
        place = gifts.size - 1 - (hashed(gift.stones) >> 32) % (gifts.size // 2)
        _let_go(table, _read(gifts, place).slot)
    _write(gifts, place, gift[0])


cdef bint _lengthen(GiftTable table, Shard* shard, GiftList* gifts) noexcept nogil:
    cdef int capacity = min(2 * gifts.capacity + 1, <int>MOST_GIFTS), array
    if capacity == gifts.capacity:
        return False
    cdef u64* words = <u64*>malloc(capacity * _arrays(gifts) * sizeof(u64))
    if not words:
        return False
    for array in range(_arrays(gifts)):
        memcpy(
            words + array * capacity, gifts.words + array * gifts.capacity, gifts.size * sizeof(u64)
        )
    free(gifts.words)
    cdef u64 before = _bytes(table, gifts)
    gifts.words, gifts.capacity = words, capacity
    save(&shard.bytes, shard.bytes + _bytes(table, gifts) - before)
    return True


# A shard's index of lists.

cdef inline GiftList* _place(const Shard* shard, Prover prover, u64 digest) noexcept nogil:
    """The prover's list, or the unused place where it would go."""
    cdef GiftList* gifts = shard.index + (digest & (shard.places - 1))
    while gifts.words and _prover_of(gifts) != prover:
        digest += 1
        gifts = shard.index + (digest & (shard.places - 1))
    return gifts


cdef GiftList* _list_for(GiftTable table, Shard* shard, Prover prover, u64 digest) noexcept nogil:
    """NULL if a new one is needed, and there is no memory for it."""
    if 2 * shard.lists >= shard.places and not _rebuild(table, shard, shard.lists + 1, 0):
        return NULL
    cdef GiftList* gifts = _place(shard, prover, digest)
    if not gifts.words:
        gifts.prover[0], gifts.prover[1] = <u64>prover, <u64>(prover >> 64)
        gifts.words = <u64*>malloc(FIRST_CAPACITY * _arrays(gifts) * sizeof(u64))
        if not gifts.words:
            return NULL
        gifts.capacity = FIRST_CAPACITY
        shard.lists += 1
        save(&shard.bytes, shard.bytes + _bytes(table, gifts))
    return gifts


cdef inline int _grade(const GiftList* gifts) noexcept nogil:
    """The logarithm of a list's worth for its size."""
    return 63 - __builtin_clzll((<u64>gifts.worth << 8) // (gifts.capacity + 8) | 1)


cdef void _evict(GiftTable table, Shard* shard) noexcept nogil:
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
        total + sizes[grade - 1] + _places_for(kept + lists[grade - 1]) * sizeof(GiftList) <= room
    ):
        grade -= 1
        kept, total = kept + lists[grade], total + sizes[grade]
    if _rebuild(table, shard, kept, grade):
        for place in range(shard.places):
            shard.index[place].worth //= 2


cdef inline u64 _places_for(u64 lists) noexcept nogil:
    return max(<u64>1 << (64 - __builtin_clzll(2 * lists | 1)), <u64>FIRST_PLACES)


cdef bint _rebuild(GiftTable table, Shard* shard, u64 lists, int least_grade) noexcept nogil:
    """Move the lists of a grade or more to a new index, with room for `lists`. Drop the rest."""
    cdef u64 place, places = _places_for(lists), old_places = shard.places
    cdef u64 total = places * sizeof(GiftList)
    cdef GiftList* index = <GiftList*>calloc(places, sizeof(GiftList))
    cdef GiftList* old = shard.index
    cdef GiftList* gifts
    cdef int i
    if not index:
        return False
    save_index(&shard.index, index)
    save(&shard.places, places)
    shard.lists = 0
    for place in range(old_places):
        gifts = old + place
        if gifts.words and _grade(gifts) >= least_grade:
            _place(shard, _prover_of(gifts), _hash(_prover_of(gifts)))[0] = gifts[0]
            shard.lists += 1
            total += _bytes(table, gifts)
        elif gifts.words:
            for i in range(gifts.size):
                _let_go(table, _read(gifts, i).slot)
            free(gifts.words)
    free(old)
    save(&shard.bytes, total)
    return True
