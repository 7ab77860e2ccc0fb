/* Reading the certificate, and giving up on it. */
#pragma once
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "ganymede.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they are stored");

enum { REFUSED = 1, UNABLE = 2 }; /* exit statuses: the proof fails, or it could not be checked */
enum { MAX_ITEMS = UINT16_MAX, BUFFER_BYTES = 4 * (MAX_ITEMS + 1) };
enum { POOLED = 8 }; /* in a state byte: a pool follows the fact */

/* A fact as it is encoded, with room for `set_at`. */
typedef uint8_t Encoded[2 * MAX_SET_BYTES + 2 + sizeof(Set)];

static unsigned long long step; /* 0 in the header */

__attribute__((format(printf, 2, 3))) static _Noreturn void stop(int status, const char *why, ...) {
    fputs("smallboard-check: ", stderr);
    if (step) fprintf(stderr, "step %llu: ", step);
    else if (status == REFUSED) fputs("header: ", stderr);
    va_list details;
    va_start(details, why);
    vfprintf(stderr, why, details);
    va_end(details);
    fputc('\n', stderr);
    exit(status);
}

/* Extends an Adler-32, which starts as 1. The sums cannot overflow within a buffer's length. */
static uint32_t adler32(uint32_t sum, const uint8_t *bytes, size_t length) {
    uint64_t low = sum & 0xffff, high = sum >> 16;
    for (size_t i = 0; i < length; i++) high += low += bytes[i];
    return (uint32_t)(high % 65521 << 16 | low % 65521);
}

static struct {
    int file;
    size_t taken, filled;
    uint64_t earlier; /* how many bytes have left the buffer */
    uint32_t sum;     /* of those bytes */
    uint8_t buffer[BUFFER_BYTES + sizeof(Encoded)];
} input;

static uint32_t sum_so_far(void) { return adler32(input.sum, input.buffer, input.taken); }

/* Waits for `length` more bytes and no longer, so that a step is checked as soon as it is sent. */
static bool has_more(size_t length) {
    while (input.filled - input.taken < length) {
        input.sum = sum_so_far(), input.earlier += input.taken;
        memmove(input.buffer, input.buffer + input.taken, input.filled -= input.taken);
        input.taken = 0;
        ssize_t got = read(input.file, input.buffer + input.filled, BUFFER_BYTES - input.filled);
        if (got < 0) stop(UNABLE, "cannot read the certificate: %s", strerror(errno));
        if (got == 0) return false;
        input.filled += (size_t)got;
    }
    return true;
}

/* The next bytes, which stay in place until more are taken. */
static inline const uint8_t *take(size_t length) {
    if (input.filled - input.taken < length && !has_more(length))
        stop(REFUSED, "the certificate is cut short");
    input.taken += length;
    return input.buffer + input.taken - length;
}

static int i8_at(const uint8_t *bytes) { return (int8_t)bytes[0]; }
static uint16_t u16_at(const uint8_t *bytes) { return (uint16_t)(bytes[0] | bytes[1] << 8); }
static uint32_t u32_at(const uint8_t *bytes) { return u16_at(bytes) + 65536u * u16_at(bytes + 2); }

/* This loads a whole Set, so every buffer has that many bytes to spare. */
static Set set_at(const uint8_t *bytes) {
    Set set;
    memcpy(&set, bytes, sizeof set);
    return set & encodable;
}

static size_t fact_bytes(void) { return 2 * (size_t)set_bytes + 2; }

static inline Fact fact_at(const uint8_t *bytes) {
    const uint8_t *state = bytes + 2 * set_bytes;
    return (Fact){.prover = set_at(bytes), .opponent = set_at(bytes + set_bytes),
                  .prover_moves = *state & 1, .passes = *state >> 1, .margin = i8_at(state + 1)};
}

static inline Fact valid_fact_at(const uint8_t *bytes) {
    Fact fact = fact_at(bytes);
    if (!within(fact.prover | fact.opponent, board)) stop(REFUSED, "a stone is off the board");
    if (fact.prover & fact.opponent) stop(REFUSED, "both players have a stone on one cell");
    if (bytes[2 * set_bytes] & POOLED) stop(REFUSED, "no pool is allowed here");
    if (fact.passes > (game == WONG ? 0 : 2)) stop(REFUSED, "the state has too many passes");
    if (game == GANYMEDE && with_edges(fact.prover) & fact.opponent)
        stop(REFUSED, "a disk shares an edge with an enemy's");
    return fact;
}

static Set valid_pool_at(const uint8_t *bytes, const Fact *fact) {
    Set pool = set_at(bytes);
    if (!within(pool, room_of(fact->prover))) stop(REFUSED, "the pool is not within the room");
    if (!(pool & fact->opponent)) stop(REFUSED, "the pool has no disk");
    if (within(pool, fact->opponent)) stop(REFUSED, "the pool has no empty cell");
    return pool;
}
