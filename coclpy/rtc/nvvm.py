"""libNVVM's programs: LLVM modules of other compilers, with the library functions they call."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from coclpy.compiler.frontend.clang import compile_device
from coclpy.compiler.frontend.options import CompileOptions
from coclpy.compiler.frontend.sources import Source
from coclpy.compiler.llvm.optimise import link, rename_functions, reprinted
from coclpy.compiler.llvm.outline import FLUSHES_MARK, FUSES_MARK, SYMBOL, FunctionOutline, Outline
from coclpy.compiler.ptx_module.writer import DATA_LAYOUT, TRIPLE
from coclpy.nvcc.managed import SECTION
from coclpy.nvcc.toolkit import LIBDEVICE_STAND_IN
from coclpy.rtc.answers import Answer, BadOptionError
from coclpy.rtc.linking import as_relocatable
from coclpy.support.errors import CompileError
from coclpy.support.resources import INCLUDE_DIR

_OPTION = re.compile(
    r"-(g|opt|arch|ftz|prec-sqrt|prec-div|fma|generate-line-info|gen-lto|jump-table-density"
    r"|maxreg|split-compile|numba-debug|Ofast-compile)(?:=(.*))?"
)
_DECLARED_CUDA_CALL = re.compile(r"^declare [^@\n]*@(cuda\w+)\(", re.MULTILINE)
_DEFINED_CUDA_CALL = re.compile(r"__COCLPY_DEVICE [\w *]+ (cuda\w+)\(")
_DEVICE_RUNTIME = "nvvm."
# NVVM still takes this name, and LLVM does not.
_OLD_BARRIER = "@llvm.cuda.syncthreads"
_MANAGED = re.compile(rf'!\{{ptr [^@]*({SYMBOL}), !"managed", i32 1')
_END_OF_VALUE = re.compile(r"(?=, align \d+(, !\w+ !\d+)*$)|$")
_C_TYPES = {"i16": "short", "i32": "int", "i64": "long long", "ptr": "void *"}
_ANY_POINTER = (
    "struct AnyPointer { void *to; template <class T> operator T *() { return (T *)to; }\n"
    "  operator dim3() { return *(dim3 *)to; } };\n"
)
# From the names of libdevice to those of CUDA C++.
_RENAMED = (
    (r"fast_(\w+)", r"__\1"),
    (r"(isnan|isinf|signbit)[fd]", r"\1"),
    (r"finitef|isfinited", "isfinite"),
    (r"pow(if?)", "pow"),
    (r"\w+_(r[nzud]|as_\w+)|\w+2(hiint|loint|double)|(popc|clz|ffs|brev)(ll)?", r"__\g<0>"),
    (r"byte_perm|saturatef|u?(mul(24|hi|64hi)|sad|r?hadd)", r"__\g<0>"),
)


def compile_nvvm(arguments: Sequence[bytes]) -> Answer:
    """Takes a count, that many options, and then each module's name and contents."""
    count = int(arguments[0])
    settings = dict(map(_option, map(os.fsdecode, arguments[1 : 1 + count])))
    modules = [_read(data) for data in arguments[2 + count :: 2] if not _is_libdevice(data)]
    linked = link(modules)
    # Our headers define these names, with another way to pass structs.
    header = (INCLUDE_DIR / "cuda_device_runtime_api.h").read_text(encoding="utf-8")
    ours = set(_DECLARED_CUDA_CALL.findall(linked)) & set(_DEFINED_CUDA_CALL.findall(header))
    calls = {name: _DEVICE_RUNTIME + name for name in ours}
    outline = Outline(rename_functions(linked, calls) if calls else linked)
    fuses, flushes = settings.get("fma") != "0", settings.get("ftz") == "1"
    for function in (each for each in outline.functions.values() if each.body):
        _add_attributes(outline, function, fuses=fuses, flushes=flushes)
    for variable in outline.variables.values():
        if variable.is_defined and not variable.linkage and "addrspace(3)" not in variable.words:
            variable.open_to_host()
    for found in filter(None, map(_MANAGED.match, outline.metadata.values())):
        if managed := outline.variables.get(found[1]):
            managed.open_to_host()
            managed.definition = _END_OF_VALUE.sub(
                f', section "{SECTION}"', managed.definition, count=1
            )
    needed = [
        _forward(it, outline) if it.name.startswith(_DEVICE_RUNTIME) else it
        for it in list(outline.functions.values())
        if it.name.startswith(("__nv_", _DEVICE_RUNTIME)) and not it.body
    ]
    modules = [str(outline)]
    if needed:
        source = Source.from_text(_ANY_POINTER + "".join(map(_wrapper, needed)), "libdevice")
        options = CompileOptions(freestanding=True, contract=fuses, flush_subnormals=flushes)
        library = Outline(compile_device(source, options).data.decode())
        for each in needed:
            library.functions[each.symbol].linkage = "weak_odr"
        modules.append(str(library))
    return Answer([as_relocatable(link(modules))])


def _option(word: str) -> tuple[str, str]:
    if not (found := _OPTION.fullmatch(word)):
        raise BadOptionError(f"libnvvm: error: unknown option {word!r}")
    return found[1], found[2]


def _is_libdevice(data: bytes) -> bool:
    """Programs may find NVIDIA's, which is of no use here."""
    is_nvidias = data.startswith(b"BC") and b"__nv_fast_sinf" in data and b"__nv_erfcinv" in data
    return is_nvidias or data.startswith(LIBDEVICE_STAND_IN.encode())


def _read(data: bytes) -> str:
    text = data if data.startswith(b"BC\xc0\xde") else data.rstrip(b"\0").decode(errors="replace")
    module = reprinted(text, TRIPLE, DATA_LAYOUT)
    if _OLD_BARRIER not in module:
        return module
    return reprinted(module.replace(_OLD_BARRIER, "@llvm.nvvm.barrier0"), TRIPLE, DATA_LAYOUT)


def _add_attributes(
    outline: Outline, function: FunctionOutline, *, fuses: bool, flushes: bool
) -> None:
    """What clang would have said of the function, and NVVM's options say of them all."""
    added = ["convergent", *[FUSES_MARK] * fuses, *[FLUSHES_MARK] * flushes]
    group = f"#{len(outline.groups)}"
    outline.groups[group] = [*outline.attributes(function), *added]
    words = [word for word in function.after if word[0] != "#"]
    end = words.index("!dbg") if "!dbg" in words else -1
    function.after = [*words[:end], group, *words[end:]]


def _parameter_types(declared: FunctionOutline) -> list[str]:
    return re.findall(r"[(,]\s*([%\w.]+)", " ".join(declared.after).partition(")")[0])


def _forward(declared: FunctionOutline, outline: Outline) -> FunctionOutline:
    """Makes a call of the device runtime pass each dim3 by its address, which C++ can take."""
    parameters, values, steps = list[str](), list[str](), list[str]()
    for n, type_ in enumerate(_parameter_types(declared)):
        parameters.append(f"{type_} %a{n}")
        values.append(f"{type_} %a{n}")
        if type_.startswith("%"):
            steps += [f"%p{n} = alloca {type_}", f"store {type_} %a{n}, ptr %p{n}"]
            values[n] = f"ptr %p{n}"
    result, symbol = declared.words[-1], f"@__nv_{declared.name.removeprefix(_DEVICE_RUNTIME)}"
    types = f"({', '.join(value.split()[0] for value in values)})"
    outline.functions[symbol] = target = FunctionOutline(symbol, "", [result], [types], [])
    declared.after = [f"({', '.join(parameters)})", "{"]
    _add_attributes(outline, declared, fuses=False, flushes=False)
    call = f"call {result} {symbol}({', '.join(values)})"
    ending = [call, "ret void"] if result == "void" else [f"%r = {call}", f"ret {result} %r"]
    declared.body = [*steps, *ending]
    return target


def _wrapper(declared: FunctionOutline) -> str:
    """A definition of one of libdevice's functions, or of what `_forward` calls."""
    name = declared.name.removeprefix("__nv_")
    if not name.isidentifier():
        raise CompileError(f"libdevice has no function {declared.name!r}")
    renamed = (found.expand(new) for old, new in _RENAMED if (found := re.fullmatch(old, name)))
    types = _parameter_types(declared)
    parameters = ", ".join(f"{_C_TYPES.get(it, it)} a{n}" for n, it in enumerate(types))
    values = ", ".join(
        f"AnyPointer{{a{n}}}" if it == "ptr" else f"a{n}" for n, it in enumerate(types)
    )
    result = _C_TYPES.get(declared.words[-1], declared.words[-1])
    body = f"return ({result}){next(renamed, name)}({values});"
    return f'extern "C" {result} {declared.name}({parameters}) {{ {body} }}\n'
