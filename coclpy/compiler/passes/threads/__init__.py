"""Passes that decide how a block's threads meet."""
