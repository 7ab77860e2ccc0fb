"""The transposition table: proven bounds under exact keys, shared by threads without locks.

Exact keys. An entry holds the first one, two or three words of its key. What is left over is a
number below `first_size`, and is added to the hash of those words to give the bucket. So two keys
that match in one bucket are equal, at whatever size the table had when each was placed.

Threads. A bucket's header counts its writes, and is odd during one. A writer skips a busy bucket;
a reader takes an odd or changed header as a miss. This is a sequence lock, with its two fences.

Faults. Bounds that cross can come only from a wrong proof. They condemn the table for good.

Growth. The whole size is reserved but not touched. The part in use starts small and grows with the
number of entries, by linear hashing, so a small job pays for a small table. A table of families
grows beside it, from the same memory.
"""

cimport cython
from libc.stdint cimport int8_t, uint8_t
from posix.mman cimport MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap

from smallboard.engine.atomics cimport (
    add,
    begin_writing,
    fetch_soon,
    finish_reading,
    load,
    load_acquire,
    save,
    save_release,
    swap_if,
)
from smallboard.engine.bits cimport __builtin_clzll, mixed
from smallboard.engine.core.family_table cimport FamilyTable
from smallboard.engine.core.frame cimport Frame

import threading


cdef enum:
    HUGE_PAGE = 2 << 20
    GROWTH_STEP = HUGE_PAGE // 64  # buckets
    SURE_SHARE = 16  # it and the table of families each get one part in this many, at least
    # The header: a count of writes above the number of words in this bucket's keys.
    WORDS_MASK = 3
    BUSY = 4
    # A record: the tag, the logarithm of the work it saves (0 in an empty slot), and the bounds.
    TAG_SHIFT = 21
    MAX_TAG = 2047
    WORK_SHIFT = 16
    MAX_WORK = 31
    # A full bucket forgets one unit of each record's work this often, so that old jobs make way.
    WRITES_PER_AGEING = 64
    STORES_PER_REPORT = 1024


@cython.final
cdef class TranspositionTable(SharedTable):
    def __cinit__(self, size_t memory):
        self.memory = memory
        self.full_size = max((memory - memory // SURE_SHARE) // sizeof(Bucket), <size_t>1)
        self.size = self.first_size = min(_power_of_two_within(self.full_size), <u64>GROWTH_STEP)
        cdef size_t taken = max(self.size * sizeof(Bucket), memory // SURE_SHARE)
        self.families = FamilyTable(memory - min(taken, memory))
        self.tags, self.tags_lock = {}, threading.Lock()
        self.mapped_bytes = self.full_size * sizeof(Bucket) + HUGE_PAGE
        cdef void* mapping = mmap(
            NULL, self.mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0
        )
        if mapping == MAP_FAILED:
            raise MemoryError(f"cannot reserve {memory >> 20} MiB: ask for less memory")
        self.mapping = mapping
        self.buckets = <Bucket*>((<size_t>mapping // HUGE_PAGE + 1) * HUGE_PAGE)
        ask_for_huge_pages(self.buckets, self.full_size * sizeof(Bucket))

    def __dealloc__(self):
        if self.mapping:
            munmap(self.mapping, self.mapped_bytes)

    @property
    def bytes_in_use(self):
        return self.size * sizeof(Bucket) + self.families.bytes_in_use()

    cdef Format format_for(self, Game game) except *:
        """How the keys of a game are held, with its size and options."""
        cdef int index_bits = 63 - __builtin_clzll(self.first_size)
        cdef int key_bits = 2 * game.grid.cells + 2
        with self.tags_lock:  # hashing the rules runs Python code, so the GIL is not enough
            tag = self.tags.setdefault(game.rules, len(self.tags) + 1)
        if tag > MAX_TAG:
            raise OverflowError("too many sets of rules for one transposition table")
        return Format(tag, max((key_bits - index_bits + 63) // 64, 1))

    cdef Bucket* bucket(self, Format format, const Key* key) noexcept nogil:
        cdef u64 size = load(&self.size), half = _power_of_two_within(size)
        cdef u64 index = (_hash(key.words, format.words) + key.words[format.words]) & (2 * half - 1)
        return self.buckets + (index if index < size else index - half)

    cdef bint probe(self, Format format, const Key* key, Bounds* bounds) noexcept nogil:
        """If the table holds `key`, set `bounds` and return true."""
        cdef Bucket* bucket = self.bucket(format, key)
        cdef uint32_t header = load_acquire(&bucket.halves[0])
        if header & (BUSY | WORDS_MASK) != <uint32_t>format.words:
            return False
        cdef int slot = _find(bucket, format, key)
        if slot < 0:
            return False
        cdef uint32_t record = load(_record(bucket, slot))
        finish_reading()
        if load(&bucket.halves[0]) != header:
            return False
        bounds[0] = _bounds(record)
        return True

    cdef void store(self, Format format, const Key* key, Bounds bounds, u64 work) noexcept nogil:
        """Add `bounds` to what is held for `key`, in place of the cheapest entry if need be."""
        cdef Bucket* bucket = self.bucket(format, key)
        cdef uint32_t header, old
        cdef uint32_t log_work = min(64 - __builtin_clzll(work | 1), MAX_WORK)
        cdef int slot, word
        if not _lock(bucket, &header):
            return
        if header & WORDS_MASK != <uint32_t>format.words:
            if not _make_way(bucket, header, log_work):
                _unlock(bucket, header, header & WORDS_MASK)
                return
        slot = _find(bucket, format, key)
        if slot >= 0:
            old = _record(bucket, slot)[0]
            bounds.lower = max(bounds.lower, _bounds(old).lower)
            bounds.upper = min(bounds.upper, _bounds(old).upper)
            log_work = max(log_work, _log_work(old))
        else:
            slot = _cheapest(bucket, format.words)
            if _is_time_to_age(header) and _record(bucket, slot)[0]:
                _age(bucket, format.words)
            for word in range(format.words):
                save(_key(bucket, format.words, slot) + word, key.words[word])
        if bounds.lower > bounds.upper:
            self.condemn()
        save(
            _record(bucket, slot),
            format.tag << TAG_SHIFT | log_work << WORK_SHIFT
            | <uint32_t><uint8_t>bounds.upper << 8 | <uint8_t>bounds.lower,
        )
        _unlock(bucket, header, format.words)

    cdef void expect(self, u64 stores) noexcept nogil:
        """Count more stores, and grow by a step if there are now over 1.5 to a bucket."""
        cdef u64 size = load(&self.size), half, index, end
        if size == self.full_size or 2 * add(&self.entries, stores) < 3 * size:
            return
        if not swap_if(&self.growing, False, True):
            return
        size = self.size
        half = _power_of_two_within(size)
        end = min(size + self.first_size, self.full_size)
        cdef u64 taken = max(end * sizeof(Bucket), self.memory // SURE_SHARE)
        cdef bint fits = taken + self.families.bytes_in_use() <= self.memory
        if fits or taken == self.memory // SURE_SHARE:
            save(&self.families.memory, self.memory - taken)
            for index in range(size - half, end - half):
                self._split(index, half)
            save_release(&self.size, end)
        save_release(&self.growing, False)

    cdef void _split(self, u64 index, u64 half) noexcept nogil:
        """Move the entries that belong there to the bucket `half` further on, not yet in use."""
        cdef Bucket* bucket = self.buckets + index
        cdef Bucket* twin = bucket + half
        cdef uint32_t header
        cdef u64 hashed, left_over
        cdef int slot, words
        if not _lock(bucket, &header):
            return
        words = header & WORDS_MASK
        twin[0] = bucket[0]
        twin.halves[0] = words
        for slot in range(_slots(words) if words else 0):
            hashed = _hash(_key(bucket, words, slot), words)
            left_over = (index - hashed) & (self.first_size - 1)
            save(_record(bucket if (hashed + left_over) & half else twin, slot), 0)
        _unlock(bucket, header, words)


@cython.final
cdef class PlainStore(ResultStore):
    """The store of a search that writes no certificate."""

    def __init__(self, Game game not None, TranspositionTable table not None):
        self.table = self.transpositions = table
        self.format = table.format_for(game)
        self.tag = self.format.tag

    cdef void prefetch(self, const Key* key) noexcept nogil:
        fetch_soon(self.transpositions.bucket(self.format, key))

    cdef bint probe(self, const Key* key, int target, Bounds* bounds) noexcept nogil:
        return self.transpositions.probe(self.format, key, bounds)

    cdef void put(self, const Frame* frame, bint reached, uint32_t slot, u64 work) noexcept nogil:
        self.transpositions.store(self.format, &frame.key, Bounds(frame.lower, frame.upper), work)
        self.unreported_stores += 1
        if self.unreported_stores == STORES_PER_REPORT:
            self.unreported_stores = 0
            self.transpositions.expect(STORES_PER_REPORT)


cdef inline u64 _power_of_two_within(u64 number) noexcept nogil:
    return (<u64>1) << (63 - __builtin_clzll(number))


cdef inline u64 _hash(const u64* words, int count) noexcept nogil:
    cdef u64 result = mixed(words[0])
    cdef int word
    for word in range(1, count):
        result = mixed(result + words[word])
    return result


cdef inline int _slots(int words) noexcept nogil:
    return 5 if words == 1 else 3 if words == 2 else 2


cdef inline uint32_t* _record(Bucket* bucket, int slot) noexcept nogil:
    return &bucket.halves[1 + slot]


cdef inline u64* _key(Bucket* bucket, int words, int slot) noexcept nogil:
    return &bucket.words[8 - words * (slot + 1)]


cdef inline Bounds _bounds(uint32_t record) noexcept nogil:
    return Bounds(<int8_t>record, <int8_t>(record >> 8))


cdef inline uint32_t _log_work(uint32_t record) noexcept nogil:
    return record >> WORK_SHIFT & MAX_WORK


cdef inline int _find(Bucket* bucket, Format format, const Key* key) noexcept nogil:
    cdef int slot, word
    for slot in range(_slots(format.words)):
        for word in range(format.words):
            if load(_key(bucket, format.words, slot) + word) != key.words[word]:
                break
        else:
            if load(_record(bucket, slot)) >> TAG_SHIFT == format.tag:
                return slot
    return -1


cdef inline int _cheapest(Bucket* bucket, int words) noexcept nogil:
    cdef uint32_t least = _log_work(_record(bucket, 0)[0]) << 3
    cdef int slot
    for slot in range(1, _slots(words)):
        least = min(least, _log_work(_record(bucket, slot)[0]) << 3 | slot)
    return least & 7


cdef bint _make_way(Bucket* bucket, uint32_t header, uint32_t log_work) noexcept nogil:
    """Empty a bucket of keys of another length, unless one of them saves more work."""
    cdef int slot, words = header & WORDS_MASK
    for slot in range(_slots(words) if words else 0):
        if _log_work(_record(bucket, slot)[0]) > log_work:
            if _is_time_to_age(header):
                _age(bucket, words)
            return False
    for slot in range(1, 16):
        save(&bucket.halves[slot], 0)
    return True


cdef inline bint _is_time_to_age(uint32_t header) noexcept nogil:
    return header // (2 * BUSY) % WRITES_PER_AGEING == 0


cdef void _age(Bucket* bucket, int words) noexcept nogil:
    cdef int slot
    for slot in range(_slots(words)):
        if _log_work(_record(bucket, slot)[0]) > 1:
            save(_record(bucket, slot), _record(bucket, slot)[0] - (1 << WORK_SHIFT))


cdef inline bint _lock(Bucket* bucket, uint32_t* header) noexcept nogil:
    header[0] = load(&bucket.halves[0])
    if header[0] & BUSY or not swap_if(&bucket.halves[0], header[0], header[0] | BUSY):
        return False
    begin_writing()  # or a reader could see what follows before it sees that the bucket is busy
    return True


cdef inline void _unlock(Bucket* bucket, uint32_t header, int words) noexcept nogil:
    save_release(&bucket.halves[0], <uint32_t>((header & ~WORDS_MASK) + 2 * BUSY | words))
