# Only other compiled modules call this one; see casualties.pxd.
