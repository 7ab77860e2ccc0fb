"""MTD(f) over the engine's null-window search, within a budget of work."""

cimport cython
from libc.math cimport lround
from libc.stdint cimport int8_t, int64_t, uint32_t

from smallboard.engine.atomics cimport add
from smallboard.engine.bits cimport u64
from smallboard.engine.core.frame cimport (
    INFINITE_MARGIN,
    MAX_PLIES,
    NO_TARGET,
    Frame,
    Node,
    move_best_forward,
    move_best_to,
    move_code,
)
from smallboard.engine.core.game cimport Game, cells_of, node_from, triple_of
from smallboard.engine.core.stack cimport descend, is_stopped, list_moves, visit
from smallboard.engine.ordering.lookahead cimport guess
from smallboard.engine.parameters cimport POINT, SMALL_WIDTH
from smallboard.engine.search.alphabeta cimport Search
from smallboard.solving.boards cimport read_board

from smallboard.games.move import Move


cdef enum:
    # Taking the GIL back from a busy thread can take 5 ms, so this much work is done holding it.
    WORK_WITH_THE_GIL = 300
    # A thread takes several rows at once, so that threads seldom write to one cache line.
    MOST_ROWS_OF_A_SHARE = 64
    LEAST_SHARES_LEFT = 1024

# The search for one node's margin, which ends when the bounds meet or leave (alpha, beta).
cdef struct Narrowing:
    Node node
    int alpha, beta
    int lower, upper
    bint has_guess
    double guess

# The principal variation: best play from a node, as far as it has been found.
cdef struct Variation:
    uint32_t codes[MAX_PLIES]
    int length
    Node end
    int margin  # what the mover at `end` must secure


@cython.final
cdef class QuickSearch:
    """For one thread at a time. Margins are the mover's."""

    cdef readonly Search search
    cdef Game game
    cdef dict numbers  # by cell

    def __init__(self, Search search not None):
        self.search, self.game = search, search.game
        self.numbers = {cell: number for number, cell in enumerate(self.game.plain_cells)}

    def solve(self, tuple triple, int alpha, int beta, int plies, u64 work):
        """(lower, upper, guess, up to `plies` moves of best play); None if `work` is too little.

        Bounds that leave (alpha, beta) need not meet. They get one move, which secures `lower`.
        """
        cdef Narrowing narrowing = Narrowing(
            node_from(self.game, triple), alpha, beta, -INFINITE_MARGIN, INFINITE_MARGIN, False, 0
        )
        cdef Variation line
        cdef u64 began = self.search.work
        line.length, line.end = 0, narrowing.node
        self.search.work_limit = began + min(work, <u64>WORK_WITH_THE_GIL)
        cdef bint is_done = self.answer(&narrowing, &line, plies)
        if not is_done and work > WORK_WITH_THE_GIL:
            self.search.work_limit = began + work
            with nogil:
                is_done = self.answer(&narrowing, &line, plies)
        self.search.check()
        if not is_done or narrowing.lower > narrowing.upper:
            return None
        moves = [self.move_of(line.codes[i]) for i in range(line.length)]
        return narrowing.lower, narrowing.upper, narrowing.guess, moves

    def solve_rows(
        self,
        const int8_t[:, :, ::1] boards,
        const int8_t[::1] sides,
        int8_t[::1] lower,
        int8_t[::1] upper,
        const int8_t[::1] passes,
        int64_t[::1] next_row,
        u64 work,
    ):
        """Narrow the scores of a batch, with `work` for each row. Threads share `next_row`."""
        cdef Node node
        cdef int64_t row, first = 0, share, rows = sides.shape[0]
        with nogil:
            while first < rows and not is_stopped(self.search):
                share = min(1 + (rows - first) // LEAST_SHARES_LEFT, <int64_t>MOST_ROWS_OF_A_SHARE)
                first = add(&next_row[0], share) - share
                for row in range(first, min(first + share, rows)):
                    if lower[row] < upper[row]:
                        node = read_board(self.game, &boards[row, 0, 0], sides[row], passes[row])
                        self.narrow_score(&node, sides[row], &lower[row], &upper[row], work)
        self.search.check()

    def play_by(self, tuple triple, int plies, is_best):
        """Up to `plies` moves, each the most promising for whose child `is_best(ply, child)` holds.

        None if there is no such move.
        """
        cdef Node node = node_from(self.game, triple)
        cdef Frame* frame
        cdef int i
        moves = []
        while len(moves) < plies:
            frame = self.start(&node)
            self.list_ranked_moves(frame, NO_TARGET)
            if not frame.move_count:
                break
            for i in range(frame.move_count):
                move_best_to(frame, i)
                self.game.play(&frame.node, frame.moves[i].code, &node)
                if is_best(len(moves) + 1, triple_of(&node)):
                    break
            else:
                return None
            moves.append(self.move_of(self.spelled(&frame.node, frame.moves[i].code)))
        return moves

    def after(self, tuple triple, moves):
        """The node that `moves` lead to; None if one is illegal."""
        cdef Node node = node_from(self.game, triple)
        cdef Frame* frame
        cdef uint32_t code
        for move in moves:
            frame, code = self.start(&node), self.code_of(move)
            if not self.is_legal(frame, code):
                return None
            self.game.play(&frame.node, code, &node)
        return triple_of(&node)

    def final_margin(self, tuple triple):
        """None until the game is over."""
        cdef Frame* frame = self.search.start(triple)
        self.game.list_moves(frame)
        if frame.move_count:
            return None
        self.game.assess(frame, 0)
        return frame.lower

    cdef bint answer(self, Narrowing* narrowing, Variation* line, int plies) noexcept nogil:
        """False if the work ran out. A second call goes on from there."""
        cdef Frame* frame
        cdef uint32_t code
        if not self.narrow(narrowing):
            return False
        cdef bint is_exact = narrowing.lower == narrowing.upper
        if not line.length:
            line.margin = narrowing.lower
        while line.length < (plies if is_exact else min(plies, 1)):
            frame = self.start(&line.end)
            self.list_ranked_moves(frame, line.margin if is_exact else NO_TARGET)
            if not frame.move_count:
                break
            if not self.find_move(frame, line.margin, &code):
                return False
            line.codes[line.length] = self.spelled(&frame.node, code)
            self.game.play(&frame.node, code, &line.end)
            line.length += 1
            line.margin = -line.margin
        return True

    cdef void narrow_score(
        self, const Node* node, int side, int8_t* lower, int8_t* upper, u64 work
    ) noexcept nogil:
        """With no `work`, by what is known at once."""
        cdef int least = min(side * lower[0], side * upper[0])
        cdef int most = max(side * lower[0], side * upper[0])
        cdef Narrowing narrowing = Narrowing(
            node[0], -INFINITE_MARGIN, INFINITE_MARGIN, least, most, not work, 0
        )
        self.search.work_limit = self.search.work + work
        self.narrow(&narrowing)
        lower[0] = narrowing.lower if side > 0 else -narrowing.upper
        upper[0] = narrowing.upper if side > 0 else -narrowing.lower

    cdef bint narrow(self, Narrowing* narrowing) noexcept nogil:
        """False if the work ran out, with the bounds proven so far in place."""
        cdef Frame* frame
        cdef int least, most, target, bound
        if not narrowing.has_guess:
            narrowing.guess = guess(self.search, self.start(&narrowing.node), 1) / <double>POINT
            narrowing.has_guess = True
        while True:
            least = max(narrowing.lower, narrowing.alpha) + 1
            most = min(narrowing.upper, narrowing.beta)
            if least > most:
                return True
            target = min(max(<int>lround(narrowing.guess), least), most)
            frame = self.start(&narrowing.node)
            self.search.halted = False
            bound = self.search.prove(frame, target)
            # The frame also has what was known without searching.
            narrowing.lower = max(narrowing.lower, frame.lower)
            narrowing.upper = min(narrowing.upper, frame.upper)
            if self.search.halted:
                return False
            if bound >= target:
                narrowing.lower = max(narrowing.lower, bound)
            else:
                narrowing.upper = min(narrowing.upper, bound)

    cdef bint find_move(self, Frame* frame, int margin, uint32_t* code) noexcept nogil:
        """Find a listed move that secures `margin`, as one must. False if the work ran out."""
        cdef Frame* child
        cdef int i, bound, kept = 0
        if self.search.work >= self.search.work_limit:
            return False
        # First without searching: the proof of the margin has usually left the move in the table.
        for i in range(frame.move_count):
            code[0] = frame.moves[i].code
            child = descend(self.search, frame, code[0])
            visit(self.search)
            self.search.look_up(child, 1 - margin)
            if -child.upper >= margin:
                return True
            if -child.lower >= margin:
                frame.moves[kept] = frame.moves[i]
                kept += 1
        frame.move_count, self.search.halted = kept, False
        for i in range(kept):
            move_best_to(frame, i)
            code[0] = frame.moves[i].code
            bound = -self.search.prove(descend(self.search, frame, code[0]), 1 - margin)
            if self.search.halted or bound >= margin:
                return not self.search.halted
        return False

    cdef inline Frame* start(self, const Node* node) noexcept nogil:
        self.search.frames[0].node = node[0]
        self.search.frames[0].moves = self.search.move_stack
        return self.search.frames

    cdef inline void list_ranked_moves(self, Frame* frame, int target) noexcept nogil:
        list_moves(self.search, frame)
        if frame.move_count > 1:
            self.game.rank_moves(frame, target, SMALL_WIDTH)
            move_best_forward(frame, SMALL_WIDTH)

    cdef uint32_t spelled(self, const Node* node, uint32_t code) noexcept nogil:
        """Of the legal moves that a listed one stands for, the first in the order of notation."""
        cdef uint32_t spellings[2]
        if self.game.spell(node, code, spellings) == 1:
            return spellings[0]
        cdef int width = self.game.grid.width
        cdef int first = spellings[0] & 255, second = spellings[1] & 255
        if first % width == second % width:
            return spellings[second < first]
        return spellings[second % width < first % width]

    cdef bint is_legal(self, Frame* frame, uint32_t code) noexcept:
        cdef uint32_t spellings[2]
        cdef int i, way
        self.game.list_moves(frame)
        for i in range(frame.move_count):
            if cells_of(self.game, frame.moves[i].code) == cells_of(self.game, code):
                for way in range(self.game.spell(&frame.node, frame.moves[i].code, spellings)):
                    if spellings[way] == code:
                        return True
        return False

    cdef move_of(self, uint32_t code):
        cells = self.game.plain_cells
        return Move(cells[code & 255], cells[code >> 8 & 255], cells[code >> 16])

    cdef uint32_t code_of(self, move) except? 0:
        place, start, end = move
        return move_code(self.numbers[place], self.numbers[start], self.numbers[end])
