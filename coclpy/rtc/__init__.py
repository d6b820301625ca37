"""Compiles for a running program: behind NVRTC, libNVVM and the driver API's links."""
