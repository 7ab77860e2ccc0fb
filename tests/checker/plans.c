/* Searches for the plans that the checker rates highest, and holds them against plain minimax. */
#include "probe.c"

enum { MOST_CELLS = 16, MOST_PLAN_ITEMS = 256, UNKNOWN = 0, OFFSET = 64 };

static int8_t *margins; /* plus OFFSET, by the position in base 3 and the passes */
static int ternary[1 << MOST_CELLS];

/* The margin of `own`, who is to move. It has the moves that the perft vectors confirm. */
static int minimax(Set own, Set other, int passes) {
    if (passes == 2) return largest_group(own) - largest_group(other);
    int8_t *known = &margins[2 * (ternary[own] + 2 * ternary[other]) + passes];
    if (*known != UNKNOWN) return *known - OFFSET;
    Moves moves;
    list_moves(&moves, &(Fact){.prover = other, .opponent = own});
    int theirs = minimax(other, own, passes + 1);
    for (Set rest = moves.placements; rest; rest = but_first(rest))
        theirs = lesser(theirs, minimax(other, own | only(first(rest)), 0));
    for (Set starts = moves.starts; starts; starts = but_first(starts))
        for (Set ones = moves.seen[first(starts)]; ones; ones = but_first(ones))
            for (Set rest = moves.partners[first(starts)][first(ones)]; rest;
                 rest = but_first(rest)) {
                Set after = own ^ only(first(starts)) ^ only(first(ones)) ^ only(first(rest));
                theirs = lesser(theirs, minimax(other, after, 0));
            }
    *known = OFFSET - theirs;
    return -theirs;
}

static int true_margin(const Fact *fact) {
    return fact->prover_moves ? minimax(fact->prover, fact->opponent, fact->passes)
                              : -minimax(fact->opponent, fact->prover, fact->passes);
}

typedef struct {
    int length, guarantee;
    uint8_t items[MOST_PLAN_ITEMS][4];
} Plan;

typedef struct {
    Set disks, may_hold, held;
    bool is_branch, may_branch;
} Start;

static int longest_series;
static Plan *branch_plans[1 << MOST_CELLS][MOST_CELLS];

static void search(const Start *start, Set disks, Plan *plan, Plan *best);

static Plan best_plan(Start start) {
    Plan plan = {0}, best = {.guarantee = BROKEN};
    search(&start, start.disks, &plan, &best);
    return best;
}

/* A guarantee is the least over the branches, so only the best plan for a cell is worth trying. */
static const Plan *best_branch(Set disks, int cell) {
    Plan **known = &branch_plans[disks][cell];
    if (!*known) {
        Set may_hold = room_of(disks) & ~only(cell);
        *known = malloc(sizeof(Plan));
        **known = best_plan((Start){disks, may_hold, may_hold, true, true});
    }
    return *known;
}

/* Tries the plan with further branches on each subset of `left`. */
static void try_branches(const Start *start, Set disks, Set left, Plan *plan, Plan *best) {
    int length = plan->length;
    uint8_t *end = plan->items[length];
    plan->guarantee = guarantee(start->disks, start->may_hold, start->held, plan->items[0], end);
    if (plan->guarantee > best->guarantee) *best = *plan;
    for (; left; left = but_first(left)) {
        const Plan *branch = best_branch(disks, first(left));
        if (branch->guarantee <= best->guarantee) continue;
        if (length + 1 + branch->length >= MOST_PLAN_ITEMS) continue;
        memcpy(end, (uint8_t[]){first(left), branch->length, 0, BRANCH}, 4);
        memcpy(end + 4, branch->items, 4 * branch->length);
        plan->length = length + 1 + branch->length;
        try_branches(start, disks, but_first(left), plan, best);
    }
    plan->length = length;
}

/* Tries each short series that begins with `plan`, which has led to `disks`. */
static void search(const Start *start, Set disks, Plan *plan, Plan *best) {
    if (plan->length || !start->is_branch)
        try_branches(start, disks, start->may_branch ? room_of(disks) : 0, plan, best);
    if (plan->length == longest_series) return;
    Set may_hold = plan->length ? room_of(disks) : start->may_hold;
    uint8_t *item = plan->items[plan->length++];
    for (Set ones = room_of(may_hold) & ~disks; ones; ones = but_first(ones))
        for (Set others = but_first(ones); others; others = but_first(others))
            for (Set starts = disks; starts; starts = but_first(starts)) {
                memcpy(item, (uint8_t[]){first(ones), first(starts), first(others), MOVE}, 4);
                Set after = disks;
                if (play_safely(&after, may_hold, item)) search(start, after, plan, best);
            }
    plan->length--;
}

/* Forgets the last board. It must follow `set_rules`. */
void start_minimax(void) {
    for (int set = 1; set <= board; set++) ternary[set] = 3 * ternary[set / 2] + set % 2;
    free(margins);
    margins = calloc(2 * ternary[board] + 1, 2);
    for (int set = 0; set <= board; set++)
        for (int cell = 0; cell < cells; cell++) {
            free(branch_plans[set][cell]);
            branch_plans[set][cell] = NULL;
        }
}

int margin_by_minimax(const uint8_t *bytes) {
    Fact fact = unpack(bytes);
    return true_margin(&fact);
}

/* Over every position and state, counts the best plans that prove too much, and those that prove
 * the true margin where no plain series does. */
void audit_plans(int series, int *unsound, int *raised) {
    longest_series = series;
    for (Set disks = 0; disks <= board; disks++) {
        Set room = room_of(disks);
        Plan plain, best;
        for (Set enemy = room;; enemy = (enemy - 1) & room) {
            /* The plans for the first room that is not full are the best for the others too. */
            if (enemy == room || enemy == but_first(room)) {
                plain = best_plan((Start){disks, room, enemy, false, false});
                best = best_plan((Start){disks, room, enemy, false, true});
            }
            for (int state = 0; state < 6; state++) {
                Fact fact = {disks, enemy, .passes = state / 2, .prover_moves = state % 2};
                fact.margin = true_margin(&fact);
                *raised += !objection('B', &fact, best.items[0], best.length) &&
                           objection('B', &fact, plain.items[0], plain.length);
                fact.margin++;
                *unsound += !objection('B', &fact, best.items[0], best.length);
            }
            if (!enemy) break;
        }
    }
}
