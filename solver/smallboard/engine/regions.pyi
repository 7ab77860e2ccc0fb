# Only other Cython modules use this one: see regions.pxd.
