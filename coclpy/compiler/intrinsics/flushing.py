"""What `flush_subnormals` calls, and the fused operations that it must leave alone."""

from __future__ import annotations

from coclpy.compiler.intrinsics.row import Intrinsic, call_form, helper_row

ROWS = (
    helper_row("flush", "float", ("float",)),
    *(
        helper_row(f"ftz_{name}", "float", ("float",) * count)
        for name, count in {"operand": 1, "add": 2, "sub": 2, "mul": 2, "fma": 3}.items()
    ),
    *(
        Intrinsic(
            f"__coclpy_fma_ieee_{to}", "float", ("float",) * 3, call_form(f"cuda_fma_{to}", 3)
        )
        for to in ("rn", "rz", "ru", "rd")
    ),
)
