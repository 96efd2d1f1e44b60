# Only the other kernels call this module; see frame.pxd.
