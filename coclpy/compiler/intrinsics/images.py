"""Sampling by the device's texture units, for textures that the launcher has given an image."""

from coclpy.compiler.intrinsics.row import Effect, Intrinsic

HAS_IMAGE = "__coclpy_has_image"

# They name the kernel's arguments, so they must stay in its body.
ROWS = (
    Intrinsic(HAS_IMAGE, "bool", ("ulong", "int"), "has_image({0}, {1})", Effect.PER_THREAD),
    Intrinsic(
        "__coclpy_image_channel",
        "float",
        ("ulong", "float", "float", "float", "uint"),
        "image_channel({0}, (float4)({1}, {2}, {3}, 0), {4})",
        Effect.PER_THREAD,
    ),
)
