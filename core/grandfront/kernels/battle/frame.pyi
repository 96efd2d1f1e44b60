# Only the other kernels call this module; see field.pxd.
