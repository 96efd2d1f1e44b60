# Only the other kernels call this module; see chart.pxd.
