"""Whole PTX modules, turned into LLVM text whose asm statements the usual passes then lower."""
