"""Joins a PTX module's variables and functions into LLVM text."""

from __future__ import annotations

import math
import re
from functools import cache

from coclpy.compiler.passes.ptx.syntax import PtxError
from coclpy.compiler.ptx_module.bodies import POINTERS, BodyWriter, parameter_type, value_type
from coclpy.compiler.ptx_module.reader import Reader, Routine
from coclpy.compiler.ptx_module.symbols import Symbols, quoted
from coclpy.support.errors import CompileError

TRIPLE = "nvptx64-nvidia-cuda"
DATA_LAYOUT = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"


def ptx_as_llvm(text: str, name: str) -> str:
    """Errors name the line in the file `name`."""
    writer = _Writer(text, name)
    try:
        return writer.write()
    except PtxError as error:
        raise CompileError(f"{name}:{writer.place.line}: cannot translate {error} in PTX") from None


class _Writer:
    def __init__(self, text: str, name: str) -> None:
        self.reader = Reader(text)
        self.place: Reader | BodyWriter = self.reader
        self.symbols = Symbols()
        self.nodes = [
            '!{i32 2, !"Debug Info Version", i32 3}',
            f'!DIFile(filename: {quoted(name)}, directory: "")',
            "distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)",
            "!DISubroutineType(types: !{})",
        ]

    def write(self) -> str:
        reader = self.reader
        reader.read()
        routines: dict[str, Routine] = {}
        for each in reader.routines:
            reader.line, earlier = each.line, routines.get(each.name)
            if earlier and earlier.body and each.body:
                raise PtxError(f"a second definition of {each.name}")
            if len(each.results) > (not each.is_kernel):
                raise PtxError(f"the results of {each.name}")
            routines[each.name] = earlier if earlier and earlier.body else each
        self.symbols.addresses |= {name: f"@{quoted(name)}" for name in routines}
        for line, variable in reader.variables:
            reader.line = line
            if variable.name in routines:
                raise PtxError(f"a variable and a function named {variable.name}")
            self.symbols.define(variable)
        functions = list(map(self._function, routines.values()))
        lines = [f'target datalayout = "{DATA_LAYOUT}"', f'target triple = "{TRIPLE}"']
        lines += [f"{symbol} = {text}" for symbol, text in self.symbols.definitions.items()]
        lines += [*functions, "!llvm.module.flags = !{!0}", "!llvm.dbg.cu = !{!2}"]
        return "\n".join([*lines, *(f"!{number} = {it}" for number, it in enumerate(self.nodes))])

    def _function(self, routine: Routine) -> str:
        pointers = POINTERS.get(routine.name, ())
        parameters = ", ".join(
            f"{'ptr' if number in pointers else parameter_type(each)} %p{number}"
            for number, each in enumerate(routine.parameters)
        )
        result = value_type(routine.results[0]) if routine.results else "void"
        heading = f"{result} @{quoted(routine.name)}({parameters}) convergent nounwind"
        if not routine.body:
            return f"declare {heading}"
        if limit := re.search(r"\.(?:max|req)ntid\s+([\d\s,]{1,40})", routine.directives):
            threads = math.prod(map(int, re.findall(r"\d+", limit[1])))
            heading += f' "nvvm.maxntid"="{threads}"'
        scope = self._node(
            f"distinct !DISubprogram(name: {quoted(routine.name)}, file: !1, line: {routine.line}, "
            "type: !3, spFlags: DISPFlagDefinition, unit: !2)"
        )
        locate = cache(lambda line: self._node(f"!DILocation(line: {line}, scope: {scope})"))
        self.place = body = BodyWriter(routine, self.symbols, locate)
        linkage = {"": "internal", "weak": "weak_odr"}.get(routine.linkage, "")
        start = "ptx_kernel" if routine.is_kernel else linkage
        return f"define {start} {heading} !dbg {scope} {{\n{body.write()}\n}}"

    def _node(self, text: str) -> str:
        self.nodes.append(text)
        return f"!{len(self.nodes) - 1}"
