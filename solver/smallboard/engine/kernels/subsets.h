/* Scans a list of bitboards for the subsets or the supersets of one. */

/* Notes the place of each word in which, after `flip`, no bit of `probe` is set. */
KERNEL int NAMED(scan)(const u64 *words, int size, u64 flip, u64 probe, uint16_t *places) {
    enum { BLOCK = 16 };
    int found = 0;
    for (int first = 0; first < size; first += BLOCK) {
        /* Few words match, so a whole block is first ruled out by vectors. */
        if (first + BLOCK <= size) {
            int64_t any_match = 0;
#pragma GCC unroll 1
            for (int i = 0; i < BLOCK; i++) any_match |= -(int64_t)!((words[first + i] ^ flip) & probe);
            if (!any_match) continue;
        }
        for (int i = first; i < first + BLOCK && i < size; i++) {
            places[found] = i;
            found += !((words[i] ^ flip) & probe);
        }
    }
    return found;
}

/* The fewest bits of `probe` that any of the words lacks. */
KERNEL int NAMED(least_miss)(const u64 *words, int size, u64 probe) {
    int64_t least = 64;
    for (int i = 0; i < size; i++) {
        const int64_t miss = __builtin_popcountll(probe & ~words[i]);
        least = miss < least ? miss : least;
    }
    return least;
}
