from libc.stdint cimport uint32_t

from smallboard.engine.bits cimport u64
from smallboard.engine.wong.gift_table cimport GiftTable


cdef extern from * nogil:
    """
    #include <sys/mman.h>
    static inline void ask_for_huge_pages(void *start, size_t bytes) {
    #ifdef MADV_HUGEPAGE
        madvise(start, bytes, MADV_HUGEPAGE);
    #endif
    }
    """
    void ask_for_huge_pages(void* start, size_t bytes)

# A position, identified exactly: its bits, least significant word first.
cdef struct Key:
    u64 words[4]

cdef struct Bounds:
    int lower, upper

# How the keys of one set of rules are held.
cdef struct Format:
    uint32_t tag  # tells them from the keys of other games, sizes and options
    int words  # how many words of a key an entry holds; the index holds the rest

# One cache line: a header, then up to five records from the front and their keys from the back.
cdef union Bucket:
    uint32_t halves[16]
    u64 words[8]


cdef class TranspositionTable:
    cdef GiftTable gifts
    cdef u64 memory
    cdef Bucket* buckets
    cdef void* mapping
    cdef size_t mapped_bytes
    cdef u64 size, first_size, full_size
    cdef u64 entries
    cdef bint growing
    cdef bint condemned
    cdef dict tags
    cdef object tags_lock

    cdef Format format_for(self, rules, int key_bits) except *
    cdef Bucket* bucket(self, Format format, const Key* key) noexcept nogil
    cdef bint probe(self, Format format, const Key* key, Bounds* bounds) noexcept nogil
    cdef void store(self, Format format, const Key* key, Bounds bounds, u64 work) noexcept nogil
    cdef void expect(self, u64 stores) noexcept nogil
    cdef void condemn(self) noexcept nogil
    cdef bint is_condemned(self) noexcept nogil
    cdef void _split(self, u64 index, u64 half) noexcept nogil
