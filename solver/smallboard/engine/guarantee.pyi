# Only other Cython modules use this one: see guarantee.pxd.
