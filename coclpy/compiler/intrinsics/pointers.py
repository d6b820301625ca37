"""Callees that take or give a pointer. Passes lower them, so they have no rows."""

HEAP = "__coclpy_heap"
POINTER_SPACE = "__coclpy_pointer_space"
SHARED_POINTER = "__coclpy_shared_pointer"
