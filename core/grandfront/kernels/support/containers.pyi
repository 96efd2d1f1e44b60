# Only other compiled modules call this one; see containers.pxd.
