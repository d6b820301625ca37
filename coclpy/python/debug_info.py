"""Reads signatures and types from the debug information in clang's LLVM text.

Only the nodes that a kernel or a variable reaches are parsed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from coclpy.compiler.llvm.debug_nodes import DebugNodes, Node
from coclpy.compiler.llvm.outline import Outline
from coclpy.python.cuda_types import CudaType, FixedArray, Member, Pointer, Scalar, Struct
from coclpy.python.signatures import Parameter, Signature

_DEBUG_NODE = re.compile(r", !dbg (!\d+)(?: #\d+)?$")
_DEVICE_SPACES = {"addrspace(1)", "addrspace(4)"}

_QUALIFIERS = {"const_type", "volatile_type", "restrict_type", "atomic_type", "typedef"}
_POINTERS = {"pointer_type", "reference_type", "rvalue_reference_type", "unspecified_type"}
_RECORDS = {"structure_type", "class_type", "union_type"}
_KINDS = {"boolean": "b", "float": "f", "complex_float": "c", "signed": "i", "signed_char": "i"}
_NUMBER_CLASSES = {
    ("__half", 2): "f",
    ("float16", 2): "f",
    ("__nv_bfloat16", 2): "B",
    ("complex<float>", 8): "c",
    ("complex<double>", 16): "c",
}


class DeclaredVariable(NamedTuple):
    """A `__device__` or `__constant__` variable. A function's static one has no `name`."""

    name: str
    type: CudaType
    is_const: bool


@dataclass
class Declarations:
    """What a source declares. Kernels and variables are keyed by symbol, types by name."""

    kernels: dict[str, Signature] = field(default_factory=dict)
    variables: dict[str, DeclaredVariable] = field(default_factory=dict)
    types: dict[str, CudaType] = field(default_factory=dict)


def read_declarations(outline: Outline) -> Declarations:
    """The declarations of a module that was compiled with `FULL_DEBUG_INFO`."""
    reader = _Reader(outline)
    found = Declarations(types=reader.named_types)
    for function in outline.functions.values():
        if function.is_kernel and function.body and function.debug_node:
            found.kernels[function.name] = reader.signature(function.debug_node)
    for each in outline.variables.values():
        node = _DEVICE_SPACES.intersection(each.words) and _DEBUG_NODE.search(each.definition)
        if node and (variable := reader.variable(node[1])):
            found.variables[each.name] = variable
    return found


class _Reader:
    def __init__(self, outline: Outline) -> None:
        nodes = DebugNodes(outline.metadata)
        self._node, self._list = nodes.node, nodes.items
        self._types: dict[str, CudaType | None] = {}
        self.named_types: dict[str, CudaType] = {}

    def signature(self, reference: str) -> Signature:
        function = self._node(reference)
        retained = map(self._node, self._list(function["retainedNodes"]))
        names = {int(node["arg"]): node["name"] for node in retained if node["arg"]}
        parameters = []
        for number, item in enumerate(self._list(self._node(function["type"])["types"])[1:], 1):
            cuda_type = self._type(item) or Struct(self._spelling(item), 0)
            name = names.get(number) or f"arg{number - 1}"
            parameters.append(Parameter(name, self._spelling(item), cuda_type))
        return Signature(self._qualified(function), tuple(parameters))

    def variable(self, reference: str) -> DeclaredVariable | None:
        node = self._node(self._node(reference)["var"])
        cuda_type = self._type(node["type"])
        if not node["name"] or cuda_type is None:
            return None
        is_local = self._node(node["scope"])["kind"] in ("DISubprogram", "DILexicalBlock")
        name = "" if is_local else self._qualified(node)
        return DeclaredVariable(name, cuda_type, self._is_const(node["type"]))

    def _qualified(self, node: Node) -> str:
        scope = self._node(node["scope"])
        if scope["kind"] not in ("DINamespace", "DICompositeType"):
            return node["name"]
        return "::".join(filter(None, (self._qualified(scope), node["name"])))

    def _spelling(self, reference: str) -> str:
        node = self._node(reference)
        if node["name"]:
            return self._qualified(node)
        if not node["kind"]:
            return "void"
        if node["kind"] == "DISubroutineType":
            return "function"
        if node.tag in _RECORDS:
            return "struct"
        base = self._spelling(node["baseType"])
        if node.tag == "array_type":
            return base + "".join(f"[{count}]" for count in self._counts(node))
        if node.tag == "const_type" and not base.endswith("*"):
            return f"const {base}"
        return f"{base}*" if node.tag in _POINTERS else base

    def _is_const(self, reference: str) -> bool:
        node = self._node(reference)
        if node.tag == "const_type":
            return True
        return node.tag in (*_QUALIFIERS, "array_type") and self._is_const(node["baseType"])

    def _counts(self, array: Node) -> list[int]:
        counts = (self._node(item)["count"] for item in self._list(array["elements"]))
        return [int(count) if count.isdecimal() else 0 for count in counts]

    def _type(self, reference: str) -> CudaType | None:
        if reference not in self._types:
            node = self._node(reference)
            made = self._types[reference] = self._make_type(reference, node)
            if made and node["name"]:
                self.named_types[self._qualified(node)] = made
        return self._types[reference]

    def _make_type(self, reference: str, node: Node) -> CudaType | None:
        size = node.bytes_of("size")
        if node.tag in _QUALIFIERS or node.tag == "enumeration_type":
            return self._type(node["baseType"])
        if node.tag in _POINTERS:
            base = node["baseType"]
            return Pointer(self._spelling(reference), self._type(base), self._is_const(base))
        if node.tag == "array_type":
            element = self._type(node["baseType"])
            for count in reversed(self._counts(node)):
                element = element and FixedArray(element, count)
            return element
        if node.tag in _RECORDS:
            return None if "DIFlagFwdDecl" in node["flags"] else self._record(reference, node)
        if node["kind"] == "DIBasicType":
            kind = _KINDS.get(node["encoding"].removeprefix("DW_ATE_"), "u")
            return Scalar(node["name"], "B" if node["name"] == "__bf16" else kind, size)
        return None

    def _record(self, reference: str, node: Node) -> CudaType:
        name, size = self._spelling(reference), node.bytes_of("size")
        if kind := _NUMBER_CLASSES.get((node["name"], size)):
            return Scalar(name, kind, size)
        # Known before its members are, since one of them may point back to it.
        record = self._types[reference] = Struct(name, size, node.bytes_of("align") or 1)
        members = list(self._members(node, 0, in_union=False))
        for index, member in enumerate(members):
            is_hidden = any(later.name == member.name for later in members[index + 1 :])
            record.members.append(
                member._replace(name=f"{member.name}_{index}") if is_hidden else member
            )
        return record

    def _members(self, record: Node, start: int, *, in_union: bool) -> Iterator[Member]:
        in_union = in_union or record.tag == "union_type"
        for node in map(self._node, self._list(record["elements"])):
            if node.tag not in ("member", "inheritance") or "DIFlagStaticMember" in node["flags"]:
                continue
            offset, shift = divmod(int(node["offset"] or 0), 8)
            if not node["name"]:
                part = self._unqualified(node["baseType"])
                yield from self._members(part, start + offset, in_union=in_union)
            elif member_type := self._type(node["baseType"]):
                width = int(node["size"]) if "DIFlagBitField" in node["flags"] else 0
                yield Member(node["name"], member_type, start + offset, shift, width, in_union)

    def _unqualified(self, reference: str) -> Node:
        node = self._node(reference)
        return self._unqualified(node["baseType"]) if node.tag in _QUALIFIERS else node
