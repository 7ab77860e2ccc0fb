/* smallboard-check: verifies a certificate, step by step, and prints the claims that it proves.
 *
 * It is written from docs/reference/rules.md, docs/formats/certificates.md and
 * docs/internals/lemmas.md, whose terms it uses. It needs nothing outside this folder:
 *
 *     cc -O2 -o smallboard-check check.c
 */
#define _DEFAULT_SOURCE
#include <ctype.h>
#include <fcntl.h>

#include "ganymede.h"
#include "input.h"
#include "regions.h"
#include "slots.h"
#include "wong.h"

static const char USAGE[] =
    "usage: smallboard-check FILE [--json] [--record FILE] [--memory BYTES] [--work N]\n\n"
    "Verifies a certificate and prints what it proves. The FILE - is standard input.\n\n"
    "  --json          print each claim as a line of JSON\n"
    "  --record FILE   keep facts in FILE, and trust those there, to resume a proof\n"
    "  --memory BYTES  the most memory for facts, such as 512M (default 4G)\n"
    "  --work N        the most local games to split for each byte read (default 64), or inf\n"
    "  --source        print the SHA-256 of the source that this was built from\n\n"
    "Exit status: 0 if the proof holds, 1 if it is refused, 2 if it could not be checked.\n";
static const char *const SLIDES[] = {"required", "if-able", "optional"};

#ifndef SOURCE_HASH /* setup.py gives the SHA-256 of this folder's files, joined in order of name */
#define SOURCE_HASH "unknown"
#endif

enum { PLAIN_FORMAT = 2, POOLED_FORMAT = 3 };

/* A claim's position and lower bound are a fact with Black as the prover. */
static struct { Fact black; int upper; } *claims;
static size_t claim_count, claims_allocated;
static uint32_t resumed;

/* The position in the notation of the rules, with the prover as Black. */
static const char *position_text(const Fact *fact) {
    static char text[MAX_CELLS + MAX_SIDE + sizeof "x pass pass"];
    char *end = text;
    for (int row = height - 1; row >= 0; row--) {
        for (int cell = row * width; cell < (row + 1) * width; cell++)
            *end++ = fact->prover & only(cell) ? 'x' : fact->opponent & only(cell) ? 'o' : '.';
        *end++ = row ? '/' : ' ';
    }
    end = stpcpy(end, fact->prover_moves ? "x" : "o");
    for (int pass = 0; pass < fact->passes; pass++) end = stpcpy(end, " pass");
    return text;
}

/* What follows a position in a message, if the fact has a pool. */
static const char *pool_text(Set pool) {
    static char text[sizeof " with the pool" + 3 * MAX_CELLS];
    char *end = stpcpy(text, pool ? " with the pool" : "");
    for (; pool; pool = but_first(pool))
        end += sprintf(end, " %c%c", 'a' + first(pool) % width, '1' + first(pool) / width);
    return text;
}

static void check_header(const char *record_path) {
    if (!has_more(MAGIC_BYTES) || memcmp(take(MAGIC_BYTES), "smallboard proof", MAGIC_BYTES))
        stop(REFUSED, "this is not a certificate");
    int format = *take(1);
    if (format != PLAIN_FORMAT && format != POOLED_FORMAT)
        stop(REFUSED, "the format is %d, and this checker reads only formats 2 and 3", format);
    const uint8_t *rules = take(RULES_BYTES + 4);
    game = rules[0], width = rules[1], height = rules[2], drops = slide = rules[3];
    resumed = u32_at(rules + RULES_BYTES);
    if (game != WONG && game != GANYMEDE) stop(REFUSED, "there is no game %d", game);
    if (width < 2 || width > MAX_SIDE || height < 2 || height > MAX_SIDE)
        stop(REFUSED, "there is no %dx%d board", width, height);
    set_up_board();
    set_up_lines();
    if (game == WONG ? drops < 1 || drops > cells / 2 : slide > OPTIONAL)
        stop(REFUSED, "the game has no option %d", rules[3]);
    pools_allowed = format == POOLED_FORMAT && game == GANYMEDE && slide == REQUIRED;
    if (record_path) open_record(record_path, rules, resumed);
    if (slots_used < resumed)
        stop(REFUSED, "it resumes from %u facts, but --record gives %zu", resumed, slots_used);
}

static const char *objection_to_held_set(const Fact *fact, const uint8_t *items, int length) {
    if (length != 2) return "a held set is two items";
    if (!in_growth(fact)) return "a held set needs a position in growth";
    int bound;
    const char *why = regions_bound(fact, u32_at(items) | (Word)u32_at(items + 4) << 32, &bound);
    if (why) return why;
    return fact->margin <= bound || wong_bound(fact) ? NULL : "no bound gives that margin";
}

/* Why `fact` does not follow by `rule`, or NULL if it does. */
static const char *objection(int rule, const Fact *fact, const uint8_t *items, int length) {
    if (rule == 'B') {
        if (game == WONG && length) return objection_to_held_set(fact, items, length);
        bool holds = game == WONG ? wong_bound(fact) : ganymede_bound(fact, items, length);
        return holds ? NULL : "no bound gives that margin";
    }
    if (rule == 'M' && length != 1) return "the rule cites exactly one fact";
    static Fact cited[MAX_ITEMS];
    for (int i = 0; i < length; i++) {
        cited[i] = cite(u32_at(items + 4 * i));
        if (cited[i].margin < fact->margin) return "a cited fact has too small a margin";
    }
    if (fact->passes == 2) return "the game is over";
    if (fact->prover_moves != (rule == 'M')) return "the other player is to move";
    if (rule == 'M' && !(game == WONG ? wong_move : ganymede_move)(fact, cited))
        return "no legal move leads to the cited fact";
    if (rule == 'A' && !(game == WONG ? wong_all_moves : ganymede_all_moves)(fact, cited, length))
        return "one of the opponent's moves is left out";
    return NULL;
}

static void check_fact(int rule) {
    uint32_t slot = u32_at(take(4));
    Encoded encoded;
    memcpy(encoded, take(fact_bytes()), sizeof encoded);
    bool pooled = pools_allowed && encoded[2 * set_bytes] & POOLED;
    if (pooled) encoded[2 * set_bytes] -= POOLED;
    Fact fact = valid_fact_at(encoded);
    if (pooled) fact.pool = valid_pool_at(take((size_t)set_bytes), &fact);
    int length = u16_at(take(2));
    const char *why = objection(rule, &fact, take(4 * (size_t)length), length);
    if (why)
        stop(REFUSED, "rule %c does not show that x is sure of %+d in \"%s\"%s: %s", rule,
             fact.margin, position_text(&fact), pool_text(fact.pool), why);
    store(slot, encoded, fact.pool, game == GANYMEDE && rule == 'B' && has_state(&fact, false, 0));
}

static bool shows(uint32_t slot, const Fact *fact) {
    Fact cited = cite(slot);
    return covers(&cited, fact) && cited.margin >= fact->margin;
}

static void check_claimed_bound(const char *name, const Fact *fact, uint32_t slot) {
    if (abs(fact->margin) > cells) stop(REFUSED, "the %s bound is beyond any score", name);
    if (fact->margin > -cells && !shows(slot, fact))
        stop(REFUSED, "slot %u does not show the %s bound of \"%s\"", slot, name,
             position_text(&claims[claim_count].black));
}

static void add_claims(void) {
    size_t most = memory_limit / sizeof *claims + 1, wanted = 2 * claims_allocated + 1;
    if (claims_allocated == most)
        stop(UNABLE, "the proof needs more than %zu bytes of claims: raise --memory", memory_limit);
    claims_allocated = wanted < most ? wanted : most;
    claims = realloc(claims, claims_allocated * sizeof *claims);
    if (!claims) stop(UNABLE, "there is no memory left for the claims");
}

static void check_claim(void) {
    if (claim_count == claims_allocated) add_claims();
    const uint8_t *bytes = take(fact_bytes() + 9), *rest = bytes + fact_bytes();
    Fact black = claims[claim_count].black = valid_fact_at(bytes);
    int upper = claims[claim_count].upper = i8_at(rest);
    Fact white = {.prover = black.opponent, .opponent = black.prover, .margin = -upper,
                  .prover_moves = !black.prover_moves, .passes = black.passes};
    if (game == WONG && !wong_accepts(&black))
        stop(REFUSED, "placement does not pass through \"%s\"", position_text(&black));
    check_claimed_bound("lower", &black, u32_at(rest + 1));
    check_claimed_bound("upper", &white, u32_at(rest + 5));
    claim_count++;
}

static void check_steps(void) {
    int letter;
    for (step = 1; (letter = *take(1)) != 'E'; step++)
        switch (letter) {
        case 'B': case 'M': case 'A': check_fact(letter); break;
        case 'K': keep(u32_at(take(4))); break;
        case 'C': check_claim(); break;
        default: stop(REFUSED, "no step begins with the byte 0x%02x", letter);
        }
    uint32_t sum = sum_so_far();
    if (u32_at(take(4)) != sum) stop(REFUSED, "the checksum is wrong: the certificate is damaged");
    if (has_more(1)) stop(REFUSED, "something follows the end");
    if (!claim_count) stop(REFUSED, "the certificate claims nothing");
}

static void print_json(const char *position, int lower, int upper) {
    if (game == WONG) printf("{\"game\": \"wong\", \"drops\": %d", drops);
    else printf("{\"game\": \"ganymede\", \"slide\": \"%s\"", SLIDES[slide]);
    printf(", \"position\": \"%s\", \"lower\": %d, \"upper\": %d", position, lower, upper);
    printf(", \"resumed\": %u, \"steps\": %llu}\n", resumed, step);
}

static void print_text(const char *position, int lower, int upper) {
    if (game == WONG) printf("Verified: in Wong's Game %dx%d, drops %d", width, height, drops);
    else printf("Verified: in Ganymede %dx%d, slide %s", width, height, SLIDES[slide]);
    printf(", the score of \"%s\" is ", position);
    if (lower != upper) printf(lower ? "from %+d to " : "from %d to ", lower);
    printf(upper ? "%+d" : "%d", upper);
    if (resumed) printf(" (resumed from the record, at fact %u)", resumed);
    puts(".");
}

static size_t parse_memory(const char *text) {
    static const char UNITS[] = "KMGT";
    char *end;
    double bytes = strtod(text, &end);
    const char *unit = *end ? strchr(UNITS, toupper((unsigned char)*end)) : NULL;
    if (unit) bytes *= (double)(1ULL << 10 * (unit - UNITS + 1)), end++;
    if (*end || !(bytes >= 1 && bytes < 0x1p60))
        stop(UNABLE, "--memory takes a size such as 512M or 8G, not \"%s\"", text);
    return (size_t)bytes;
}

static double parse_work(const char *text) {
    char *end;
    double games = strtod(text, &end);
    if (*end || !(games > 0)) stop(UNABLE, "--work takes a number above 0, not \"%s\"", text);
    return games;
}

int main(int argc, char **argv) {
    const char *path = NULL, *record_path = NULL;
    bool json = false;
    for (char **word = argv + 1; word < argv + argc; word++) {
        if (!strcmp(*word, "--help") || !strcmp(*word, "-h")) return fputs(USAGE, stdout) < 0;
        else if (!strcmp(*word, "--source")) return puts(SOURCE_HASH) < 0;
        else if (!strcmp(*word, "--json")) json = true;
        else if (!strcmp(*word, "--record") && word[1]) record_path = *++word;
        else if (!strcmp(*word, "--memory") && word[1]) memory_limit = parse_memory(*++word);
        else if (!strcmp(*word, "--work") && word[1]) games_per_byte = parse_work(*++word);
        else if (!path && (**word != '-' || !strcmp(*word, "-"))) path = *word;
        else stop(UNABLE, "cannot use the argument \"%s\" here: see --help", *word);
    }
    if (!path) stop(UNABLE, "give a certificate's file, or - for standard input: see --help");
    input.sum = 1;
    input.file = strcmp(path, "-") ? open(path, O_RDONLY) : STDIN_FILENO;
    if (input.file < 0) stop(UNABLE, "cannot open %s: %s", path, strerror(errno));

    check_header(record_path);
    check_steps();
    for (size_t i = 0; i < claim_count; i++) {
        const Fact *black = &claims[i].black;
        (json ? print_json : print_text)(position_text(black), black->margin, claims[i].upper);
    }
    if (fflush(stdout)) stop(UNABLE, "cannot print the claims: %s", strerror(errno));
    return 0;
}
