"""From CUDA source to OpenCL C. `pipeline` is the entry."""
