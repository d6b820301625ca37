"""Passes that reshape control flow."""
