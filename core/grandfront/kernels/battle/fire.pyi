# Only other compiled modules call this one; see fire.pxd.
