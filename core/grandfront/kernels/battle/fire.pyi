# Only the other kernels call this module; see volleys.pxd.
