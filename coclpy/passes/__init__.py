"""Rewrites of the IR, one to a file. `coclpy.pipeline` holds their order."""
