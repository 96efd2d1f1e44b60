# Only other compiled modules call this one; see states.pxd.
