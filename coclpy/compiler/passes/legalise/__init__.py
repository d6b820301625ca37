"""Passes that leave only OpenCL C's types and operations, with CUDA's results."""
