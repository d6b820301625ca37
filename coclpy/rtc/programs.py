"""NVRTC's programs: sources with headers in memory, and no C library around them."""

from __future__ import annotations

import dataclasses
import os
import re
import time
from collections.abc import Sequence

from coclpy.compiler.frontend.options import CompileOptions
from coclpy.compiler.frontend.sources import Source, overlay_flags
from coclpy.rtc.answers import Answer, BadOptionError
from coclpy.support import cache
from coclpy.support.errors import CoclpyError, CompileError
from coclpy.support.files import scratch_dir

# Deep, so that a header's name can start with a few `..`.
_HEADER_FOLDER = "/coclpy-headers/in/the/program"
_LINKS_LATER = re.compile(r"-dlto|--dlink-time-opt")
_WITHOUT_EFFECT = re.compile(
    r"--?(default-device|device-as-default-execution-space|device-int128|device-float128|minimal"
    r"|(create-|use-)?pch[\w-]*|instantiate-templates-in-pch|no-source-include|no-cache|dlto"
    r"|dlink-time-opt|gen-opt-lto|builtin-move-forward|builtin-initializer-list|brief(-diagnostics)?"
    r"|extra-device-vectorization|modify-stack-limit|version-ident|dQ|(fdevice-)?time(-trace)?"
    r"|frandom-seed|no-display-error-number|jump-table-density|jtd)(=.*)?"
)


def split_option(option: str) -> list[str]:
    """An option and its value may come as one string, as in `-D N=4`."""
    spaced = re.fullmatch(r"\s*(-[DIU]|--?[-\w]+)\s+(.*)", option, re.DOTALL)
    return list(spaced.groups()) if spaced else [option.strip()]


def compile_program(arguments: Sequence[bytes]) -> Answer:
    """Takes two counts, that many options and name expressions, and then names and texts."""
    surroundings = os.getcwd(), cache.compiler_environment(), cache.compiler_fingerprint()
    key = cache.make_key("nvrtc", surroundings, *arguments)
    if not (entry := cache.load(key)):
        started = time.time()
        options, expressions = int(arguments[0]), int(arguments[1])
        words = list(map(os.fsdecode, arguments[2 : 2 + options + expressions]))
        files = arguments[2 + options + expressions :]
        sources = list(map(Source, map(os.fsdecode, files[::2]), files[1::2]))
        entry = _compile(sources[0], sources[1:], words[:options], words[options:])
        cache.store(key, entry, started)
    return Answer(entry.data.split(b"\0"), entry.messages)


def _compile(
    source: Source, headers: list[Source], options: list[str], expressions: list[str]
) -> cache.Entry:
    from coclpy.compiler.frontend.instantiate import compile_expressions
    from coclpy.nvcc.sides import with_named_statics
    from coclpy.nvcc.translation import translate, with_architecture
    from coclpy.rtc.linking import as_relocatable

    settings = _settings(options)
    headers = [Source(os.path.join(_HEADER_FOLDER, name), text) for name, text in headers]
    if headers:
        settings = dataclasses.replace(
            settings, include_dirs=(_HEADER_FOLDER, *settings.include_dirs)
        )
    with scratch_dir() as scratch:
        flags = overlay_flags(headers, scratch)
        module, symbols, inputs = compile_expressions(source, settings, expressions, flags)
    for expression, symbol in zip(expressions, symbols, strict=True):
        if not symbol:
            raise CompileError(f"error: {expression} names no kernel or device variable")
    is_final = not settings.relocatable and not any(map(_LINKS_LATER.fullmatch, options))
    noted = with_architecture(
        with_named_statics(module) if is_final else module, settings.architecture
    )
    made = translate([noted]) if is_final else cache.Entry(as_relocatable(noted))
    return cache.Entry(b"\0".join([made.data, *map(str.encode, symbols)]), made.messages, inputs)


def _settings(options: list[str]) -> CompileOptions:
    from coclpy.nvcc.command_line import compile_options

    kept = (option for option in options if not _WITHOUT_EFFECT.fullmatch(option))
    try:
        words = [word for option in kept for word in split_option(option)]
        settings = compile_options(["-std=c++17", *words])
    except CoclpyError as error:
        raise BadOptionError(f"nvrtc: error: {error}") from None
    return dataclasses.replace(settings, freestanding=True)
