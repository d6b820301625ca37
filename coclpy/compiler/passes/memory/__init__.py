"""Passes that decide how memory is reached and addressed."""
