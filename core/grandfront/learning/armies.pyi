# Only other compiled modules call this one; see armies.pxd.
