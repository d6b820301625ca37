"""Inline PTX: its parser, and a table of opcodes that lower to our IR on any vendor's device."""
