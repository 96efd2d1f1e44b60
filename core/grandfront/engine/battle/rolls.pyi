# Only other compiled modules call this one; see volleys.pxd.
