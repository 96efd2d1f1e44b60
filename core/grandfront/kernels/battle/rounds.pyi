# Only the other kernels call this module; see combat.pxd.
