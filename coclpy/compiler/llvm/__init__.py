"""LLVM's part: its optimiser, and the reading of its text into our IR."""
