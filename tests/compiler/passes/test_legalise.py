"""What `legalise` writes computes what the LLVM operation means."""

import itertools
import random

import numpy as np
import pytest
from ir_interpreter import INTEGER_OPERATIONS, compare, legalised, run, signed

from coclpy.compiler.ir.types import I64, Vector
from coclpy.support.errors import UnsupportedError

WIDTHS = (1, 3, 24, 33, 65, 128, 200)
PREDICATES = ("eq", "ne", *(sign + each for sign in "su" for each in ("lt", "le", "gt", "ge")))


def operation(inputs, result, body):
    """`body` makes %r from %a, %b and %c. The function that is returned runs it on their bits."""
    loads = "".join(
        f"  %p{name} = getelementptr i8, ptr %p, i64 {64 * index}\n"
        f"  %{name} = load {type_}, ptr %p{name}, align 16\n"
        for index, (name, type_) in enumerate(zip("abc", inputs, strict=False), 1)
    )
    lines = "".join(f"{line}\n" if line[-1] == ":" else f"  {line}\n" for line in body.split("; "))
    function = legalised(
        f"define void @f(ptr %p) {{\nentry:\n{loads}{lines}"
        f"  store {result} %r, ptr %p, align 16\n  ret void\n}}"
    )

    def call(*numbers):
        memory = bytearray(b"".join(each.to_bytes(64, "little") for each in (0, *numbers)))
        run(function, memory, 0)
        return int.from_bytes(memory[:64], "little")

    return call


def samples(bits):
    rng = random.Random(bits)
    edges = [0, 1, -1, 1 << (bits - 1), (1 << (bits - 1)) - 1, 2**64 - 1, 2**64]
    return sorted(
        {each % (1 << bits) for each in [*edges, rng.getrandbits(bits), rng.getrandbits(9)]}
    )


@pytest.mark.parametrize("bits", WIDTHS)
def test_arithmetic_at_any_width(bits):
    type_, numbers = f"i{bits}", samples(bits)
    for op, meaning in INTEGER_OPERATIONS.items():
        call = operation([type_] * 2, type_, f"%r = {op} {type_} %a, %b")
        rights = numbers
        if "sh" in op:
            rights = [each for each in (0, 1, 17, 63, 64, 65, 129, bits - 1) if each < bits]
            for count in rights:
                fixed = operation([type_], type_, f"%r = {op} {type_} %a, {count}")
                for a in numbers:
                    assert fixed(a) == meaning(a, count, bits) % (1 << bits), (op, a, count)
        elif "div" in op or "rem" in op:
            rights = numbers[1::2]
        for a, b in itertools.product(numbers[:: 1 if "sh" in op or bits < 200 else 3], rights):
            assert call(a, b) == meaning(a, b, bits) % (1 << bits), (op, a, b)


@pytest.mark.parametrize("bits", WIDTHS)
def test_comparisons_and_casts(bits):
    type_ = f"i{bits}"
    for predicate in PREDICATES:
        call = operation([type_] * 2, "i1", f"%r = icmp {predicate} {type_} %a, %b")
        for a, b in itertools.product(samples(bits), repeat=2):
            assert call(a, b) == compare(predicate, a, b, bits), (predicate, a, b)
    for other in {*WIDTHS, 8, 64} - {bits}:
        for op in ["trunc"] if other < bits else ["zext", "sext"]:
            call = operation([type_], f"i{other}", f"%r = {op} {type_} %a to i{other}")
            for a in samples(bits):
                assert call(a) == (signed(a, bits) if op == "sext" else a) % (1 << other)


def clamp(value, low, high):
    return max(low, min(value, high))


INTRINSICS = {
    "smax": lambda n, a, b: max(signed(a, n), signed(b, n)),
    "umin": lambda n, a, b: min(a, b),
    "scmp": lambda n, a, b: clamp(signed(a, n) - signed(b, n), -1, 1),
    "uadd.sat": lambda n, a, b: min(a + b, (1 << n) - 1),
    "usub.sat": lambda n, a, b: max(a - b, 0),
    "sadd.sat": lambda n, a, b: clamp(
        signed(a, n) + signed(b, n), -(2 ** (n - 1)), 2 ** (n - 1) - 1
    ),
    "ssub.sat": lambda n, a, b: clamp(
        signed(a, n) - signed(b, n), -(2 ** (n - 1)), 2 ** (n - 1) - 1
    ),
    "abs": lambda n, a: abs(signed(a, n)),
    "ctpop": lambda n, a: a.bit_count(),
    "ctlz": lambda n, a: n - a.bit_length(),
    "cttz": lambda n, a: (a & -a).bit_length() - 1 if a else n,
    "bitreverse": lambda n, a: int(f"{a:0{n}b}"[::-1], 2),
    "bswap": lambda n, a: int.from_bytes(a.to_bytes(n // 8, "big"), "little"),
    "fshl": lambda n, a, b, c: (a << n | b) << c % n >> n,
    "fshr": lambda n, a, b, c: (a << n | b) >> c % n,
}


@pytest.mark.parametrize("bits", [48, 80, 128])
@pytest.mark.parametrize("name", INTRINSICS)
def test_intrinsics_at_any_width(name, bits):
    type_, meaning = f"i{bits}", INTRINSICS[name]
    count = meaning.__code__.co_argcount - 1
    operands = ", ".join(f"{type_} %{each}" for each in "abc"[:count])
    call = operation([type_] * count, type_, f"%r = call {type_} @llvm.{name}.{type_}({operands})")
    for numbers in list(itertools.product(samples(bits), repeat=count))[:: 7 if count > 2 else 1]:
        assert call(*numbers) == meaning(bits, *numbers) % (1 << bits), numbers


@pytest.mark.parametrize("bits", [8, 33, 64, 128])
def test_overflow_is_detected(bits):
    type_ = f"i{bits}"
    for sign, op in itertools.product("su", ("add", "sub", "mul")):
        call = operation(
            [type_] * 2,
            "i1",
            f"%t = call {{ {type_}, i1 }} @llvm.{sign}{op}.with.overflow.{type_}"
            f"({type_} %a, {type_} %b); %r = extractvalue {{ {type_}, i1 }} %t, 1",
        )
        low = -(1 << (bits - 1)) if sign == "s" else 0
        for a, b in itertools.product(samples(bits), repeat=2):
            exact = INTEGER_OPERATIONS[op](*(signed(n, bits) if low else n for n in (a, b)), bits)
            assert call(a, b) == (not low <= exact < low + (1 << bits)), (sign, op, a, b)


def as_bits(value):
    return int.from_bytes(value.tobytes(), "little")


@pytest.mark.parametrize(("name", "real"), [("float", np.float32), ("double", np.float64)])
def test_128_bit_integers_round_once_to_floats_and_back(name, real):
    to_float = operation(["i128"], name, f"%r = sitofp i128 %a to {name}")
    to_integer = operation([name], "i128", f"%r = fptosi {name} %a to i128")
    step = 1 << (100 - np.finfo(real).nmant)
    tie = 2**100 + step // 2
    cases = {0: 0, 5: 5, tie: 2**100, tie + 1: 2**100 + step, tie + step: 2**100 + 2 * step}
    for sign, (exact, rounded) in itertools.product((1, -1), cases.items()):
        assert to_float(sign * exact % 2**128) == as_bits(real(sign * rounded))
        assert to_integer(as_bits(real(sign * rounded))) == sign * rounded % 2**128
    assert [to_integer(as_bits(real(each))) for each in (0.99, -1.5, 1e-30)] == [0, 2**128 - 1, 0]


def test_halves_convert_as_numpy_does():
    widen = operation(["half"], "float", "%r = fpext half %a to float")
    narrow = {
        real: operation([name], "half", f"%r = fptrunc {name} %a to half")
        for name, real in (("float", np.float32), ("double", np.float64))
    }
    patterns = [*range(0, 0x7C00, 331), 1, 0x3FF, 0x400, 0x7BFF, 0x8000, 0x8001, 0xFBFF]
    for bits in patterns:
        half, following = np.array([bits, bits + 1], np.uint16).view(np.float16)
        assert widen(bits) == as_bits(np.float32(half))
        for real, call in narrow.items():
            middle = (real(half) + real(np.clip(real(following), -65536, 65536))) / 2
            for value in (middle, *np.nextafter(middle, real([-np.inf, np.inf])), middle * 1e9):
                with np.errstate(over="ignore"):
                    assert call(as_bits(real(value))) == as_bits(np.float16(real(value)))
    assert narrow[np.float32](as_bits(np.float32("nan"))) == 0x7FFF
    assert widen(0xFC00) == as_bits(np.float32("-inf"))
    add = operation(["bfloat"] * 2, "bfloat", "%r = fadd bfloat %a, %b")
    assert [add(0x3F80, 0x3B80), add(0x3F81, 0x3B80), add(1, 1)] == [0x3F80, 0x3F82, 2]


def test_frexp_normalises_subnormals():
    call = operation(
        ["float"], "{ float, i32 }", "%r = call { float, i32 } @llvm.frexp.f32.i32(float %a)"
    )
    for value in np.float32([0, -0.0, 1, -6.5, 1e-45, 3e-39, 3e38, np.inf]):
        fraction, exponent = np.frexp(value)
        assert call(as_bits(value)) == as_bits(fraction) | as_bits(np.int32(exponent)) << 32


@pytest.mark.parametrize(
    ("inputs", "result", "body", "numbers", "expected"),
    [
        (["<4 x i8>"], "<4 x i8>", "%r = add <4 x i8> %a, splat (i8 1)", [0x01FF0304], 0x02000405),
        (
            ["<4 x i8>"],
            "<2 x i16>",
            "%r = bitcast <4 x i8> %a to <2 x i16>",
            [0x1020304],
            0x1020304,
        ),
        (
            ["i48"],
            "<3 x i16>",
            "%r = bitcast i48 %a to <3 x i16>",
            [0x112233445566],
            0x112233445566,
        ),
        (["<4 x i8>", "i32"], "i8", "%r = extractelement <4 x i8> %a, i32 %b", [0x1020304, 2], 2),
        (
            ["<4 x i8>", "i32"],
            "<4 x i8>",
            "%r = insertelement <4 x i8> %a, i8 9, i32 %b",
            [0x1020304, 1],
            0x1020904,
        ),
        (
            ["<2 x i8>", "<2 x i8>"],
            "<3 x i8>",
            "%r = shufflevector <2 x i8> %a, <2 x i8> %b, <3 x i32> <i32 3, i32 0, i32 2>",
            [0x0201, 0x0403],
            0x030104,
        ),
        (
            ["<4 x i8>"],
            "i4",
            "%t = icmp ugt <4 x i8> %a, <i8 1, i8 1, i8 9, i8 0>; %r = bitcast <4 x i1> %t to i4",
            [0x01020300],
            0b1010,
        ),
        (
            ["<4 x i8>"],
            "i8",
            "%r = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %a)",
            [0x1020304],
            10,
        ),
        (
            ["{ i8, [2 x i16] }"],
            "{ i8, [2 x i16] }",
            "%t = extractvalue { i8, [2 x i16] } %a, 1, 0; "
            "%r = insertvalue { i8, [2 x i16] } %a, i16 %t, 1, 1",
            [0x3333_2222_0011],
            0x2222_2222_0011,
        ),
    ],
)
def test_vectors_and_structs(inputs, result, body, numbers, expected):
    assert operation(inputs, result, body)(*numbers) == expected


@pytest.mark.parametrize("bits", [1, 5, 128])
def test_switch_and_phi_at_any_width(bits):
    body = (
        f"switch i{bits} %a, label %done [;   i{bits} -1, label %ones; ]; ones:; br label %done; "
        f"done:; %r = phi i{bits} [ 0, %ones ], [ -1, %entry ]"
    )
    call, ones = operation([f"i{bits}"], f"i{bits}", body), (1 << bits) - 1
    assert [call(ones), call(ones >> 1)] == [0, ones]


@pytest.mark.parametrize("kind", ["memcpy", "memmove", "memset"])
@pytest.mark.parametrize("align", [1, 4, 8, 16])
def test_block_moves(kind, align):
    source = "i8 %byte" if kind == "memset" else f"ptr align {align} %from"
    places = [(16, 48), (48, 16)] if kind == "memmove" else [(16, 800)]
    for length, is_constant in itertools.product((0, 1, 23, 64, 603), (True, False)):
        function = legalised(
            "define void @f(ptr %to, ptr %from, i8 %byte, i64 %n) {\n"
            f"  call void @llvm.{kind}.p0.i64(ptr align {align} %to, {source}, "
            f"i64 {length if is_constant else '%n'}, i1 false)\n  ret void\n}}"
        )
        for target, start in places:
            memory = bytearray(random.Random(length).randbytes(1500))
            expected = memory.copy()
            moved = b"\xa5" * length if kind == "memset" else memory[start : start + length]
            expected[target : target + length] = moved
            run(function, memory, target, start, 0xA5, length)
            assert memory == expected


@pytest.mark.parametrize(
    ("type_", "access"),
    [("<2 x i32>", I64), ("<4 x i32>", Vector(I64, 2)), ("i128", Vector(I64, 2))],
)
def test_a_volatile_vector_stays_one_access(type_, access):
    function = legalised(
        f"define void @f(ptr %p) {{\n  %v = load volatile {type_}, ptr %p, align {access.size}\n"
        f"  store volatile {type_} %v, ptr %p, align {access.size}\n  ret void\n}}"
    )
    load, store = (each for each in function.instructions() if each.op in ("load", "store"))
    assert load.type == store.operands[1].type == access
    assert load.flags == store.flags == {"volatile"}


def test_a_128_bit_parameter_is_passed_as_bytes():
    function = legalised(
        "define ptx_kernel void @f(ptr %p, i128 %n) {\n"
        "  store i128 %n, ptr %p, align 16\n  ret void\n}"
    )
    assert (function.arguments[1].by_value.size, function.arguments[1].align) == (16, 16)


def test_a_128_bit_atomic_is_refused():
    with pytest.raises(UnsupportedError, match="atomicrmw xchg on a value of type i128"):
        operation(["i128"], "i128", "%r = atomicrmw xchg ptr %p, i128 %a monotonic, align 16")
