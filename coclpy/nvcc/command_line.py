"""Gives nvcc's flags their meaning. Those not named here are accepted and change nothing."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from coclpy.compiler.frontend.options import ARCHITECTURE, ARCHITECTURES, CompileOptions
from coclpy.compiler.frontend.sources import as_argument
from coclpy.native.host_compiler import header_flags
from coclpy.nvcc import libraries
from coclpy.nvcc.flags import FLAGS, INPUT, UNKNOWN, read_flags, split_list, split_words
from coclpy.nvcc.request import RUNTIME_NAMES, DependencyRule, Goal, Input, Language, Request
from coclpy.support.errors import CoclpyError
from coclpy.support.resources import INCLUDE_DIR

_GOALS = {
    "generate-dependencies": Goal.DEPENDENCIES,
    "generate-nonsystem-dependencies": Goal.DEPENDENCIES,
    "preprocess": Goal.PREPROCESS,
    "cuda": Goal.HOST_SOURCES,
    "ptx": Goal.MODULES,
    "cubin": Goal.MODULES,
    "fatbin": Goal.MODULES,
    "device-link": Goal.DEVICE_LINK,
    "lib": Goal.ARCHIVE,
    "compile": Goal.OBJECTS,
    "device-c": Goal.OBJECTS,
    "device-w": Goal.OBJECTS,
    "run": Goal.RUN,
}
_QUERIES = ("help", "version", "toolkit-dir", "list-gpu-arch", "list-gpu-code")
_REFUSED = ("optix-ir", "ltoir")

_BOOLEAN = "true|false|1|0"
_ARCHITECTURE = r"(sm|compute|lto)_\d+[af]?"
_VALID_VALUES = {
    "std": r"(c|gnu)\+\+(98|03|0x|11|14|17|20|23)",
    "x": r"c|c\+\+|cu",
    "optimize": r"\d|s|g|z|fast",
    "machine": "64",
    "cudart": "none|shared|static|hybrid",
    "default-stream": "legacy|null|per-thread",
    "gpu-architecture": f"{_ARCHITECTURE}|native|all|all-major",
    "generate-code": rf".*\barch=\W*{_ARCHITECTURE}.*",
    **dict.fromkeys(("threads", "maxrregcount", "ftemplate-depth"), r"\d+"),
    **dict.fromkeys(("relocatable-device-code", "fmad", "ftz", "prec-div", "prec-sqrt"), _BOOLEAN),
}

_LANGUAGES = {
    ".cu": Language.CUDA,
    ".c": Language.C,
    **dict.fromkeys((".cc", ".cpp", ".cxx", ".c++", ".C"), Language.CXX),
    **dict.fromkeys((".o", ".obj", ".a", ".lib", ".so", ".lo"), Language.LINKER),
}

# Host flags that change what a source means, so that the device side has to see them too.
_SHARED_WITH_DEVICE = re.compile(
    r"-f(no-)?((un)?signed-char|short-enums|short-wchar|exceptions|rtti|permissive|char8_t)"
    r"|-fpack-struct.*|-ftemplate-depth.*|-march=.*|-m(no-)?(avx|sse|fma|f16c).*|--sysroot=.*"
)
_PREPROCESSOR = {
    "define-macro": "-D",
    "undefine-macro": "-U",
    "include-path": "-I",
    "system-include": "-isystem",
    "pre-include": "-include",
}


class _Given:
    """The flags of a command line, by long name."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.pairs = list(pairs)
        self._values: dict[str, list[str]] = defaultdict(list)
        for name, value in self.pairs:
            if not re.fullmatch(_VALID_VALUES.get(name, ".*"), value, re.DOTALL):
                raise CoclpyError(f"--{name} does not take the value {value!r}")
            self._values[name].append(value)

    def has(self, *names: str) -> bool:
        return any(self._values[name] for name in names)

    def first_of(self, names: Iterable[str]) -> str:
        return next((name for name in names if self.has(name)), "")

    def all(self, name: str) -> list[str]:
        return self._values[name]

    def last(self, name: str) -> str:
        return self._values[name][-1] if self.has(name) else ""

    def is_true(self, name: str, default: bool = False) -> bool:
        return self.last(name) in ("true", "1") if self.has(name) else default


def compile_options(words: Sequence[str]) -> CompileOptions:
    """The settings in nvcc flags that come with no input files."""
    request = parse_command_line(words)
    if request.inputs:
        raise CoclpyError(f"{request.inputs[0].path!r} is not an option")
    return request.options


def parse_command_line(words: Sequence[str], default: Language | None = None) -> Request:
    """What `nvcc` would be asked by `words`. `default` is the language of unknown suffixes."""
    pairs = _reject_unknown([_library_by_name(*pair) for pair in read_flags(words)])
    given = _Given(_with_host_flags_read(pairs))
    if refused := given.first_of(_REFUSED):
        raise CoclpyError(f"--{refused} is not supported; coclpy writes objects and OpenCL C")
    host_flags = _host_flags(given)
    module_kind = given.first_of(("ptx", "cubin", "fatbin"))
    goal = _GOALS.get(given.first_of(_GOALS), Goal.PROGRAM)
    if goal is Goal.MODULES and given.has("device-link"):
        goal = Goal.DEVICE_LINK
    return Request(
        goal=goal,
        query=given.first_of(_QUERIES),
        inputs=[_classify(path, given.last("x"), default) for path in given.all(INPUT)],
        output=given.last("output-file"),
        output_dir=given.last("output-directory"),
        module_suffix=f".{module_kind}" if module_kind else "",
        options=_cuda_options(given, host_flags),
        preprocessor_flags=_preprocessor_flags(given),
        standard=given.last("std"),
        host_compiler=given.last("compiler-bindir"),
        host_flags=host_flags,
        linker_flags=_linker_flags(given),
        library_dirs=given.all("library-path"),
        libraries=given.all("library"),
        separate_template_kernels=given.is_true("static-global-template-stub", default=True),
        cudart=given.last("cudart") or "static",
        link_device_code=not given.has("no-device-link"),
        dependencies=_dependency_rule(given),
        options_files=given.all("options-file"),
        run_arguments=given.all("run-args"),
        warnings=not given.has("disable-warnings"),
        verbose=given.has("verbose", "dryrun"),
        dry_run=given.has("dryrun"),
        from_build_system=given.has("forward-unknown-to-host-compiler"),
        dump_dir=Path(given.last("dump-ir")) if given.has("dump-ir") else None,
    )


def _library_by_name(name: str, value: str) -> tuple[str, str]:
    """The path of one of CUDA's libraries means ours, as its `-l` flag does."""
    file = re.fullmatch(r"lib([\w-]+)\.(a|so[.\d]*)", os.path.basename(value))
    known = (*RUNTIME_NAMES, *libraries.PROVIDED)
    if name == INPUT and file and file[1].removesuffix("_static") in known:
        return "library", file[1]
    return name, value


def _reject_unknown(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    if any(name.startswith("forward-unknown") for name, _ in pairs):
        return pairs
    # nvcc has no way to name a file that starts with a dash, and it cannot be mistaken here.
    pairs = [
        (INPUT, value) if name == UNKNOWN and os.path.isfile(value) else (name, value)
        for name, value in pairs
    ]
    for name, value in pairs:
        if name == UNKNOWN:
            raise CoclpyError(f"unknown option {value!r}; {_advice_for(value)}")
    return pairs


def _advice_for(word: str) -> str:
    import difflib  # Slow to import, and needed only for this message.

    close = difflib.get_close_matches(word.partition("=")[0][:80], FLAGS, n=1, cutoff=0.8)
    return f"did you mean {close[0]}?" if close else "pass host compiler options with -Xcompiler"


def _with_host_flags_read(pairs: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Splits `-Xcompiler` into words, and reads those for the preprocessor as if they were ours."""
    passed: list[str] = []
    for name, value in pairs:
        if name == "compiler-options":
            passed += _split_tool_options(value)
        elif name == UNKNOWN:
            passed.append(value)
        else:
            yield name, value
    words = iter(passed)
    for word in words:
        for name, flag in _PREPROCESSOR.items():
            if word.startswith(flag):
                yield name, word.removeprefix(flag) or next(words, "")
                break
        else:
            is_standard = re.fullmatch(f"-std=({_VALID_VALUES['std']})", word)
            yield ("std", is_standard[1]) if is_standard else ("compiler-options", word)


def _split_tool_options(text: str) -> list[str]:
    """nvcc splits at commas and then at spaces. We keep the commas that belong to a gcc flag."""
    items: list[str] = []
    for item in split_list(text):
        previous = items[-1].split()[-1] if items and items[-1].strip() else ""
        continues_value = "=" in previous and not item.lstrip(' "').startswith("-")
        if continues_value or re.match(r"-W[lap](,|$)", previous):
            items[-1] += f",{item}"
        else:
            items.append(item)
    return [word for item in items for word in split_words(item, f"in {text!r}")]


def _classify(path: str, forced: str, default: Language | None) -> Input:
    suffix = ".so" if re.search(r"\.so(\.\d+)+$", path) else os.path.splitext(path)[1]
    language = _LANGUAGES.get(suffix, default)
    if forced and language is not Language.LINKER:
        language = Language(forced)
    # What to say of another suffix depends on whether the file exists, which is checked later.
    return Input(as_argument(path), language or Language.LINKER)


def _preprocessor_flags(given: _Given) -> list[str]:
    flags = [
        word
        for name, value in given.pairs
        if name in _PREPROCESSOR and not _is_other_toolkit(name, value)
        for word in (_PREPROCESSOR[name], value)
    ]
    return ["-D__NVCC__", *flags, *_stream_macros(given), "-isystem", str(INCLUDE_DIR)]


def _is_other_toolkit(name: str, folder: str) -> bool:
    """Build files often name NVIDIA's include folder, whose headers cannot mix with ours."""
    marker = os.path.join(folder, "crt", "host_config.h")
    return name in ("include-path", "system-include") and os.path.exists(marker)


def _stream_macros(given: _Given) -> list[str]:
    per_thread = given.last("default-stream") == "per-thread"
    return ["-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"] if per_thread else []


def _cuda_options(given: _Given, host_flags: list[str]) -> CompileOptions:
    def folders(name: str) -> list[str]:
        return [value for value in given.all(name) if not _is_other_toolkit(name, value)]

    macros = [
        _PREPROCESSOR[name] + value
        for name, value in given.pairs
        if name in ("define-macro", "undefine-macro") and value
    ]
    shared = [flag for flag in host_flags if _SHARED_WITH_DEVICE.fullmatch(flag)]
    chosen_compiler = given.last("compiler-bindir")
    return CompileOptions(
        include_dirs=tuple(folders("include-path")),
        system_include_dirs=(*folders("system-include"), *map(str, libraries.include_dirs())),
        macros=(*macros, *_stream_macros(given)),
        forced_includes=tuple(given.all("pre-include")),
        standard=_cuda_standard(given.last("std")),
        fast_math=given.has("use_fast_math"),
        precise_division=given.is_true("prec-div"),
        precise_roots=given.is_true("prec-sqrt"),
        flush_subnormals=given.is_true("ftz", default=given.has("use_fast_math")),
        architecture=_architecture(given),
        contract=given.is_true("fmad", default=True),
        relocatable=given.has("device-c") or given.is_true("relocatable-device-code"),
        openmp=any(flag.partition("=")[0] == "-fopenmp" for flag in host_flags),
        clang_flags=(*shared, *(header_flags(chosen_compiler) if chosen_compiler else ())),
    )


def _architecture(given: _Given) -> int:
    """One level serves every device. From 9.0 on, code tends to need NVIDIA's own hardware."""
    flags = [*given.all("gpu-architecture")[-1:], *given.all("generate-code")]
    asked = (re.search(r"(?:^|arch=\W*)[a-z]+_(\d{1,4})", flag) for flag in flags)
    levels = {max(int(level[1]), ARCHITECTURES[0]) for level in asked if level}
    if ARCHITECTURE in levels:
        return ARCHITECTURE
    return max((level for level in levels if level < 90), default=min(levels, default=0))


def _cuda_standard(chosen: str) -> str:
    """Our headers need C++11."""
    return re.sub("98|03|0x", "11", chosen) or CompileOptions.standard


def _host_flags(given: _Given) -> list[str]:
    flags = [f"-O{level}" for level in given.all("optimize")[-1:]]
    flags += [f"-ftemplate-depth={depth}" for depth in given.all("ftemplate-depth")]
    plain = {
        "debug": "-g",
        "shared": "-fPIC",
        "profile": "-pg",
        "disable-warnings": "-w",
        "no-exceptions": "-fno-exceptions",
        "Wno-deprecated-declarations": "-Wno-deprecated-declarations",
    }
    flags += [flag for name, flag in plain.items() if given.has(name)]
    return flags + given.all("compiler-options")


def _linker_flags(given: _Given) -> list[str]:
    flags = ["-shared"] if given.has("shared") else []
    flags += ["-r"] if given.has("relocatable-link") else []
    for value in given.all("linker-options"):
        for item in split_list(value):
            for word in split_words(item, f"in {value!r}"):
                flags += ["-Xlinker", word]
    return flags


def _dependency_rule(given: _Given) -> DependencyRule:
    nonsystem = "generate-nonsystem-dependencies"
    return DependencyRule(
        wanted=given.has("generate-dependencies-with-compile", f"{nonsystem}-with-compile"),
        system_headers=not given.has(nonsystem, f"{nonsystem}-with-compile"),
        phony=given.has("generate-dependency-targets"),
        file=given.last("dependency-output"),
        target=given.last("dependency-target-name"),
    )
