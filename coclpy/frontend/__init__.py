"""From CUDA source to optimised LLVM IR."""
