# Only the other kernels call this module; see planes.pxd.
