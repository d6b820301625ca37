"""One row of the intrinsic table."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class Effect(Enum):
    """What a call does besides giving a result, which limits how passes may move it."""

    PURE = "pure"
    PER_THREAD = "per thread"
    SIDE_EFFECT = "side effect"
    MEETING = "meeting"


@dataclass(frozen=True)
class Intrinsic:
    """A callee that the emitter prints as an OpenCL C expression.

    `result` and `parameters` are OpenCL C types (`void`, `bool`, `char` to `ulong`, `float`,
    `double`), or `ptr` for a pointer that is printed as it is. The emitter converts each operand to
    its type and puts it in place of `{0}`, `{1}` and so on. A form that is more than one call has
    its own outer brackets. Template helpers that it names are included. A `double` is an `f64`,
    which only `f64_*` helpers may touch.
    """

    name: str
    result: str
    parameters: tuple[str, ...]
    form: str
    effect: Effect = Effect.PURE


def call_form(function: str, count: int) -> str:
    """The form that passes `count` operands to `function` in order."""
    return f"{function}({', '.join(f'{{{index}}}' for index in range(count))})"


def helper_row(name: str, result: str, parameters: tuple[str, ...]) -> Intrinsic:
    """The pure callee `__coclpy_NAME`, printed as the template helper `cuda_NAME`."""
    form = call_form(f"cuda_{name}", len(parameters))
    return Intrinsic(f"__coclpy_{name}", result, parameters, form)
