"""The Python API: checks arguments, and launches through the runtime library."""
