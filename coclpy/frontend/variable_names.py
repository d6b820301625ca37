"""Names each value after the source variable that it is stored in, before LLVM removes the store.

%add = add i32 %a, %b; store i32 %add, ptr %i   =>   %i.7 = add i32 %a, %b
"""

from __future__ import annotations

import re

_BODY = re.compile(r"^define [^\n]*\n(.*?)^\}", re.MULTILINE | re.DOTALL)
_VARIABLE = re.compile(r"^  %([A-Za-z]\w*) = alloca ", re.MULTILINE)
_TEMPORARY = re.compile(r"^  %([A-Za-z][\w.]*) = (?!alloca )", re.MULTILINE)
_STORE = re.compile(r"^  store \w+ %([\w.]+), ptr %(\w+),", re.MULTILINE)
_LOCAL = re.compile(r"%([\w.]+)")
# Above any suffix that clang gave to a name of its own.
_FIRST_SUFFIX = 1_000_000


def name_values_after_variables(text: str) -> str:
    return _BODY.sub(lambda function: _rename(function[0]), text)


def _rename(function: str) -> str:
    variables = set(_VARIABLE.findall(function)) - {"retval"}
    temporaries = set(_TEMPORARY.findall(function))
    names = {
        value: f"%{variable}.{suffix}"
        for suffix, (value, variable) in enumerate(_STORE.findall(function), _FIRST_SUFFIX)
        if value in temporaries and variable in variables
    }
    return _LOCAL.sub(lambda local: names.get(local[1], local[0]), function)
