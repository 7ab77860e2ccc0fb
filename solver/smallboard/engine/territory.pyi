# Only other Cython modules use this one: see territory.pxd.
