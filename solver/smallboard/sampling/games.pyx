"""Seeded games, of random moves or of those that the networks judge near the best."""

cimport cython
from libc.stdint cimport int8_t, int16_t, uint32_t

from smallboard.engine.bits cimport u64
from smallboard.engine.core.frame cimport NO_TARGET, PASS, Frame, Node
from smallboard.engine.core.game cimport Game
from smallboard.engine.core.stack cimport Stack
from smallboard.engine.parameters cimport POINT
from smallboard.solving.boards cimport read_board, write_board


cdef enum:
    CLOSE_CARE = 16  # how many moves the large network rates


@cython.final
cdef class SeededGames(Stack):
    """A game depends only on its seed and its number. A side passes only when it must.

    A near-best move is one of those whose estimate is within `slack` points of the best.
    """

    cdef int slack
    cdef u64 seed, state

    def __init__(self, Game game not None, u64 seed, double slack):
        self.seed, self.slack = seed, <int>(slack * POINT)

    def draw(
        self,
        u64 first,
        int least,
        int most,
        bint is_random,
        int8_t[:, :, ::1] boards,
        int16_t[::1] plies,
        int8_t[::1] passes,
    ):
        """Fill in a position from each game from `first` on, after `least` to `most` moves.

        The ply is -1 if the game is over by then.
        """
        cdef Frame* frame
        cdef int row, ply, played
        with nogil:
            for row in range(plies.shape[0]):
                frame, played = self.begin(first + row, Node(0, 0, 0)), 0
                ply = least + self.random() % (most - least + 1)
                while played < ply and frame.move_count:
                    self.advance(frame, is_random)
                    played += 1
                plies[row] = ply if frame.move_count else -1
                passes[row] = frame.node.passes
                write_board(self.game, frame.node, -1 if ply % 2 else 1, &boards[row, 0, 0])

    def looks_that_miss(
        self,
        const int8_t[:, :, ::1] boards,
        const int8_t[::1] sides,
        const int8_t[::1] passes,
        int solution,
        int looks,
        int games,
    ):
        """Of the positions that some moves lead to, how often another looks as good as `solution`.

        A look rates each by so many random games, which do not depend on how the board is turned.
        """
        cdef Node node
        cdef int look, row, rating, missed = 0
        with nogil:
            for look in range(looks):
                node = read_board(self.game, &boards[solution, 0, 0], sides[0], passes[solution])
                rating = -self.play_out(node, look * games, games)
                for row in range(sides.shape[0]):
                    node = read_board(self.game, &boards[row, 0, 0], sides[0], passes[row])
                    if row != solution and -self.play_out(node, look * games, games) >= rating:
                        missed += 1
                        break
        return missed

    cdef int play_out(self, Node node, int first, int games) noexcept nogil:
        """The sum of the mover's margins in random games, whose numbers start at `first`."""
        cdef Frame* frame
        cdef int number, sign, total = 0
        self.game.symmetry.fold(&node.mover, &node.other)
        for number in range(first, first + games):
            frame, sign = self.begin(number, node), 1
            while frame.move_count:
                self.advance(frame, True)
                sign = -sign
            self.game.assess(frame, 0)
            total += sign * frame.lower
        return total

    cdef Frame* begin(self, u64 number, Node node) noexcept nogil:
        self.state = self.seed
        self.state = self.random() + number
        self.state = self.random()
        self.frames[0].node, self.frames[0].moves = node, self.move_stack
        self.game.list_moves(self.frames)
        return self.frames

    cdef void advance(self, Frame* frame, bint is_random) noexcept nogil:
        """Play one of the frame's moves, and list the replies."""
        cdef Node parent = frame.node
        if frame.move_count > 1 and frame.moves[frame.move_count - 1].code == PASS:
            frame.move_count -= 1
        if not is_random:
            self.keep_near_best(frame)
        cdef uint32_t code = frame.moves[self.random() % frame.move_count].code
        self.game.play(&parent, code, &frame.node)
        self.game.list_moves(frame)

    cdef void keep_near_best(self, Frame* frame) noexcept nogil:
        self.game.rank_moves(frame, NO_TARGET, frame.move_count)
        self.game.rank_again(frame, NO_TARGET, CLOSE_CARE)
        cdef int i, kept = 0, best = frame.moves[0].rank
        for i in range(frame.move_count):
            best = max(best, frame.moves[i].rank)
        for i in range(frame.move_count):
            frame.moves[kept] = frame.moves[i]
            kept += frame.moves[i].rank >= best - self.slack
        frame.move_count = kept

    cdef inline u64 random(self) noexcept nogil:
        """SplitMix64."""
        self.state += <u64>0x9E3779B97F4A7C15ULL
        cdef u64 bits = (self.state ^ self.state >> 30) * <u64>0xBF58476D1CE4E5B9ULL
        bits = (bits ^ bits >> 27) * <u64>0x94D049BB133111EBULL
        return bits ^ bits >> 31
