# Only other compiled modules call this one; see hand_off.pxd.
