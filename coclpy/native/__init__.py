"""The C++ runtime as Python sees it: how it is built, loaded and called."""
