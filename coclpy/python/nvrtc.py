"""Accepts what sources written for NVRTC, as CuPy's are, may do and nvcc would not allow."""

from __future__ import annotations

import re
from collections.abc import Sequence

from coclpy.compiler.frontend.sources import Source
from coclpy.rtc.programs import split_option

_DEVICE_BY_DEFAULT = ("-default-device", "--device-as-default-execution-space")
_DEVICE_PRAGMA = b"#pragma clang force_cuda_host_device begin\n#line 1\n"
_TYPEDEF = re.compile(
    rb"^[ \t]*typedef [\w \t]*?\b(u?int\w*_t|s?size_t|ptrdiff_t|ulong)[ \t]*;", re.MULTILINE
)


def apply_options(source: Source, options: Sequence[str]) -> tuple[Source, list[str]]:
    """Gives the source with NVRTC's own options applied, and the rest as nvcc's words."""
    words = [word for option in options for word in split_option(option)]
    if any(word in _DEVICE_BY_DEFAULT for word in words):
        source = source._replace(text=_DEVICE_PRAGMA + source.text)
    return source, [word for word in words if word not in _DEVICE_BY_DEFAULT]


def with_own_typedefs(source: Source) -> Source:
    """NVRTC has no <stdint.h>, so sources define its names, often unlike the C library."""

    def rename(found: re.Match[bytes]) -> bytes:
        before = source.text[: found.start()].removeprefix(_DEVICE_PRAGMA)
        line = before.count(b"\n") + 1
        return b"#define %s __own_%s\n#line %d\n%s" % (found[1], found[1], line, found[0])

    return source._replace(text=_TYPEDEF.sub(rename, source.text))
