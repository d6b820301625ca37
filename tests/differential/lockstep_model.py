"""A block whose threads all take each step together, as NumPy arrays with a slot for each thread.

An expression is text that means the same in CUDA and in Python, given mixed_prelude.h there and the
names below here. A statement is made twice: as lines of CUDA, and as a function that runs it.
"""

import ctypes
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

SLOTS, WORDS = 224, 4096
TYPES = {"u32": np.uint32, "float": np.float32, "double": np.float64}
STATE = np.dtype(
    [(name, np.float64, SLOTS) for name in ("d0", "d1", "board")]
    + [(name, np.float32, SLOTS) for name in ("f0", "f1")]
    + [(name, np.uint32, SLOTS) for name in ("v0", "v1", "b0", "marks", "steps")]
    + [("totals", np.uint32, 8), ("flags", np.uint32, 2)]
)
SPECIAL = (0, 0x80000000, 0x7F800000, 0xFFF00000, 0x7FC12345, 0xFFA00001, 0x7FF40001, 0x12345)
# What a variable holds until it is set, so that a kernel that reads it cannot agree.
UNSET = 0xDEADBEEF


def first_buffers():
    index = np.arange(3 * WORDS, dtype=np.uint32)
    pair, own = index // 2 * 2654435761 >> 16, index * index * 2246822519 + index
    special, is_low = np.uint32(SPECIAL)[pair // 4 % 8], index % 2 == 0
    plain = ((own ^ own >> 15) & 0x81FFFFFF) + 0x3F000000
    words = np.where(pair % 4 == 0, special * ~is_low, plain)
    return np.where((pair % 4 == 1) & is_low, special, words).reshape(3, WORDS)


def digest(words):
    weights = np.arange(WORDS, dtype=np.uint64) ** 2 * 2 + 1
    return f"{((words ^ words >> 15) * weights).sum():x}"


def _fused(name, real):
    function = ctypes.CFUNCTYPE(real, real, real, real)((name, ctypes.CDLL("libm.so.6")))
    return np.vectorize(function, otypes=[real])


def _bits(x):
    if x.dtype == np.float32:
        return x.view(np.uint32)
    whole = x.view(np.uint64)
    return ((whole >> 32) * 3 + whole).astype(np.uint32)


_FUNCTIONS = {
    **{name: partial(np.asarray, dtype=type_) for name, type_ in TYPES.items()},
    "pick": np.where,
    "number": lambda x: np.where(x == x, x, x.dtype.type(1.5)),
    "bits": _bits,
    "fabs": np.abs,
    "sqrt": np.sqrt,
    "fmaf": _fused("fmaf", ctypes.c_float),
    "fma": _fused("fma", ctypes.c_double),
    "__fmul_rn": np.multiply,
    "__dmul_rn": np.multiply,
    "__uint_as_float": lambda word: np.asarray(word, np.uint32).view(np.float32),
    "__longlong_as_double": lambda word: np.asarray(word, np.uint64).view(np.float64),
    "__float2uint_rz": lambda x: np.uint32(np.nan_to_num(np.float64(x)).clip(0, 2**32 - 1)),
}


@cache
def _compiled(expression):
    return compile(expression, "<expression>", "eval")


class Private:
    """An array that each thread has its own copy of."""

    def __init__(self, threads, length, type_):
        self.rows, self.ranks = np.zeros((threads, length), type_), np.arange(threads)

    def __getitem__(self, index):
        return self.rows[self.ranks, index]

    def store(self, index, values, active):
        self.rows[active, index[active]] = values[active]


class Block:
    """`active` marks the threads that take the next step, and `alive` those yet to return."""

    def __init__(self, threads, names):
        self.rank = np.arange(threads, dtype=np.uint32)
        self.lane, self.warp = self.rank % 32, self.rank // 32
        self.active = self.alive = np.ones(threads, bool)
        self.names = names | {
            "rank": self.rank,
            "lane": self.lane,
            "warp": self.warp,
            "__ballot_sync": self.ballot,
            "__any_sync": lambda mask, test: self.ballot(mask, test) != 0,
            "__shfl_sync": self.shuffle,
            "__shfl_xor_sync": lambda mask, x, step: self.shuffle(mask, x, self.lane ^ step),
            "__shfl_up_sync": lambda mask, x, step: self.shuffle(mask, x, self.lane - step),
            "__shfl_down_sync": lambda mask, x, step: self.shuffle(mask, x, self.lane + step),
            "__syncthreads_count": lambda test: np.uint32((test & self.active).sum()),
        }

    def evaluate(self, expression):
        value = eval(_compiled(expression), _FUNCTIONS, self.names)
        return value if np.ndim(value) else np.full(len(self.rank), value)

    def holds(self, test):
        return self.active & (self.evaluate(test) != 0)

    def lanes(self, chosen):
        masks = np.bincount(self.warp, np.uint32(chosen) << self.lane)
        return masks.astype(np.uint32)[self.warp]

    def ballot(self, mask, test):
        wrong = (mask & self.lanes(self.alive)) != self.lanes(self.active)
        assert not wrong[self.active].any(), "CUDA does not define an exchange with this mask"
        return self.lanes(self.active & (test != 0))

    def shuffle(self, mask, values, source):
        self.ballot(mask, 1)
        places = self.warp * 32 + np.where(source < 32, source, self.lane)
        return np.broadcast_to(values, self.rank.shape).take(places, mode="clip")

    def store(self, place, values):
        name, _, index = place.partition("[")
        old = self.names[name]
        if not index:
            self.names[name] = np.where(self.active, values.astype(old.dtype), old)
        elif isinstance(old, Private):
            old.store(self.evaluate(index[:-1]), values, self.active)
        else:
            old[self.evaluate(index[:-1])[self.active]] = values[self.active]


class Statement(NamedTuple):
    lines: list[str]
    run: Callable[[Block], None] = lambda block: None

    def written(self, *lines):
        """The same meaning in other words."""
        return Statement(list(lines), self.run)

    def mentions(self, name):
        return any(name in line for line in self.lines)


def sequence(*statements):
    """Text stands for a line that does nothing where threads are in step, such as a barrier."""
    steps = [Statement([each]) if isinstance(each, str) else each for each in statements]

    def run(block):
        for step in steps:
            if block.active.any():
                step.run(block)

    return Statement([line for step in steps for line in step.lines], run)


def indented(statement):
    return [f"  {line}" for line in statement.lines]


def assign(place, value):
    return Statement(
        [f"{place} = {value};"], lambda block: block.store(place, block.evaluate(value))
    )


def declare(type_, name, value=None):
    """Any type but a float's holds what a `u32` would."""

    def run(block):
        values = block.evaluate(value or str(UNSET))
        block.names[name] = values.astype(TYPES.get(type_, np.uint32))

    return Statement([f"{type_} {name} = {value};" if value else f"{type_} {name};"], run)


def combine(line, array, index, operation, value):
    """An atomic operation whose order does not matter."""

    def run(block):
        places, values = (block.evaluate(each)[block.active] for each in (index, value))
        operation.at(block.names[array], places, values)

    return Statement([line], run)


def when(test, then, otherwise=None):
    def run(block):
        before, taking = block.active, block.holds(test)
        for arm, threads in ((then, taking), (otherwise, before & ~taking)):
            if arm and threads.any():
                block.active = threads
                arm.run(block)
        block.active = before & block.alive

    rest = ["} else {", *indented(otherwise)] if otherwise else []
    return Statement([f"if ({test}) {{", *indented(then), *rest, "}"], run)


def repeat(test, step, body, before_test=None):
    """`step` and `before_test` are assignments."""

    def run(block):
        entering = block.active
        while block.active.any():
            if before_test:
                before_test.run(block)
            block.active = block.holds(test)
            body.run(block)
            step.run(block)
        block.active = entering & block.alive

    first = f"{before_test.lines[0][:-1]}, " if before_test else ""
    return Statement([f"for (; {first}{test}; {step.lines[0][:-1]}) {{", *indented(body), "}"], run)


def break_if(test):
    """It must stand directly in a loop's body."""

    def run(block):
        block.active = block.active & ~block.holds(test)

    return Statement([f"if ({test}) break;"], run)


def continue_if(test, rest):
    """`rest` is the remainder of a loop's body."""
    return when(test, sequence(), rest).written(f"if ({test}) continue;", *rest.lines)


def _leave(block):
    block.alive = block.alive & ~block.active
    block.active = block.active & block.alive


RETURN = Statement(["return;"], _leave)
