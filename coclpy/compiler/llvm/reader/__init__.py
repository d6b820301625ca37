"""The parts of the reader of LLVM's text. `coclpy.compiler.llvm.parser` puts them together."""
