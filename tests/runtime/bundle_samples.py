"""A bundle that uses every field, and damaged copies of it."""

import base64
import random
import zlib

from coclpy.bundle.manifest import (
    ArgumentKind,
    Bundle,
    Form,
    FormKind,
    Independence,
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
            (_FORM, Form(FormKind.NATIVE, "n", (), (), independence=Independence.WARPS)),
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


def section(tag, records, level=-1, strategy=zlib.Z_DEFAULT_STRATEGY):
    """A section as docs/bundle-format.md describes it. `records` starts with their count."""
    packer = zlib.compressobj(level, wbits=-15, strategy=strategy)
    return packed_section(tag, int(records.split()[0]), packer.compress(records) + packer.flush())


def packed_section(tag, count, stream):
    digits = base64.b64encode(stream)
    return b"%d %b%d %d %b" % (len(tag), tag, count, len(digits), digits)


def sealed(*sections):
    body = b"".join(sections)
    body = b"%d %b" % (zlib.adler32(body), body)
    return b"coclpy-bundle 2 %d %b" % (len(body), body)


def sections_of(data):
    """Each section's tag, count and DEFLATE stream."""
    rest = data.split(b" ", 4)[4]
    while rest:
        size, rest = rest.split(b" ", 1)
        tag, (count, size, rest) = rest[: int(size)], rest[int(size) :].split(b" ", 2)
        yield tag, int(count), base64.b64decode(rest[: int(size)])
        rest = rest[int(size) :]


def worn_copies(data):
    """Every truncation, and a change to every byte."""
    for place in range(1, len(data)):
        yield data[:place]
        yield data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


def damaged_copies(data, count):
    """Random edits that no checksum catches: to format 1, and inside a section of format 2."""
    generator = random.Random(1)
    pieces = (b"", b"0", b"9", b"-", b" ", b"1 ", b"9" * 17, b"9" * 30, b"\xff", b"g")

    def edit(edited):
        for _ in range(generator.randint(1, 3)):
            start = generator.randrange(len(edited) or 1)
            end = start + generator.randint(0, 2)
            edited = edited[:start] + generator.choice(pieces) + edited[end:]
        return edited

    sections = list(sections_of(data))
    plain = b"".join(zlib.decompress(stream, -15) for *_, stream in sections)
    for _ in range(count // 3):
        edited = edit(plain)
        size = len(edited) if generator.random() < 0.9 else generator.randrange(10**18)
        yield b"coclpy-bundle 1 %d\n%b" % (size, edited)
        # The runtime opens the first section, the source, only at a launch.
        place = generator.randrange(1, len(sections))
        tag, items, stream = sections[place]
        for changed in (edit(stream), zlib.compress(edit(zlib.decompress(stream, -15)), wbits=-15)):
            parts = [*sections[:place], (tag, items, changed), *sections[place + 1 :]]
            yield sealed(*(packed_section(*part) for part in parts))
