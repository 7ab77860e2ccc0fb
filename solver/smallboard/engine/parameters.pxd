# The parameters of the searches. None can make a result wrong: they trade one cost for another.
#
# Work is counted in nodes, with a surcharge for long lists of moves, so that it follows time. A
# rank is in POINTs. A width is a number of moves. Judge any change on many boards.

cdef enum:
    POINT = 256  # a network's values, and so ranks and estimates, are in 256ths of a point or a bit

# The move picker. It spends effort on a node's order in proportion to the node's expected work.
cdef enum:
    RISK_AVERSION = 2  # how many bits of cost it is worth to double the chance of success
    SMALL_WIDTH = 8  # the small network rates at least this many moves
    LARGE_WIDTH = 16  # the large network rates this many
    WORK_PER_MOVE_RATED = 32  # by the small network, at a costly node
    # The expected work at which each stage begins to pay.
    WORK_FOR_THE_LARGE_NETWORK = 256
    WORK_TO_RATE_MORE = 512
    WORK_TO_LOOK_UP_REPLIES = 1000
    WORK_TO_LOOK_UP_ALL = 4000
    MOST_WORK_HEEDED = 1000000
    # At an ALL node every move must be searched, so a good order saves little.
    ALL_NODE_ODDS = -2 * POINT
    MOST_ALL_NODE_COST = 20 * POINT
    ALL_NODE_DISCOUNT = 6 * POINT

# What the proof so far adds to a move's rank.
cdef enum:
    LEAST_HISTORY_WORK = 13  # a cheaper success has little to share
    HISTORY_BONUS = 500
    HISTORY_BONUS_PER_DOUBLING = 200
    REPLIES_WIDTH = 12  # the strongest replies to a move, which are looked up
    OUT_OF_REACH = 4 * POINT  # known replies cannot make up for trailing by this much
    REFUTED_PENALTY = 8 * POINT
    GIFT_BONUS = 1000  # shared among a drop's replies, for each one that a gift refutes
    GIFT_BONUS_FOR_ALL = 3000
    NEAR_MISS_BONUS = 240  # divided by the number of stones that miss

# The order at the top of a proof, where a node is too big for one job.
cdef enum:
    TOP_WIDTH = 32  # for the large network
    TOP_LOOK_UP_WIDTH = 16  # the moves whose replies are looked up
    TOP_SHARE = 32  # the order is worth this fraction of the node's expected work
    MOST_TOP_EFFORT = 2000000
    LEADERS_WIDTH = 256  # for the small network, where only the best few moves are wanted

# Looking ahead at the cost of a proof: ordering/prospect.pyx.
cdef enum:
    PROSPECT_DEPTH = 5
    PROSPECT_CANDIDATES = 6  # the moves whose ranks are refined
    PROSPECT_WIDTH = 2  # the prover's moves that are followed further down
    PROSPECT_DOUBT = POINT  # a move that trails the best by this much is not followed
    PROSPECT_SMALL_WIDTH = 16
    PROSPECT_LARGE_WIDTH = 8
    PROSPECT_STRONG_REPLIES = 4  # these are all followed; beyond them, one stands for ever more
    PROSPECT_LAST_REPLY = 32
    PROSPECT_SHARING = POINT // 2  # what the proofs of the replies save by meeting
    PROSPECT_GROWTH = 12  # a round takes about this many times the work of the last

# Polling the replies to the first moves: ordering/poll.pyx.
cdef enum:
    POLL_LEAST_BRANCHING = 100  # with fewer replies, the strongest tell enough
    POLL_MOST_STONES = 3
    POLL_LEAST_COST = 22 * POINT
    POLL_SHARE = 64  # the polls may take this fraction of the node's cost
    POLL_LEAST_EFFORT = 60000  # a smaller poll is mostly noise
    POLL_MOST_MOVES = 1024
    POLL_WORK_PER_MOVE = 2500  # at least; it limits how many moves are polled
    POLL_ROUNDS = 3
    POLL_CUT = 5  # one move in this many goes on to the next round

# Vetting the candidates by the heuristic search: ordering/vetting.pyx.
cdef enum:
    PATIENCE = 1 << 21  # a move may take this much work before it is vetted against the others
    PATIENCE_GROWTH = 3  # or this many times what its node has taken
    VET_SHARE = 16  # the effort is this fraction of the node's work so far
    VET_POLL_SHARE = 256  # or of what a poll expects of it
    VET_LEAST_POLLED = 1 << 27  # where a poll expects less, its own order is good enough
    MOST_VET_EFFORT = 1 << 25
    VET_STAYING_BONUS = 2 * POINT  # for the move that is partly proven
    # The candidates.
    VET_LEADERS = 12  # by ease
    VET_MOST_ADDED = 96  # by margin
    VET_WORK_PER_MOVE = 16000  # it limits how many are added
    # The rounds.
    MOST_ROUNDS_EFFORT = 1 << 22
    VET_DEPTH = 14
    VET_KEPT_PERCENT = 60  # of the candidates, from one round to the next
    # The challenges to the leaders.
    LEAST_CHALLENGE_EFFORT = 1 << 22
    VET_CHALLENGES = 4  # each may take one part in this many of the effort
    VET_CHALLENGE_TOLERANCE = 2 * POINT  # a move stands up if it loses less rank than this
    # Slack is a move's margin less the target. Shallow margins can be far too low, and must differ.
    VET_HOPELESS = 4 * POINT  # no more of a shortfall counts
    VET_ENOUGH = POINT  # nor of slack
    VET_SLACK_BONUS = 4  # in bits of ease for a point
    VET_DOUBT = POINT // 5  # a move that falls further short may well fail
    VET_DOUBT_PENALTY = 12  # in bits for a point

# Looking ahead at the margin: ordering/lookahead.pyx.
cdef enum:
    LOOKAHEAD_DEPTH = 12
    LOOKAHEAD_CANDIDATES = 6  # the moves whose ranks are refined
    LOOKAHEAD_WIDTH = 4  # the moves that are followed further down
    LOOKAHEAD_DOUBT = 2 * POINT  # a move that trails the best by this much is not followed
    LOOKAHEAD_SMALL_WIDTH = 16
    LOOKAHEAD_LARGE_WIDTH = 6

# The heuristic search, which plays where nothing can be proven: ordering/heuristic.pyx.
cdef enum:
    HEURISTIC_WIDTH = 12  # the moves of a node that are kept
    HEURISTIC_SMALL_WIDTH = 512
    HEURISTIC_LARGE_WIDTH = 24
    HEURISTIC_FEW_MOVES = 96  # with no more, it is as quick to let the large network rate them all
    # Late move reductions: one ply for each so many moves ahead, and for each such loss of rank.
    HEURISTIC_LATE_MOVES = 3
    HEURISTIC_DOUBT = 3 * POINT // 2

# The games' own bounds.
cdef enum:
    CACHE_SHARE = 64  # a thread's caches may take this fraction of the tables' memory
    VALUATIONS_PER_WORK = 2  # of Wong's regions
    MOST_FILL_STEPS = 80  # in the search for a guarantee; giving up only weakens it
    MOST_OUTPOSTS = 3  # that a guarantee watches
    # Widening a result to its family may take this many times the node's own work, and this more.
    WIDENING_FACTOR = 2
    WIDENING_WORK = 30
