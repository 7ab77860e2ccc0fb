# Only other Cython modules use this one: see symmetry.pxd.
