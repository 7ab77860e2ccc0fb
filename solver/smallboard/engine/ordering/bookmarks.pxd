# Bookmarks: the move that was under way when the search left a costly node, and the node's work.
# A search that returns goes on with that move, whichever thread it is on. They only order moves, so
# hashes will do to name the node and the move.

from smallboard.engine.atomics cimport load, save
from smallboard.engine.bits cimport __builtin_clzll, u64
from smallboard.engine.core.frame cimport Frame
from smallboard.engine.core.stack cimport Stack, mark_of, mark_of_node
from smallboard.engine.core.store cimport BOOKMARK_BITS, SharedTable


# An entry is the node's mark without its place, the move's mark, and the logarithm of the work.
cdef enum:
    WORK_BITS = 6
    MARK_BITS = 31


cdef inline void leave_bookmark(
    SharedTable table, Stack stack, const Frame* frame, u64 work
) noexcept nogil:
    """For the first move of the list."""
    cdef u64 node = mark_of_node(stack, &frame.node)
    cdef u64 marks = node >> BOOKMARK_BITS << MARK_BITS | mark_of(stack, frame, 0)
    save(_place_of(table, node), marks << WORK_BITS | 63 - __builtin_clzll(work | 1))


cdef inline int find_bookmark(
    SharedTable table, Stack stack, const Frame* frame, u64* work
) noexcept nogil:
    """The place of the marked move in the list, or -1. If there is one, it sets `work`."""
    cdef u64 node = mark_of_node(stack, &frame.node), entry = load(_place_of(table, node))
    cdef int move = entry >> WORK_BITS & (<u64>1 << MARK_BITS) - 1, i
    if entry and entry >> WORK_BITS + MARK_BITS == node >> BOOKMARK_BITS:
        for i in range(frame.move_count):
            if mark_of(stack, frame, i) == move:
                work[0] = <u64>1 << (entry & (1 << WORK_BITS) - 1)
                return i
    return -1


cdef inline u64* _place_of(SharedTable table, u64 node) noexcept nogil:
    return &table.bookmarks[node & (1 << BOOKMARK_BITS) - 1]
