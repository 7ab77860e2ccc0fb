# Only other Cython modules use this one: see lookahead.pxd.
