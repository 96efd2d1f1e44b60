# Only other compiled modules call this one; see mass.pxd.
