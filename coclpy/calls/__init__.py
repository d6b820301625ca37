"""The parts of `resolve_calls`: the call graph, inlining, indirect calls and recursion."""
