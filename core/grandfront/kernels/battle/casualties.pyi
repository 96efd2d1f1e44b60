# Only the other kernels call this module; see losses.pxd.
