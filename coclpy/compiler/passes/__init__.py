"""Rewrites of the IR, one to a file. `coclpy.compiler.lowering` holds their order."""
