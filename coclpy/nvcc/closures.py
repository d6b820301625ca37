"""Pairs the two sides' kernels that take lambdas, by where those are written.

A symbol holds a lambda's number within its function, which a lambda on one side alone shifts.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from coclpy.compiler.llvm.debug_nodes import DebugNodes
from coclpy.compiler.llvm.outline import SYMBOL, FunctionOutline, Outline
from coclpy.support.errors import CompileError

_REGISTRATION = re.compile(rf"@__cudaRegisterFunction\(ptr [^,]*, ptr ({SYMBOL}), ptr ({SYMBOL})")
_LAMBDA_NUMBER = re.compile(r"(?<=E)\d*(?=_)")
_LEADS_TO_TYPES = ("templateParams", "elements", "types", "type", "baseType", "value")


class _Closure(NamedTuple):
    place: str
    captures: tuple[tuple[str, str], ...]
    """The name and offset of each."""


class _Kernel(NamedTuple):
    name: str
    closures: tuple[_Closure, ...]


def match_kernels(device: Outline, host: Outline) -> dict[str, str]:
    """New names for the device's kernels. Both sides have full debug information."""
    kernels = {each.name: each for each in device.functions.values() if each.is_kernel}
    stubs = {
        host.variables[name].definition.split('"')[1].removesuffix("\\00"): host.functions[stub]
        for function in host.functions.values()
        if function.name.startswith("__cuda_register_globals")
        for stub, name in _REGISTRATION.findall("".join(function.body))
    }
    launched = _grouped(host, stubs)
    names = {}
    for key, group in _grouped(device, kernels).items():
        twins = launched.get(key, [])
        if twins and len(twins) != len(group):
            raise CompileError(f"{key[-1]}: the host and the device see different lambdas here")
        for kernel, twin in zip(group, twins, strict=False):
            _check_captures(kernel, twin)
            names[kernel.name] = twin.name
        # One that the host never launches must not answer to the name of another.
        names |= {each.name: f"{each.name}_" for each in group if not twins and each.name in stubs}
    return {old: new for old, new in names.items() if old != new}


def _check_captures(on_device: _Kernel, on_host: _Kernel) -> None:
    for one, other in zip(on_device.closures, on_host.closures, strict=False):
        if one != other:
            device, host = (", ".join(name for name, _ in each.captures) for each in (one, other))
            raise CompileError(
                f"{one.place}: this lambda captures [{device}] on the device and [{host}] on the "
                "host, or lays them out differently; list its captures in its brackets"
            )


def _grouped(
    side: Outline, functions: Mapping[str, FunctionOutline]
) -> dict[tuple[str, ...], list[_Kernel]]:
    """The kernels that differ only in their lambdas' numbers, in the order of those."""
    nodes = DebugNodes(side.metadata)
    groups = defaultdict(list)
    for name in sorted(functions, key=_lambda_numbers):
        if closures := tuple(_closures(nodes, functions[name].debug_node)):
            key = _LAMBDA_NUMBER.sub("", name), *sorted({each.place for each in closures})
            groups[key].append(_Kernel(name, closures))
    return groups


def _lambda_numbers(name: str) -> list[int]:
    return [int(number or -1) for number in _LAMBDA_NUMBER.findall(name)]


def _closures(nodes: DebugNodes, function: str) -> Iterator[_Closure]:
    """The lambdas in a function's template arguments and parameters."""
    pending, seen = [function], set()
    while pending:
        reference = pending.pop()
        node = nodes.node(reference)
        if reference in seen or (node["kind"] == "DISubprogram" and reference != function):
            continue
        seen.add(reference)
        if node.tag == "class_type" and not node["name"]:
            members = map(nodes.node, nodes.items(node["elements"]))
            captures = [(each["name"], each["offset"]) for each in members if each.tag == "member"]
            # The sides may split one path differently between these two fields.
            file = nodes.node(node["file"])
            path = os.path.abspath(os.path.join(file["directory"], file["filename"]))
            yield _Closure(f"{path}:{node['line']}", tuple(captures))
        if node.tag not in ("pointer_type", "reference_type"):
            pending += [*nodes.items(reference), *(node[field] for field in _LEADS_TO_TYPES)]
