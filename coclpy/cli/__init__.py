"""The commands `coclpy` and `coclpy-nvcc`."""
