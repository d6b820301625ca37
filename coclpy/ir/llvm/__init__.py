"""The parts of the reader of LLVM's text. `coclpy.ir.parser` puts them together."""
