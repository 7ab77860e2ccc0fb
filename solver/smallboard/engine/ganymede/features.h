/* The features of Ganymede positions. `own` has just moved; the setting is the slide rule. */

#define room_left_by NAMED(room_left_by)
#define larger NAMED(larger)
#define largest_of_both NAMED(largest_of_both)
#define seen_from NAMED(seen_from)
#define covered_once NAMED(covered_once)
#define thrice_beside NAMED(thrice_beside)
#define lone NAMED(lone)

HELPER Bits room_left_by(const Grid *g, Bits b) { return ~plus_around(g, b) & splat(g->board); }

HELPER Bits lone(const Grid *g, Bits b) {
    return b & ~(east(g, b) | west(g, b) | north(g, b) | south(g, b));
}

HELPER Counts larger(Counts a, Counts b) { return a + ((b - a) & greater(b, a)); }

/* The largest groups of two sets. They are flooded side by side, as a flood mostly waits on itself. */
HELPER void largest_of_both(const Grid *g, Bits a, Bits b, Counts *most_a, Counts *most_b) {
    const Counts none = {0};
    *most_a = -greater(count(a), none), *most_b = -greater(count(b), none);
    a ^= lone(g, a), b ^= lone(g, b);
    while (any((Bits)(greater(count(a), *most_a) | greater(count(b), *most_b)))) {
        Bits in_a = plus_around(g, only_lowest(a)) & a, before_a;
        Bits in_b = plus_around(g, only_lowest(b)) & b, before_b;
        do {
            before_a = plus_around(g, plus_around(g, in_a) & a) & a;
            before_b = plus_around(g, plus_around(g, in_b) & b) & b;
            in_a = plus_around(g, before_a) & a, in_b = plus_around(g, before_b) & b;
        } while (any((in_a ^ before_a) | (in_b ^ before_b)));
        *most_a = larger(*most_a, count(in_a)), *most_b = larger(*most_b, count(in_b));
        a ^= in_a, b ^= in_b;
    }
}

/* The empty cells within three steps of a disk along a queen's line. */
HELPER Bits seen_from(const Grid *g, Bits disks, Bits empty) {
    Bits n = disks, s = n, e = n, w = n, ne = n, nw = n, se = n, sw = n, seen = {0};
    for (int step = 0; step < 3; step++) {
        n = north(g, n) & empty, ne = north(g, east(g, ne)) & empty;
        s = south(g, s) & empty, sw = south(g, west(g, sw)) & empty;
        e = east(g, e) & empty, se = south(g, east(g, se)) & empty;
        w = west(g, w) & empty, nw = north(g, west(g, nw)) & empty;
        seen |= n | s | e | w | ne | nw | se | sw;
    }
    return seen;
}

/* The cells that a single disk keeps the enemy out of, and that open if it slides away. */
HELPER Bits covered_once(const Grid *g, Bits b) {
    Bits e = east(g, b), w = west(g, b), n = north(g, b), s = south(g, b);
    Bits twice = (e & w) | (n & s) | ((e | w) & (n | s)) | (b & (e | w | n | s));
    return (b | e | w | n | s) & ~twice & splat(g->board);
}

HELPER Bits thrice_beside(const Grid *g, Bits b) {
    Bits e = east(g, b), w = west(g, b), n = north(g, b), s = south(g, b);
    return (e & w & (n | s)) | (n & s & (e | w));
}

/* A first look, at the features that do not depend on the other side's disks. */
KERNEL void NAMED(survey)(const Grid *g, Batch *batch) {
    for (int i = 0; i < batch->size; i += LANES) {
        const Bits own = load_own(batch, i);
        const Bits other_room = room_left_by(g, own), own_safe = room_left_by(g, other_room);
        Counts other_room_group, own_safe_group;
        largest_of_both(g, other_room, own_safe, &other_room_group, &own_safe_group);
        store(batch, i, 0, other_room_group);
        store(batch, i, 1, count(other_room));
        store(batch, i, 2, own_safe_group);
        store(batch, i, 3, count(own_safe));
        store(batch, i, 4, count(covered_once(g, own)));
    }
}

KERNEL void NAMED(measure)(const Grid *g, Batch *batch) {
    NAMED(survey)(g, batch);
    const Bits other = splat(batch->other);
    const Bits own_room = room_left_by(g, other), other_safe = room_left_by(g, own_room);
    const Bits other_near = square_around(g, other), other_once = covered_once(g, other);
    Counts own_room_group, other_safe_group, ours, theirs;
    largest_of_both(g, own_room, other_safe, &own_room_group, &other_safe_group);
    for (int i = 0; i < batch->size; i += LANES) {
        const Bits own = load_own(batch, i), empty = splat(g->board) & ~(own | other);
        const Bits other_room = room_left_by(g, own), contested = own_room & other_room;
        const Bits own_near = square_around(g, own), own_once = covered_once(g, own);
        const Bits own_sees = seen_from(g, own, empty), other_sees = seen_from(g, other, empty);
        /* What each side would hold if it took the contested cells that are nearer to it. */
        const Bits own_likely = room_left_by(g, other_room & ~(contested & own_near & ~other_near));
        const Bits other_likely = room_left_by(g, own_room & ~(contested & other_near & ~own_near));
        const Bits other_bites = contested & thrice_beside(g, own_room);

        int f = 4; /* the survey's last comes again below */
        store(batch, i, f++, own_room_group);
        store(batch, i, f++, count(own_room));
        store(batch, i, f++, other_safe_group);
        store(batch, i, f++, count(other_safe));
        store(batch, i, f++, count(own));
        store(batch, i, f++, count(other));
        store(batch, i, f++, count(lone(g, other_room)));
        store(batch, i, f++, count(lone(g, own_room)));
        store(batch, i, f++, count(contested));
        store(batch, i, f++, count(contested & own_near));
        store(batch, i, f++, count(contested & other_near));
        store(batch, i, f++, count(contested & own_sees));
        store(batch, i, f++, count(contested & other_sees));
        store(batch, i, f++, count(contested & thrice_beside(g, other_room)));
        store(batch, i, f++, count(other_bites));
        store(batch, i, f++, count(plus_around(g, contested) & other_room & ~contested));
        store(batch, i, f++, count(plus_around(g, contested) & own_room & ~contested));
        largest_of_both(g, own_likely, other_likely, &ours, &theirs);
        store(batch, i, f++, ours);
        store(batch, i, f++, theirs);
        largest_of_both(g, own_room & ~plus_around(g, contested & other_near),
                        other_room & ~plus_around(g, contested & own_near), &ours, &theirs);
        store(batch, i, f++, ours);
        store(batch, i, f++, theirs);
        store(batch, i, f++, count(own & ~plus_around(g, own_once)));
        store(batch, i, f++, count(other & ~plus_around(g, other_once)));
        store(batch, i, f++, count(own_once) - count(other_once));
        store(batch, i, f++, count(other_room & north(g, other_room)) +
                                 count(other_room & east(g, other_room)));
        store(batch, i, f++, count(own_room & north(g, own_room)) +
                                 count(own_room & east(g, own_room)));
        store(batch, i, f++, (Counts){0} + batch->setting);
    }
}

#undef room_left_by
#undef larger
#undef largest_of_both
#undef seen_from
#undef covered_once
#undef thrice_beside
#undef lone
