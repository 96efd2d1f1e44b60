# Only other compiled modules call this one; see frame.pxd.
