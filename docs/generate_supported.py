"""Run this to write supported.md from the headers and the compiler's tables."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from coclpy.compiler.frontend.clang import run_clang
from coclpy.compiler.frontend.options import CompileOptions
from coclpy.compiler.frontend.sources import Source
from coclpy.compiler.intrinsics import table
from coclpy.compiler.intrinsics.floats import MAX_ERROR
from coclpy.compiler.passes.ptx.opcodes import FAMILIES
from coclpy.compiler.passes.ptx.special import CLOCKS, SPECIAL_REGISTERS

PAGE = Path(__file__).with_name("supported.md")
TEMPLATE = PAGE.with_suffix(".md.in")

# The part of each header's name that puts its functions under a heading.
HEADINGS = {
    "warp.h": "Barriers, fences and warps",
    "atomics.h": "Atomics",
    "math_float.h": "Math in float",
    "math_double.h": "Math and intrinsics in double",
    "math_overloads.h": "Overloads in C++",
    "float_intrinsics.h": "Float intrinsics",
    "integer_intrinsics.h": "Integer intrinsics",
    "simd_intrinsics.h": "SIMD in a word",
    "memory_intrinsics.h": "Cache hints and address spaces",
    "c_library.h": "Other",
    "cuda_pipeline": "Other",
    "textures.h": "Textures and surfaces",
    "sixteen_bit_": "`cuda_fp16.h` and `cuda_bf16.h`",
    "cuda_fp8.h": "`cuda_fp8.h`",
}
_PROGRAM = "#include <cuda_fp8.h>\n#include <cuda_pipeline.h>\n"
_TOKEN = re.compile(
    r'^# \d+ "(?P<file>[^"]*)"|(?P<ignored>extern "C\+\+" \{|"[^"\n]*")|(?P<brace>[{}])'
    r"|always_inline[^(){};]*\)\)[^(){};]*?(?P<function>\w+)\s*\(",
    re.MULTILINE,
)


def _global_functions(preprocessed: str) -> Iterator[tuple[str, str]]:
    """The file and the name of each inline function outside any class or namespace."""
    file, depth = "", 0
    for token in _TOKEN.finditer(preprocessed):
        if token["file"]:
            file = Path(token["file"]).name
        elif token["brace"] and _heading_of(file):
            depth += 1 if token["brace"] == "{" else -1
        elif token["function"] and depth == 0:
            yield file, token["function"]


def _heading_of(file: str) -> str | None:
    return next((heading for part, heading in HEADINGS.items() if file.startswith(part)), None)


def _listed(names: Iterable[str]) -> str:
    """Names in order, with the four rounding modes of one function written once."""
    unique = set(names)
    for stem in {name[:-3] for name in unique if name.endswith("_rd")}:
        unique -= {f"{stem}_{mode}" for mode in ("rn", "rz", "ru", "rd")}
        unique.add(f"{stem}_r?")
    return " ".join(f"`{name}`" for name in sorted(unique))


def _table(*rows: Iterable[str]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join([lines[0], re.sub(r"[^|]+", "---", lines[0]), *lines[1:]])


def _functions() -> str:
    entry = run_clang(Source.from_text(_PROGRAM), CompileOptions(), ["--cuda-device-only"], ["-E"])
    names: dict[str, list[str]] = {heading: [] for heading in HEADINGS.values()}
    for file, name in _global_functions(entry.data.decode()):
        if (heading := _heading_of(file)) and not name.startswith("__coclpy"):
            names[heading].append(name)
    return _table(("Family", "Functions"), *((h, _listed(found)) for h, found in names.items()))


def _errors() -> str:
    return _table(
        ("Steps", "Functions"),
        *(
            (str(steps), _listed(f"{name}f" for name in MAX_ERROR if MAX_ERROR[name] == steps))
            for steps in sorted(set(MAX_ERROR.values()))
        ),
    ).replace(" `powif`", "")


def _opcodes() -> str:
    rows = ((family, _listed(row.name for row in rows)) for family, rows in FAMILIES.items())
    registers = _listed([*SPECIAL_REGISTERS, *CLOCKS])
    return _table(("Family", "Opcodes"), *rows, ("Special registers", registers))


def _llvm_intrinsics() -> str:
    names = (name for name in table() if name.startswith("llvm.") and "nvvm" not in name)
    return _listed(re.sub(r"^llvm\.|\.[if]\d+", "", name) for name in names)


def page() -> str:
    return TEMPLATE.read_text().format(
        functions=_functions(), errors=_errors(), opcodes=_opcodes(), llvm=_llvm_intrinsics()
    )


if __name__ == "__main__":
    PAGE.write_text(page())
