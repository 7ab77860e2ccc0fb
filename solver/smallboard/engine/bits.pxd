# Bitboards. Boards of up to 64 cells use u64, and larger ones u128.

cdef extern from "kernels/types.h" nogil:
    # The base types only tell Cython that these two differ: given the same one, it would run the
    # 64-bit code for both.
    ctypedef unsigned long u64
    ctypedef unsigned long long u128

    ctypedef struct Grid:
        u128 board, not_left, not_right, edge
        int width, height, cells

    int __builtin_popcountll(u64)
    int __builtin_ctzll(u64)
    int __builtin_clzll(u64)

ctypedef fused Word:
    u64
    u128


cdef inline int count(Word cells) noexcept nogil:
    if Word is u64:
        return __builtin_popcountll(cells)
    else:
        return __builtin_popcountll(<u64>cells) + __builtin_popcountll(<u64>(cells >> 64))


cdef inline int lowest(Word cells) noexcept nogil:
    """The number of the lowest cell, of which there must be one."""
    if Word is u128:
        if not <u64>cells:
            return 64 + __builtin_ctzll(<u64>(cells >> 64))
    return __builtin_ctzll(<u64>cells)


cdef inline Word without_lowest(Word cells) noexcept nogil:
    return cells & (cells - 1)


cdef inline Word only_lowest(Word cells) noexcept nogil:
    return cells & -cells


cdef inline Word east(const Grid* grid, Word cells) noexcept nogil:
    return (cells & <Word>grid.not_right) << 1


cdef inline Word west(const Grid* grid, Word cells) noexcept nogil:
    return (cells & <Word>grid.not_left) >> 1


cdef inline Word plus_around(const Grid* grid, Word cells) noexcept nogil:
    """The cells and their orthogonal neighbours."""
    cdef Word row = cells | east(grid, cells) | west(grid, cells)
    return (row | cells << grid.width | cells >> grid.width) & <Word>grid.board


cdef inline Word square_around(const Grid* grid, Word cells) noexcept nogil:
    """The cells and their eight neighbours."""
    cdef Word row = cells | east(grid, cells) | west(grid, cells)
    return (row | row << grid.width | row >> grid.width) & <Word>grid.board


cdef inline u64 mixed(u64 value) noexcept nogil:
    """A hash in which every bit depends on every bit of `value`."""
    value = (value ^ value >> 31) * <u64>0x9E3779B97F4A7C15ULL
    value = (value ^ value >> 29) * <u64>0xD6E8FEB86659FD93ULL
    return value ^ value >> 32


cdef inline u64 hashed(Word cells) noexcept nogil:
    """A quick hash whose high bits are good."""
    if Word is u64:
        return cells * <u64>0x9E3779B97F4A7C15ULL
    else:
        return hashed(<u64>cells ^ mixed(<u64>(cells >> 64)))
