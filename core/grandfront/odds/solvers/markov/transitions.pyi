# Only the other kernels call this module; see spreads.pxd.
