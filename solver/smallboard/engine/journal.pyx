"""A record of what a search stores, for the transposition tables of other machines.

Its keys are exact, so it serves any table, but only under the same rules, size and engine.
"""

cimport cython
from libc.stdint cimport UINT32_MAX
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

cdef enum:
    CAPACITY = 1 << 16
    # The costliest results come last, so the last places are kept for them.
    PLACES_FOR_ANY = CAPACITY - 4096
    COSTLY_WORK = 1000


@cython.final
cdef class Journal:
    """The stores that save at least `least_work`. Once it is full, later ones are left out."""

    def __cinit__(self):
        self.stores = <Store*>malloc(CAPACITY * sizeof(Store))
        if not self.stores:
            raise MemoryError

    def __dealloc__(self):
        free(self.stores)

    def __len__(self):
        return self.count

    def take(self):
        """A page, for `Search.replay`, of the stores since the last call."""
        count, self.count = self.count, 0
        return (<char*>self.stores)[:count * sizeof(Store)]

    cdef void note(self, const Key* key, Bounds bounds, u64 work) noexcept nogil:
        cdef Store* store = self.stores + self.count
        cdef int places = CAPACITY if work >= COSTLY_WORK else PLACES_FOR_ANY
        if work >= self.least_work and self.count < places:
            memcpy(store.words, key.words, sizeof(store.words))
            store.work, store.lower, store.upper = min(work, UINT32_MAX), bounds.lower, bounds.upper
            self.count += 1


cdef int replay(bytes page, u64 least_work, TranspositionTable table, Format format) except -1:
    cdef const char* data = page
    cdef size_t size = len(page), number, taken = 0
    cdef Store store
    cdef Key key
    if size % sizeof(Store):
        raise ValueError(f"{size} bytes are not a page of a journal")
    key.words[3] = 0
    with nogil:
        for number in range(size // sizeof(Store)):
            memcpy(&store, data + number * sizeof(Store), sizeof(Store))
            if store.work >= least_work:
                memcpy(key.words, store.words, sizeof(store.words))
                table.store(format, &key, Bounds(store.lower, store.upper), store.work)
                taken += 1
        table.expect(taken)
    return 0
