"""From CUDA source to LLVM's text, by clang."""
