/* The facts verified so far: in slots, and in the record that outlasts a run. */
#pragma once
#include <sys/file.h>

#include "input.h"

enum { RULES_BYTES = 4, MAGIC_BYTES = 16, RECORD_VERSION = 1 };

/* A slot is an encoded fact, with no POOLED in its state, and then its pool if pools are allowed.
 * A reply's state, which is 0, is stored as one that no fact has. */
enum { REPLY_STATE = 6 };
static bool pools_allowed;
static uint8_t *slots;
static size_t slots_used, slots_allocated, memory_limit = (size_t)4 << 30;

static size_t slot_size(void) { return fact_bytes() + (pools_allowed ? (size_t)set_bytes : 0); }

static void add_slots(void) {
    size_t most = memory_limit / slot_size(), wanted = 2 * slots_allocated + 1024;
    if (slots_allocated == most)
        stop(UNABLE, "the proof needs more than %zu bytes of slots: raise --memory", memory_limit);
    slots_allocated = wanted < most ? wanted : most;
    slots = realloc(slots, slots_allocated * slot_size() + sizeof(Set));
    if (!slots) stop(UNABLE, "there is no memory left for the slots");
}

static void store(uint32_t slot, const uint8_t *fact, Set pool, bool is_reply) {
    if (slot > slots_used) stop(REFUSED, "slot %u is filled before slot %zu", slot, slots_used);
    if (slot == slots_used && slots_used++ == slots_allocated) add_slots();
    uint8_t *bytes = memcpy(slots + slot * slot_size(), fact, fact_bytes());
    if (pools_allowed) memcpy(bytes + fact_bytes(), &pool, (size_t)set_bytes);
    if (is_reply) bytes[2 * set_bytes] = REPLY_STATE;
}

static const uint8_t *slot_bytes(uint32_t slot) {
    if (slot >= slots_used) stop(REFUSED, "slot %u holds no fact", slot);
    return slots + slot * slot_size();
}

static inline Fact cite(uint32_t slot) {
    const uint8_t *bytes = slot_bytes(slot);
    Fact fact = fact_at(bytes);
    if (pools_allowed) fact.pool = set_at(bytes + fact_bytes());
    fact.is_reply = fact.passes == REPLY_STATE / 2;
    if (fact.is_reply) fact.passes = 0;
    return fact;
}

static FILE *record;
static uint32_t record_sum;

static void append_to_record(const void *bytes, size_t length) {
    if (fwrite(bytes, 1, length, record) != length || fflush(record))
        stop(UNABLE, "cannot write to the record: %s", strerror(errno));
}

/* The record has no pools. A fact's own position is one of its members, so it holds without. */
static void keep(uint32_t slot) {
    Encoded entry;
    memcpy(entry, slot_bytes(slot), fact_bytes());
    if (!record) return;
    if (entry[2 * set_bytes] == REPLY_STATE) entry[2 * set_bytes] = 0;
    record_sum = adler32(record_sum, entry, fact_bytes());
    memcpy(entry + fact_bytes(), &record_sum, 4);
    append_to_record(entry, fact_bytes() + 4);
}

/* Opens the record for these rules, and puts its first `resumed` facts in slots, if it has them. */
static void open_record(const char *path, const uint8_t *rules, uint32_t resumed) {
    uint8_t header[MAGIC_BYTES + 1 + RULES_BYTES] = "smallboard facts", found[sizeof header];
    header[MAGIC_BYTES] = RECORD_VERSION;
    memcpy(header + MAGIC_BYTES + 1, rules, RULES_BYTES);
    record_sum = adler32(1, header, sizeof header);
    if (!(record = fopen(path, "a+b"))) stop(UNABLE, "cannot open %s: %s", path, strerror(errno));
    if (flock(fileno(record), LOCK_EX | LOCK_NB)) stop(UNABLE, "%s is in use", path);
    rewind(record);
    size_t length = fread(found, 1, sizeof found, record);
    if (length && (length < sizeof found || memcmp(found, header, sizeof found)))
        stop(UNABLE, "%s is not a record for this game, size and option", path);

    Encoded entry = {0};
    while (fread(entry, fact_bytes() + 4, 1, record)) {
        uint32_t sum = adler32(record_sum, entry, fact_bytes());
        if (sum != u32_at(entry + fact_bytes())) {
            /* A crash can tear only the last entry, or leave zeros at the end. */
            for (int byte; (byte = getc(record)) != EOF;)
                if (byte) stop(UNABLE, "%s is damaged after its first %zu bytes", path, length);
            fprintf(stderr, "smallboard-check: the last fact of %s is damaged, and is cut\n", path);
            break;
        }
        record_sum = sum;
        length += fact_bytes() + 4;
        valid_fact_at(entry);
        if (slots_used < resumed) store((uint32_t)slots_used, entry, 0, false);
    }
    if (ferror(record) || ftruncate(fileno(record), (off_t)length) || fseek(record, 0, SEEK_END))
        stop(UNABLE, "cannot use %s: %s", path, strerror(errno));
    if (!length) append_to_record(header, sizeof header);
}
