"""A bundle that uses every field, and damaged copies of it."""

import random

from coclpy.manifest import (
    ArgumentKind,
    Bundle,
    Form,
    FormKind,
    Kernel,
    KernelArgument,
    Parameter,
    Relocation,
    Variable,
)

_FORM = Form(
    FormKind.SEGMENTED,
    "scale",
    (1, 0),
    tuple(KernelArgument(kind, int(kind is ArgumentKind.VALUE)) for kind in ArgumentKind),
    local_bytes=8,
    local_bytes_per_thread=4,
    scratch_bytes_per_thread=12,
    splittable=True,
)

SAMPLE = Bundle(
    kernels=(
        Kernel(
            "_Z5scalePfi",
            "scale<é>",
            (Parameter("data", 0, 8, is_pointer=True), Parameter("n", 8, 4)),
            (_FORM, Form(FormKind.NATIVE, "n", (), (), needs_independent_threads=True)),
            static_shared_bytes=64,
            max_threads=256,
            max_registers=128,
            follows_pointers=True,
        ),
        Kernel("refused", "refused", (), uses_f64=True, error="a.cu:3: cannot translate"),
    ),
    variables=(
        Variable("table", 24, 8, b"\0\1\xff", (Relocation(16, 1, -4),)),
        Variable("count", 4, 4, is_managed=True),
    ),
    chunks=("12 first\n", ""),
    native_probe=(0,),
)


def damaged_copies(data, count):
    """Every truncation, then `count` random edits. Most edits keep the stated size true."""
    generator = random.Random(1)
    yield from (data[:end] for end in range(1, len(data)))
    body = data.partition(b"\n")[2]
    pieces = (b"", b"0", b"9", b"-", b" ", b"1 ", b"9" * 17, b"9" * 30, b"\xff", b"g")
    for _ in range(count):
        edited = body
        for _ in range(generator.randint(1, 3)):
            start = generator.randrange(len(edited))
            end = start + generator.randint(0, 2)
            edited = edited[:start] + generator.choice(pieces) + edited[end:]
        size = len(edited) if generator.random() < 0.9 else generator.randrange(10**18)
        yield b"coclpy-bundle 1 %d\n%b" % (size, edited)
