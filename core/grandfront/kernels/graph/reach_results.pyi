# Only other kernels use this module. Python sees its classes as a Mapping and a Sequence.
