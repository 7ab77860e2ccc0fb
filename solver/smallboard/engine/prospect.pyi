# Only other Cython modules use this one: see prospect.pxd.
