# Only other Cython modules use this one: see replies.pxd.
