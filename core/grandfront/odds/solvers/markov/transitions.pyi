# Only other compiled modules call this one; see transitions.pxd.
