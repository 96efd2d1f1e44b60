# Only the other kernels call this module; see walks.pxd.
