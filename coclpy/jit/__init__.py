"""The Python launcher of docs/launch-contract.md, on pyopencl.

`coclpy.jit` is the function below, which hides this package's name. So the function is defined
here, where importing it costs nothing, and other modules say `from coclpy.jit.NAME import ...`.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from os import PathLike

    from coclpy.jit.modules import Module


def jit(source: str | PathLike[str], options: Sequence[str] = ()) -> Module:
    """Compiles CUDA C++, given as a string or a path, with nvcc's `options`.

        module = coclpy.jit(source, options=("-DN=4",))
        module.saxpy[blocks, 256](2.0, x, y, len(x))
        module["scale<float>"][grid, block, stream, shared_bytes](x, 3.0)

    Raises `CompileError` with the line of the source.
    """
    from coclpy.jit.modules import Module

    return Module(source, options)
