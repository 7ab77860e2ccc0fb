"""Chooses the cells for a Wong prover to hold and to give away, so that the rest are small regions.

Any choice is sound, as `Regions` then works out what it secures.
"""

cimport cython

from smallboard.engine.bits cimport count, only_lowest, square_around
from smallboard.engine.wong.growth cimport filled, twice_beside
from smallboard.engine.wong.regions cimport WORTH


cdef enum:
    MOST_RETREATS = 3
    NEARLY = 2  # a shortfall that a smaller gift may make up
    HOPELESS = 100


@cython.final
cdef class Territory:
    def __init__(self):
        self.regions = Regions()

    cdef void set_grid(self, const Grid* grid) noexcept:
        self.grid = self.regions.grid = grid[0]

    cdef bint secures(self, u64 prover, u64 opponent, bint moves_first, int margin) noexcept nogil:
        """Whether the prover is sure of `margin`, by the regions between the two territories."""
        self.prover, self.opponent, self.moves_first = prover, opponent, moves_first
        self.cells = (margin + self.grid.cells + 1) // 2
        self.margin = 2 * self.cells - self.grid.cells
        _race(self)
        cdef u64 held = self.held, gift = self.gift
        cdef int shortfall = _shortfall_after_retreats(self)
        if 0 < shortfall <= NEARLY:
            self.held = held
            _withdraw_gift_from_the_front(self)
            if self.gift != gift:
                shortfall = _shortfall_after_retreats(self)
        return shortfall <= 0

    cdef u64 largest_gift(self) noexcept nogil:
        """Once it `secures`: add the cells of no region, and each move that can be spared."""
        cdef u64 stones = self.opponent | self.gift
        cdef u64 open_cells = <u64>self.grid.board & ~(self.prover | stones | self.held)
        cdef u64 moves = self.regions.game.opponent_can[0] & ~self.held
        cdef u64 more = filled(&self.grid, stones, open_cells) & ~self.regions.game.opponents[0]
        while more or moves:
            more = more or only_lowest(moves)
            if _shortfall(self, self.gift | more) <= 0:
                self.gift |= more
            moves, more = moves & ~more, 0
        return self.gift


cdef inline void _race(Territory self) noexcept nogil:
    """Hold the cells that the prover would reach first, and give those that the opponent would."""
    cdef u64 empty = <u64>self.grid.board & ~(self.prover | self.opponent)
    cdef u64 own = 0, enemy = 0, reached = 0, before = 1, held = 0, gift = 0
    while reached != before:
        before = reached
        own = twice_beside(&self.grid, self.prover | own) & empty
        enemy = twice_beside(&self.grid, self.opponent | enemy) & empty
        held |= own & ~enemy & ~before
        gift |= enemy & ~own & ~before
        reached = own | enemy
    # A stone given beside a held cell would threaten it at once.
    self.held, self.gift = held, gift & ~square_around(&self.grid, held)


cdef inline void _withdraw_gift_from_the_front(Territory self) noexcept nogil:
    """Give no cell that would open one to the opponent, or that is two steps from the prover."""
    cdef const Grid* grid = &self.grid
    cdef u64 empty = <u64>grid.board & ~(self.prover | self.opponent)
    cdef u64 closed = empty & ~(self.gift | self.held | twice_beside(grid, self.opponent))
    self.gift &= ~square_around(grid, closed)
    self.gift &= ~twice_beside(grid, self.prover | twice_beside(grid, self.prover) & empty)


cdef inline int _shortfall_after_retreats(Territory self) noexcept nogil:
    """Stop holding the cells that cannot be defended, those that can be taken at once first."""
    cdef int shortfall = _shortfall(self, self.gift)
    cdef u64 breach
    for _ in range(MOST_RETREATS):
        breach = self.regions.breached & self.held & self.regions.game.opponents[0]
        if shortfall <= 0 or not breach:
            break
        self.held ^= (breach & self.regions.game.opponent_can[0]) or breach
        shortfall = _shortfall(self, self.gift)
    return shortfall


cdef inline int _shortfall(Territory self, u64 gift) noexcept nogil:
    """In half cells. No cell is split, so the last half rounds up."""
    cdef u64 sure = self.prover | filled(&self.grid, self.prover, self.held)
    cdef int wanted = WORTH * (self.cells - count(sure))
    self.regions.split(self.prover, self.opponent | gift, self.held)
    # It is seldom worth trying if half of the cells in dispute would not do.
    cdef int likely = WORTH * count(self.regions.game.idle[0] & ~self.held)
    if likely + count(self.regions.game.provers[0] & ~self.held) + self.moves_first < wanted:
        return HOPELESS
    self.valuations += 1
    return wanted - 1 - self.regions.worth(self.moves_first)
