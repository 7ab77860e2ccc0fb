"""What a certified search has in place of a transposition table: the facts that the checker holds.

A fact keeps its slot while anything holds it, so the checker still has every fact that a search can
find or an open node will cite. One mutex covers the table and the stream, and so puts the steps of
all threads in one order. More threads would gain little from less: the checker has only one.
"""

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.errno cimport ENOMEM
from libc.stdint cimport uint16_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcmp, memcpy

from smallboard.engine.atomics cimport fetch_soon, load, save
from smallboard.engine.bits cimport __builtin_clzll, mixed
from smallboard.engine.core.family_table cimport FamilyTable
from smallboard.engine.core.game cimport Game
from smallboard.engine.search.transposition cimport ask_for_huge_pages

import mmap


cdef uint32_t NO_SLOT = 0xFFFFFFFF

cdef enum:
    FIRST_SLOTS = 1 << 12
    FIRST_BUCKETS = 1 << 10
    MOST_BUCKETS = 1 << 27  # slots are numbered in 32 bits
    ENTRIES_PER_BUCKET = 4  # with more on average, the index grows if it may
    WORK_MASK = 63
    LONGEST_STEP = 64  # bytes, less its items
    HAS_POOL = 8  # in a fact's state


@cython.final
cdef class FactTable(SharedTable):
    """`memory` covers the checker's slots too. The first `resumed` slots come from its record.

    `pins` maps (canonical node, whether its mover is the prover) to (margin, slot), for the results
    that the searches have given out. These are never dropped.
    """

    def __init__(
        self, Stream stream not None, Game game not None, size_t memory, uint32_t resumed,
        bint has_record,
    ):
        cdef uint32_t slot
        pthread_mutex_init(&self.mutex, NULL)
        self.stream, self.has_record = stream, has_record
        self.set_bytes = (game.grid.cells + 7) // 8
        self.pins = {}
        self.slot_count, self.slots_allocated = resumed, resumed + FIRST_SLOTS
        self.first_free = NO_SLOT
        self.slots = <Slot*>calloc(self.slots_allocated, sizeof(Slot))
        if not self.slots:
            raise MemoryError
        for slot in range(resumed):
            self.slots[slot].holds = 1

        cdef size_t slot_bytes = sizeof(Slot) + 3 * self.set_bytes + 3
        cdef size_t index_memory = memory // game.index_share
        self.memory = memory
        self.families = FamilyTable(memory - index_memory)
        self.families.release, self.families.holder = _release, <void*>self
        self.families.slot_bytes = slot_bytes

        cdef size_t bucket_bytes = WAYS * (sizeof(IndexEntry) + slot_bytes)
        self.most_buckets = min(index_memory // bucket_bytes + 1, <u64>MOST_BUCKETS)
        # It doubles, so it starts at a size that leads to the largest.
        self.buckets = self.most_buckets
        while self.buckets > FIRST_BUCKETS:
            self.buckets //= 2
        index_bytes = self.most_buckets * WAYS * sizeof(IndexEntry)
        self.mapping = mmap.mmap(-1, index_bytes, mmap.MAP_PRIVATE)
        cdef Py_buffer view
        PyObject_GetBuffer(self.mapping, &view, PyBUF_WRITABLE)
        self.index = <IndexEntry*>view.buf
        ask_for_huge_pages(view.buf, view.len)
        PyBuffer_Release(&view)

    def __dealloc__(self):
        free(self.slots)

    cdef void prefetch(self, const Key* key) noexcept nogil:
        cdef u64 buckets = load(&self.buckets)
        fetch_soon(self.index + WAYS * _bucket(_hash(key.words), buckets))

    cdef uint32_t derive(
        self, Rule rule, const Fact* fact, const uint32_t* items, int size
    ) noexcept nogil:
        """Write a step, and return the slot of its fact."""
        cdef uint32_t slot = self._take_slot()
        cdef uint16_t count = size
        cdef uint8_t step[LONGEST_STEP]
        cdef uint8_t* end = step + 5 + 2 * self.set_bytes
        step[0] = rule
        memcpy(step + 1, &slot, 4)
        memcpy(step + 5, &fact.prover, sizeof(u128))
        memcpy(step + 5 + self.set_bytes, &fact.opponent, sizeof(u128))
        end[0], end[1] = fact.prover_moves + 2 * fact.passes, <uint8_t>fact.margin
        if fact.pool:
            end[0] += HAS_POOL
            memcpy(end + 2, &fact.pool, sizeof(u128))
            end += self.set_bytes
        memcpy(end + 2, &count, 2)
        self.stream.put(step, end + 4 - step)
        self.stream.put(items, 4 * size)
        return slot

    cdef void keep(self, uint32_t slot) noexcept nogil:
        """Have the checker add a fact to its record."""
        if self.has_record:
            self.stream.put(<const char*>b"K", 1)
            self.stream.put(&slot, 4)

    cdef void hold(self, uint32_t slot) noexcept nogil:
        self.slots[slot].holds += 1

    cdef void release(self, uint32_t slot) noexcept nogil:
        if self.stream.error:
            return
        self.slots[slot].holds -= 1
        if not self.slots[slot].holds:
            self.slots[slot].holds, self.first_free = self.first_free, slot

    cdef Slot* find(self, const Key* key, int target) noexcept nogil:
        """The slot of a bound that tells whether the value under `key` reaches `target`, if any."""
        cdef u64 hashed = _hash(key.words)
        cdef IndexEntry* bucket = self.index + WAYS * _bucket(hashed, self.buckets)
        cdef Slot* slot
        cdef int way
        for way in range(WAYS):
            if _is_under(self, bucket[way], key, hashed):
                slot = self.slots + bucket[way].slot
                if (slot.bound >= target) == slot.is_lower:
                    slot.holds += 1
                    return slot
        return NULL

    cdef void store(
        self, const Key* key, bint is_lower, int bound, uint32_t slot, u64 work
    ) noexcept nogil:
        """Index a slot, in place of a weaker bound, or else of the bucket's cheapest entry."""
        cdef u64 hashed = _hash(key.words)
        cdef IndexEntry* bucket = self.index + WAYS * _bucket(hashed, self.buckets)
        cdef IndexEntry* entry = bucket
        cdef uint32_t log_work = min(64 - __builtin_clzll(work | 1), WORK_MASK)
        cdef Slot* held
        cdef int way
        for way in range(WAYS):
            held = self.slots + bucket[way].slot
            if _is_under(self, bucket[way], key, hashed) and held.is_lower == is_lower:
                if held.bound >= bound if is_lower else held.bound <= bound:
                    return
                entry, log_work = bucket + way, max(log_work, bucket[way].mark & WORK_MASK)
                break
            if bucket[way].mark & WORK_MASK < entry.mark & WORK_MASK:
                entry = bucket + way
        if entry.mark:
            self.release(entry.slot)
        else:
            self.entries += 1
        entry.slot, entry.mark = slot, <uint32_t>hashed & ~WORK_MASK | log_work
        held = self.slots + slot
        memcpy(held.key, key.words, sizeof(held.key))
        held.bound, held.is_lower = bound, is_lower
        held.holds += 1
        if self.buckets < min(self.entries // ENTRIES_PER_BUCKET, self.most_buckets // 2 + 1):
            self._grow()

    cdef uint32_t _take_slot(self) noexcept nogil:
        cdef uint32_t slot = self.first_free
        cdef size_t more = self.slots_allocated + self.slots_allocated // 4
        cdef Slot* moved
        if self.stream.error:  # the search will end in that error, so any slot will do
            return 0
        if slot != NO_SLOT:
            self.first_free = self.slots[slot].holds
        else:
            if self.slot_count == self.slots_allocated:
                moved = <Slot*>realloc(self.slots, more * sizeof(Slot))
                if not moved:
                    self.stream.error = ENOMEM
                    return 0
                self.slots, self.slots_allocated = moved, more
            slot = self.slot_count
            self.slot_count += 1
        self.slots[slot].holds = 1
        return slot

    cdef void _grow(self) noexcept nogil:
        """Split bucket n into 2n and 2n + 1, from the last down."""
        cdef IndexEntry old[WAYS]
        cdef IndexEntry* entry
        cdef u64 bucket = self.buckets
        cdef int way
        save(&self.buckets, 2 * bucket)
        while bucket:
            bucket -= 1
            for way in range(WAYS):
                old[way] = self.index[WAYS * bucket + way]
                self.index[WAYS * bucket + way].mark = 0
            for way in range(WAYS):
                if old[way].mark:
                    entry = self.index + way + WAYS * _bucket(
                        _hash(self.slots[old[way].slot].key), self.buckets
                    )
                    entry[0] = old[way]


cdef void _release(void* table, uint32_t slot) noexcept nogil:
    (<FactTable>table).release(slot)


cdef inline u64 _hash(const u64* words) noexcept nogil:
    return mixed(mixed(words[0] ^ words[2] << 20) + words[1])


cdef inline u64 _bucket(u64 hashed, u64 buckets) noexcept nogil:
    return (hashed >> 32) * buckets >> 32


cdef inline bint _is_under(
    FactTable table, IndexEntry entry, const Key* key, u64 hashed
) noexcept nogil:
    return (
        entry.mark ^ <uint32_t>hashed <= WORK_MASK and entry.mark != 0
        and not memcmp(table.slots[entry.slot].key, key.words, 3 * sizeof(u64))
    )
