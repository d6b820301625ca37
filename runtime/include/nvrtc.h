#error "coclpy does not support NVRTC; build the kernels with coclpy-nvcc -fatbin and load them with cuModuleLoad, or use coclpy.jit from Python"
