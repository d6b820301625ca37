"""Runs rows of the intrinsic table, and template helpers, on a device without the compiler."""

import numpy as np
import pyopencl as cl

from coclpy.compiler.codegen.choices import Choices
from coclpy.compiler.intrinsics.helpers import helpers_for
from coclpy.native.devices import choose_device

PLAIN = Choices({"COCLPY_PLAIN": "1"}, lambda name: name.startswith(("COCLPY_", "CPU_")))
NUMPY_TYPES = {
    "bool": np.uint8,
    "float": np.float32,
    **{
        sign + name: np.dtype(f"{sign or 'i'}{size}").type
        for name, size in {"char": 1, "short": 2, "int": 4, "long": 8}.items()
        for sign in ("", "u")
    },
}
GROUP = 16
BATCH = 32768  # PoCL builds a kernel again for a larger range.


class Program:
    """Builds `code`, which defines the kernel `run`, with the helpers that it names."""

    def __init__(self, code, *, is_plain=False, options="", edit=str):
        choose = PLAIN.apply if is_plain else str
        code = choose(code)
        source = "".join(helpers_for(code, choose)) + code
        self.context = cl.Context([choose_device(None).handle])
        self.queue = cl.CommandQueue(self.context)
        source = edit("#pragma OPENCL FP_CONTRACT OFF\n" + source)
        self.kernel = cl.Program(self.context, source).build(options).run

    def __call__(self, items, which, *arrays):
        """Runs case `which`, and updates the arrays in place."""
        buffers = [cl.Buffer(self.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=a) for a in arrays]
        self.kernel(self.queue, (items,), (GROUP,), np.int32(which), *buffers)
        for array, buffer in zip(arrays, buffers, strict=True):
            cl.enqueue_copy(self.queue, array, buffer)


def _case(number, row):
    operands = [
        f"(*(__global {_stored(kind)} *)(in + 3 * i + {place}))"
        for place, kind in enumerate(row.parameters)
    ]
    value = row.form.format(*operands)
    return f"    case {number}: *(__global {_stored(row.result)} *)(out + i) = {value}; break;\n"


def _stored(kind):
    return "uchar" if kind == "bool" else kind


class Rows:
    """One kernel that evaluates any of `rows`, since each kernel would cost a build."""

    def __init__(self, rows, **settings):
        self.rows = list(rows)
        cases = "".join(_case(number, row) for number, row in enumerate(self.rows))
        code = (
            "__kernel void run(int which, __global ulong *in, __global ulong *out) {\n"
            f"    size_t i = get_global_id(0);\n    switch (which) {{\n{cases}    }}\n}}\n"
        )
        self.program = Program(code, **settings)

    def __call__(self, row, *operands):
        count = len(operands[0]) if operands else 1
        table = np.zeros((-(-count // GROUP) * GROUP, 3), np.uint64)
        for place, (kind, values) in enumerate(zip(row.parameters, operands, strict=True)):
            _field(table, kind, place)[:count] = values
        out = np.zeros((len(table), 1), np.uint64)
        for start in range(0, len(table), BATCH):
            batch = slice(start, start + BATCH)
            self.program(len(out[batch]), self.rows.index(row), table[batch], out[batch])
        return _field(out, row.result, 0)[:count].copy()


def _field(table, kind, place):
    """The values of type `kind` that start the words of one column."""
    typed = table.view(NUMPY_TYPES[kind])
    return typed[:, place * (8 // typed.itemsize)]
