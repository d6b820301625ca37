"""Passes that remove calls: inlining, function pointers and recursion."""
