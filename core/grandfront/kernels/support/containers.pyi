# Only the other kernels call this module; see store.pxd.
