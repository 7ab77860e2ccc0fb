/* How stones spread in Wong's Game, for the kernels of one target. */

#define twice_beside NAMED(twice_beside)
#define reach_both NAMED(reach_both)

HELPER Bits twice_beside(const Grid *g, Bits b) {
    Bits e = east(g, b), w = west(g, b);
    Bits one_in_row = e | w | b, two_in_row = (e & w) | ((e | w) & b);
    Bits above = north(g, one_in_row), below = south(g, one_in_row);
    return (e & w) | north(g, two_in_row) | south(g, two_in_row) | (above & below) |
           ((e | w) & (above | below));
}

/* Narrows each room to what that side could fill of it alone. One loop hides the other's latency. */
HELPER void reach_both(const Grid *g, Bits own, Bits other, Bits *own_room, Bits *other_room) {
    for (Bits grown = own | other; any(grown);) {
        Bits a = twice_beside(g, own) & *own_room & ~own;
        Bits b = twice_beside(g, other) & *other_room & ~other;
        own |= a, other |= b, grown = a | b;
    }
    *own_room &= own, *other_room &= other;
}
