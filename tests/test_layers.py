"""Imports run downward only."""

import ast
from pathlib import Path

import coclpy

PACKAGE = Path(coclpy.__file__).parent
# Each may import those before it.
LAYERS = """
    support bundle compiler.ir compiler.intrinsics compiler.analysis compiler.llvm
    compiler.frontend compiler.passes compiler.ptx_module compiler.lowered compiler.lowering
    compiler.codegen compiler.pipeline native nvcc rtc python texture cli
""".split()  # noqa: SIM905


def layer_of(module):
    return next((at for at, name in enumerate(LAYERS) if f"{module}.".startswith(f"{name}.")), None)


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (f"{start}{alias.name}" for alias in node.names)


def test_no_module_imports_one_above_it():
    upward = []
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
        if module in ("__init__", "__main__", "compiler.__init__"):
            continue
        own = layer_of(module)
        assert own is not None, f"{module} belongs to no layer"
        ours = (name[7:] for name in imports_of(path) if name.startswith("coclpy."))
        upward += [(module, name) for name in ours if (layer_of(name) or 0) > own]
    assert upward == []


def test_the_architecture_names_every_folder():
    page = (PACKAGE.parent / "docs" / "architecture.md").read_text()
    folders = {path.parent for path in PACKAGE.rglob("*.py")}
    folders |= {path.parent for path in (PACKAGE.parent / "runtime" / "src").rglob("*.cpp")}
    assert [each.name for each in folders if f"{each.name}/" not in page] == []
