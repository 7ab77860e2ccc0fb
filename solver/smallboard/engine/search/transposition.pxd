cimport cython
from libc.stdint cimport uint32_t

from smallboard.engine.bits cimport u64
from smallboard.engine.core.frame cimport Bounds, Key
from smallboard.engine.core.game cimport Game
from smallboard.engine.core.store cimport ResultStore, SharedTable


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

# How the keys of one set of rules are held.
cdef struct Format:
    uint32_t tag  # tells them from the keys of other games, sizes and options
    int words  # how many words of a key an entry holds; the index holds the rest

# One cache line: a header, then up to five records from the front and their keys from the back.
cdef union Bucket:
    uint32_t halves[16]
    u64 words[8]


@cython.final
cdef class TranspositionTable(SharedTable):
    cdef Bucket* buckets
    cdef void* mapping
    cdef size_t mapped_bytes
    cdef u64 size, first_size, full_size
    cdef u64 entries
    cdef bint growing
    cdef dict tags
    cdef object tags_lock

    cdef Format format_for(self, Game game) except *
    cdef Bucket* bucket(self, Format format, const Key* key) noexcept nogil
    cdef bint probe(self, Format format, const Key* key, Bounds* bounds) noexcept nogil
    cdef void store(self, Format format, const Key* key, Bounds bounds, u64 work) noexcept nogil
    cdef void expect(self, u64 stores) noexcept nogil
    cdef void _split(self, u64 index, u64 half) noexcept nogil


@cython.final
cdef class PlainStore(ResultStore):
    cdef TranspositionTable transpositions
    cdef Format format
    cdef int unreported_stores
