"""What kernels see of an item: MFCCs, scaling and normalised text."""
