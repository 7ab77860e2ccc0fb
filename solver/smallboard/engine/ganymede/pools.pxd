# A pool is a set of cells in which the loser of a test could have their disks anywhere, and the
# proof would stand so long as their number is the same. A pool's empty cells are its holes.

cimport cython
from libc.stdint cimport uint32_t

from smallboard.engine.bits cimport Grid, plus_around, u64
from smallboard.engine.core.family_table cimport MOST_FAMILIES, Family, FamilyTable
from smallboard.engine.core.frame cimport PASS, Frame
from smallboard.engine.core.game cimport Game, cells_of
from smallboard.engine.core.store cimport Families, ResultStore
from smallboard.engine.ganymede.disks cimport Rays, path, room_left_by


# What Ganymede keeps in a frame.
cdef struct Notes:
    u64 pool[2]  # that is proven, if the mover falls short of the target, and if they reach it
    u64 hope  # the mover's pool, as far as the refutations of their moves have allowed it
    u64 replies_added  # to the mover's list, by the move that reached the target
    bint lost_to_guarantee  # the other side's guarantee alone decided the node
    bint is_widening  # the listed moves are those that only other members of the family have


@cython.final
cdef class Pools(Families):
    cdef Game game
    cdef const Rays* rays
    cdef ResultStore store
    cdef FamilyTable table
    cdef Family found[MOST_FAMILIES + 1]


cdef u64 pool_for_the_score(const Grid* grid, u64 prover, u64 loser, int margin) noexcept nogil


cdef inline Notes* notes_of(const Frame* frame) noexcept nogil:
    return <Notes*>frame.notes


cdef inline u64 if_useful(u64 pool, u64 disks) noexcept nogil:
    """With no disk or no hole, a pool allows only one arrangement."""
    return pool if pool & disks and pool & ~disks else 0


cdef inline bint has_territory(const Grid* grid, u64 disks) noexcept nogil:
    """Whether the disks have an empty safe cell. Until they do, pools save little."""
    return room_left_by(grid, room_left_by(grid, disks)) != disks


cdef inline u64 largest_pool(const Grid* grid, u64 prover, u64 loser) noexcept nogil:
    """The pool that is worth trying for."""
    return room_left_by(grid, prover) if has_territory(grid, loser) else 0


cdef inline void narrow_hope(Frame* frame, u64 after, u64 pool) noexcept nogil:
    """The move that leaves the disks `after` is refuted, with `pool`."""
    cdef Notes* notes = notes_of(frame)
    if notes.hope & ~after:  # or else the move fills it, and leaves only one arrangement
        notes.hope = if_useful(notes.hope & pool, <u64>frame.node.mover)


cdef inline u64 pool_before(
    Game game, const Rays* rays, const Frame* frame, uint32_t code, u64 pool
) noexcept nogil:
    """The pool of a node whose move wins with `pool`. The move must be legal in every member."""
    cdef u64 mover = <u64>frame.node.mover, other = <u64>frame.node.other, way = 0, other_way
    if code == PASS or not pool:
        return pool
    if mover:  # the disk can slide to either new cell, if it sees that one
        way = <u64>path(rays, code >> 8 & 255, code >> 16)
        other_way = <u64>path(rays, code >> 8 & 255, code & 255)
        if way & (mover | other) or not other_way & (mover | other | pool):
            way = other_way
    cdef u64 needed = way | plus_around(&game.grid, <u64>cells_of(game, code) & ~mover)
    return if_useful(pool & room_left_by(&game.grid, mover) & ~needed, other)
