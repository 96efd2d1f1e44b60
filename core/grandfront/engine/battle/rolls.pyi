# Only other compiled modules call this one; see rolls.pxd.
