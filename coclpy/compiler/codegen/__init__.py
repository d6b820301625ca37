"""Prints lowered IR as OpenCL C."""
