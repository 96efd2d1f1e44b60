# Only other compiled modules call this one; see rounds.pxd.
