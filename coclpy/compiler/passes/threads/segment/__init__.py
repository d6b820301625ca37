"""Cuts a kernel at its meeting points, so that any number of work-items can run a block.

    a; y = shuffle(x); b;   =>   EACH_THREAD { a; put(x); }  barrier;  EACH_THREAD { y = get(); b; }

With one work-item the barriers vanish (`loops`); with one for each thread the loops do (`local`).
Converged code keeps its control flow, outside the thread loops (`skeleton`). Where threads reach
meeting points at different times, each carries the number of its next segment (`scheduler`).
"""

from __future__ import annotations

from coclpy.compiler.analysis.uniformity import Uniformity
from coclpy.compiler.ir.nodes import Function, Module
from coclpy.compiler.passes.threads.segment.skeleton import Skeleton


def segment(kernel: Function, module: Module) -> None:
    Skeleton(kernel, Uniformity(kernel)).build()
