# Only other compiled modules call this one; see round_walk.pxd.
