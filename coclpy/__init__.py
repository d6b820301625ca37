"""Runs unmodified CUDA C++ on any OpenCL device."""
