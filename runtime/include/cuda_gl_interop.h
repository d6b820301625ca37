#error "coclpy does not support graphics interop; copy between CUDA and graphics memory through the host"
