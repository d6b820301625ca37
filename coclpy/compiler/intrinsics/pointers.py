"""Callees that take or give a pointer."""

from coclpy.compiler.intrinsics.barriers import NAMED_BARRIER_STEPS
from coclpy.compiler.intrinsics.copies import COPIES
from coclpy.compiler.intrinsics.matrices import TILE_LOADS

# Passes lower these, so they have no rows.
HEAP = "__coclpy_heap"
GRID = "__coclpy_grid"
CHILDREN = "__coclpy_children"
LAST_ERROR = "__coclpy_last_error"
POINTER_SPACE = "__coclpy_pointer_space"
SHARED_POINTER = "__coclpy_shared_pointer"
# Their first operand must point to shared memory.
ON_SHARED_MEMORY = frozenset({*TILE_LOADS, *COPIES.values(), *NAMED_BARRIER_STEPS})
