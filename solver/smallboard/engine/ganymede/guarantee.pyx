"""The margin that a Ganymede player is sure of, whatever the other does.

The player builds a group by moves that the enemy cannot hinder, and then passes for ever, leaving
the enemy all the room there is. An outpost is a cell of that room outside its largest part: if the
enemy leaves one, to fill that part, the player may take it.
docs/internals/method.md has the argument.
"""

cimport cython
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memset

from smallboard.engine.bits cimport Word, count, hashed, lowest, only_lowest, u64, without_lowest
from smallboard.engine.core.frame cimport INFINITE_MARGIN, MAX_CELLS, move_code
from smallboard.engine.core.game cimport LONGEST_PLAN, Game
from smallboard.engine.ganymede.disks cimport (
    cells_of_largest_group,
    largest_group,
    largest_groups,
    room_left_by,
    seen_from,
)
from smallboard.engine.parameters cimport MOST_FILL_STEPS, MOST_OUTPOSTS

from smallboard.games.ganymede import SLIDE_RULES
from smallboard.games.grid import cells, rays

RISING_STEPS = ((1, 0), (-1, 1), (0, 1), (1, 1))
STEPS = RISING_STEPS + tuple([(-right, -up) for right, up in RISING_STEPS])

cdef enum:
    FILL_BITS = 13
    MOST_LINKS = 1 << 20
    BRANCH = 1 << 24  # marks the item that begins one


@cython.final
cdef class Guarantee:
    def __cinit__(self):
        self.fills = <Fill*>calloc(1 << FILL_BITS, sizeof(Fill))
        if not self.fills:
            raise MemoryError

    def __init__(self, game, size, Game board):
        self.grid = board.grid
        self.slide = SLIDE_RULES.index(game.slide)
        for number, cell in enumerate(cells(size)):
            for direction, step in enumerate(STEPS):
                for ray in rays(size, cell, (step,)):
                    for column, row in ray:
                        self.rays.of[number][direction] |= (
                            (<u128>1) << <int>(row * size.width + column)
                        )

    def __dealloc__(self):
        free(self.fills)
        free(self.links)

    cdef int margin(self, u128 own, u128 other, int target) noexcept nogil:
        """A margin that `own` is sure of, unless it has just passed. Tries to reach `target`."""
        if self.link_count + 2 * MOST_FILL_STEPS >= MOST_LINKS:
            _forget(self)
        if self.grid.cells > 64:
            return _margin(self, own, other, target)
        return _margin(self, <u64>own, <u64>other, target)

    cdef int keep_plans(self) except -1:
        self.links = <Link*>realloc(self.links, MOST_LINKS * sizeof(Link))
        if not self.links:
            raise MemoryError
        _forget(self)
        return 0

    cdef int write_plan(self, uint32_t link, uint32_t* items) noexcept nogil:
        """Give the items of the plan that starts at a link, and say how many they are."""
        cdef int size = 0
        while link:
            items[size] = self.links[link].item
            size += 1 + self.write_plan(self.links[link].branch, items + size + 1)
            link = self.links[link].rest
        return size


cdef void _forget(Guarantee self) noexcept nogil:
    memset(self.fills, 0, sizeof(Fill) << FILL_BITS)
    self.link_count = 0
    self.forgotten += 1


cdef inline int _margin(Guarantee self, Word own, Word other, int target) noexcept nogil:
    # A fill counts on a cell of the room being empty.
    cdef int room_is_full = other == room_left_by(&self.grid, own)
    self.steps_left = MOST_FILL_STEPS
    cdef const Fill* fill = _fill(self, own, target + room_is_full)
    self.last_plan = fill.plan
    return fill.reached - room_is_full


cdef const Fill* _fill(Guarantee self, Word own, int target) noexcept nogil:
    """What `own` can reach by moves that the enemy cannot hinder. Valid until the next call."""
    cdef Fill* cached = &self.fills[hashed(own) >> (64 - FILL_BITS)]
    cdef Fill fill = cached[0]
    cdef Word room
    if <Word>fill.disks != own or not own:
        fill = _first_look(self, own)
    if fill.reached < target <= fill.hope and self.steps_left:
        room = room_left_by(&self.grid, own)
        if not fill.has_outposts or target < fill.hope or _may_gain(self, room, target):
            if fill.has_outposts and fill.reached == target - 1:
                _watch_outposts(self, own, room, &fill, target)
            _fill_further(self, own, room, &fill, target)
        if fill.reached < target:
            fill.hope = target - 1
    cached[0] = fill
    return cached


cdef inline int _hope_of(Guarantee self, Word own) noexcept nogil:
    return _fill(self, own, -INFINITE_MARGIN).hope


cdef inline Fill _first_look(Guarantee self, Word own) noexcept nogil:
    cdef Word room = room_left_by(&self.grid, own), safe = room_left_by(&self.grid, room)
    cdef int groups[2]
    largest_groups(&self.grid, room, safe, groups)
    cdef int their_most = groups[0], outposts = count(room) - their_most
    cdef int most = groups[1], present = most
    # A slide leaves a cell empty behind it, so a room cannot be filled.
    cdef bint stays_open = self.slide == REQUIRED and their_most > 1
    cdef bint has_outposts = stays_open and 0 < outposts <= MOST_OUTPOSTS
    their_most -= stays_open and not outposts
    if safe != own and self.slide != OPTIONAL:
        present = largest_group(&self.grid, own)
        if self.slide == IF_ABLE and not outposts:
            # Once the room is full, the last cell can be filled with no slide.
            present += count(safe ^ own) == 1 and most > present
        else:
            most -= most == count(safe)
    return Fill(own, present - their_most, most - their_most + has_outposts, has_outposts, 0, 0)


cdef inline bint _may_gain(Guarantee self, Word room, int target) noexcept nogil:
    """Whether there is enough to gain from each outpost that the enemy might leave."""
    cdef Word main = cells_of_largest_group(&self.grid, room), outposts = room ^ main, opened
    while outposts:
        opened = room_left_by(&self.grid, room ^ only_lowest(outposts))
        if largest_group(&self.grid, opened) - count(main) < target:
            return False
        outposts = without_lowest(outposts)
    return True


cdef inline void _watch_outposts(
    Guarantee self, Word own, Word room, Fill* fill, int target
) noexcept nogil:
    """To fill the main part of their room, the enemy must leave an outpost. Answer each."""
    cdef Word main = cells_of_largest_group(&self.grid, room), outposts = room ^ main
    cdef int their_most = max(count(main) - 1, largest_group(&self.grid, outposts)), items = 0
    cdef uint32_t plan = 0
    cdef Fill branch
    if largest_group(&self.grid, own) - their_most < target:
        return
    while outposts:
        branch = Fill(own, target - 1, target, False, 0, 0)
        _fill_further(self, own, room ^ only_lowest(outposts), &branch, target)
        items += 1 + branch.items
        if branch.reached < target or items + MAX_CELLS > LONGEST_PLAN:
            return
        plan = _link(self, Link(BRANCH | branch.items << 8 | lowest(outposts), plan, branch.plan))
        outposts = without_lowest(outposts)
    fill.reached, fill.items, fill.plan = target, items, plan


cdef void _fill_further(
    Guarantee self, Word own, Word theirs, Fill* fill, int target
) noexcept nogil:
    """With the enemy within `theirs`, try the moves that keep them there, and then the others."""
    cdef Word free_cells = room_left_by(&self.grid, theirs) & ~own
    cdef Word starts, staying, ends
    cdef int conceding, start
    cdef bint may_keep
    for conceding in range(2 if count(free_cells) >= 2 else 0):
        starts = own
        while starts and fill.reached < target and self.steps_left:
            staying = own ^ only_lowest(starts)
            start, starts = lowest(starts), without_lowest(starts)
            may_keep = not room_left_by(&self.grid, staying | free_cells) & ~theirs
            if not (may_keep or conceding):
                continue
            ends = seen_from(&self.rays, start, own | theirs) & free_cells
            if ends and (may_keep or _hope_of(self, staying | free_cells) >= target):
                _fill_pairs(self, staying, ends, free_cells, theirs, conceding, fill, target)


cdef inline void _fill_pairs(
    Guarantee self, Word staying, Word ends, Word free_cells, Word theirs, bint conceding,
    Fill* fill, int target,
) noexcept nogil:
    """Try each move of one disk to one of `ends`, with a placement on another free cell."""
    cdef Word own = <Word>fill.disks, end, places, after, room
    cdef Word outpost = room_left_by(&self.grid, own) & ~theirs  # in a branch, the one left empty
    cdef bint may_be_full = outpost and not conceding
    cdef const Fill* later
    while ends:
        end, ends = only_lowest(ends), without_lowest(ends)
        free_cells ^= end
        places = free_cells
        while places:
            after, places = staying | end | only_lowest(places), without_lowest(places)
            room = room_left_by(&self.grid, after)
            if room & outpost or (room & ~theirs != 0) != conceding:
                continue
            self.steps_left -= 1
            later = _fill(self, after, target + may_be_full)
            if later.reached - may_be_full > fill.reached:
                fill.reached, fill.items = later.reached - may_be_full, later.items + 1
                fill.plan = _link(self, Link(_move_between(own, after), later.plan, 0))
            if fill.reached >= target or not self.steps_left:
                return


cdef inline uint32_t _move_between(Word before, Word after) noexcept nogil:
    cdef Word filled = after & ~before
    return move_code(lowest(filled), lowest(before & ~after), lowest(without_lowest(filled)))


cdef inline uint32_t _link(Guarantee self, Link link) noexcept nogil:
    if not self.links:
        return 0
    self.link_count += 1
    self.links[self.link_count] = link
    return self.link_count
