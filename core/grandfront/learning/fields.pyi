# Only other compiled modules call this one; see fields.pxd.
