"""Builds objects and programs, as nvcc does."""
