"""A record of the costly bounds that a search proves, for a checkpoint or another machine's table.

It is taken a page at a time. A page names whole positions, not keys, so any engine can read it
under the same rules. docs/formats/checkpoints.md specifies the bytes.
"""

cimport cython
from libc.stdint cimport int8_t
from libc.stdlib cimport free, malloc

from smallboard.engine.bits cimport __builtin_clzll, u128
from smallboard.engine.core.game cimport triple_of


cdef enum:
    CAPACITY = 1 << 16
    # The costliest results come last, so the last places are kept for them.
    PLACES_FOR_ANY = CAPACITY - 8192
    COSTLY_FACTOR = 64
    # The byte after the boards holds the passes, the kind of bound, and the logarithm of the work.
    PASSES_MASK = 3
    IS_LOWER = 4
    WORK_SHIFT = 3
    MAX_LOG_WORK = 31


@cython.final
cdef class Journal:
    """The bounds that cost at least `least_work`. Once it is full, later ones are left out."""

    def __cinit__(self, int cells, u64 least_work=1):
        self.cells, self.least_work = cells, least_work
        self.page = <uint8_t*>malloc(CAPACITY * _entry_bytes(cells))
        if not self.page:
            raise MemoryError

    def __dealloc__(self):
        free(self.page)

    def __len__(self):
        return self.count

    def take(self):
        """A page, for `Search.replay`, of the entries since the last call."""
        count, self.count = self.count, 0
        return (<char*>self.page)[:count * _entry_bytes(self.cells)]

    cdef void note(self, Proven entry) noexcept nogil:
        cdef int places = PLACES_FOR_ANY, width = _board_bytes(self.cells), i
        cdef uint8_t* place = self.page + self.count * _entry_bytes(self.cells)
        if entry.work >= COSTLY_FACTOR * self.least_work:
            places = CAPACITY
        if self.count >= places:
            return
        for i in range(width):
            place[i] = <uint8_t>(entry.node.mover >> 8 * i)
            place[width + i] = <uint8_t>(entry.node.other >> 8 * i)
        place[2 * width] = (
            entry.node.passes | entry.is_lower * IS_LOWER
            | min(63 - __builtin_clzll(entry.work | 1), MAX_LOG_WORK) << WORK_SHIFT
        )
        place[2 * width + 1] = <uint8_t>entry.bound
        self.count += 1


def entry_bytes(int cells):
    return _entry_bytes(cells)


def by_cost(bytes page not None, int cells):
    """The page as several, each under the binary logarithm of what its entries cost."""
    cdef const char* data = page
    cdef Py_ssize_t size = _entry_bytes(cells), start
    parts = [bytearray() for _ in range(MAX_LOG_WORK + 1)]
    for start in range(0, entries_in(page, cells) * size, size):
        parts[<uint8_t>data[start + size - 2] >> WORK_SHIFT].extend(data[start:start + size])
    return {cost: bytes(part) for cost, part in enumerate(parts) if part}


def entries(bytes page not None, int cells):
    """(node, bound, whether it is a lower bound) for each entry of a page."""
    cdef Proven entry
    found = []
    for number in range(entries_in(page, cells)):
        read_entry(page, number, cells, &entry)
        found.append((triple_of(&entry.node), entry.bound, entry.is_lower))
    return found


cdef Py_ssize_t entries_in(bytes page, int cells) except -1:
    if len(page) % _entry_bytes(cells):
        raise ValueError(f"{len(page)} bytes are not a page of a journal")
    return len(page) // _entry_bytes(cells)


cdef void read_entry(
    const uint8_t* page, Py_ssize_t number, int cells, Proven* entry
) noexcept nogil:
    cdef const uint8_t* place = page + number * _entry_bytes(cells)
    cdef int width = _board_bytes(cells), i
    entry.node.mover = entry.node.other = 0
    for i in range(width):
        entry.node.mover |= <u128>place[i] << 8 * i
        entry.node.other |= <u128>place[width + i] << 8 * i
    entry.node.passes = place[2 * width] & PASSES_MASK
    entry.is_lower = place[2 * width] & IS_LOWER != 0
    entry.work = <u64>1 << (place[2 * width] >> WORK_SHIFT)
    entry.bound = <int8_t>place[2 * width + 1]


cdef inline int _board_bytes(int cells) noexcept nogil:
    return (cells + 7) // 8


cdef inline int _entry_bytes(int cells) noexcept nogil:
    return 2 * _board_bytes(cells) + 2
