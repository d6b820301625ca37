"""A compiled source: its kernels, variables and types, found by name."""

from __future__ import annotations

import os
import re
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from coclpy.bundle import manifest
from coclpy.python.compilation import Request, Unit, compile_unit, declared_types, symbols_by_name
from coclpy.python.compiled import Compiled, Loaded
from coclpy.python.cuda_types import DType
from coclpy.python.debug_info import DeclaredVariable
from coclpy.python.errors import UnknownNameError
from coclpy.python.kernels import Kernel
from coclpy.python.variables import Storage, Variable
from coclpy.support.errors import CompileError

_PLAIN_NAME = re.compile(r"[\w:]*")


class Catalogue:
    """The kernels and variables of a source, which grow as its templates are named."""

    def __init__(
        self, source: str | os.PathLike[str], options: Sequence[str], *, lenient: bool = False
    ) -> None:
        self._request = Request.of(source, options)
        self._lenient = lenient
        self._lock = threading.RLock()
        self._kernels: dict[str, Kernel] = {}
        self._variables: dict[str, Variable] = {}
        self._storage: dict[str, Storage] = {}
        self._found: dict[str, Kernel | Variable] = {}
        self._unit = compile_unit(self._request)
        self._add(self._unit)
        errors = [kernel.error for kernel in self._unit.bundle.kernels if kernel.error]
        if errors and len(errors) == len(self._kernels):
            raise CompileError(errors[0])
        for error in errors:
            warnings.warn(f"one kernel cannot be used: {error}", stacklevel=4)

    def names(self) -> list[str]:
        with self._lock:
            signatures = {symbol: kernel.signature for symbol, kernel in self._kernels.items()}
            return [*symbols_by_name(signatures), *filter(None, self._variable_names().values())]

    def find(self, name: str) -> Kernel | Variable:
        if name not in self._found:
            with self._lock:
                found = self._search(name) or self._instantiate(name)
                if isinstance(found, Kernel) and found._compiled.kernel.error:
                    raise CompileError(found._compiled.kernel.error)
                self._found[name] = found
        return self._found[name]

    def kernel(self, name: str) -> Kernel:
        found = self.find(name)
        if not isinstance(found, Kernel):
            raise UnknownNameError(f"{name} is a variable, not a kernel")
        return found

    def variable(self, name: str) -> Variable:
        found = self.find(name)
        if not isinstance(found, Variable):
            raise UnknownNameError(f"{name} is a kernel, not a variable")
        return found

    def dtype(self, name: str) -> DType:
        found = self._unit.declarations.types.get(name)
        found = found or declared_types(self._request, name).types.get("__coclpy_type")
        if found is None:
            raise UnknownNameError(f"{name} is not a complete type")
        return found.dtype

    def _variable_names(self) -> dict[str, str]:
        return {symbol: item._declared.name for symbol, item in self._variables.items()}

    def _search(self, name: str) -> Kernel | Variable | None:
        """By symbol, by full name, or by a name without its namespaces that only one thing has."""
        things: dict[str, Kernel | Variable] = {**self._kernels, **self._variables}
        names = {symbol: kernel.signature.name for symbol, kernel in self._kernels.items()}
        names.update(self._variable_names())
        matches = [symbol for symbol, full in names.items() if full and name in (symbol, full)] or [
            symbol for symbol, full in names.items() if full.endswith(f"::{name}")
        ]
        if len(matches) > 1:
            choices = "".join(f"\n  {symbol}: {things[symbol]!r}" for symbol in matches)
            raise UnknownNameError(f"{name} is ambiguous; use one of these symbols:{choices}")
        return things[matches[0]] if matches else None

    def _instantiate(self, name: str) -> Kernel:
        if _PLAIN_NAME.fullmatch(name):
            known = ", ".join(self.names()) or "none"
            hint = f'; name a template with its arguments, as in "{name}<float>"'
            is_possible = b"template" in self._request.source.text
            raise UnknownNameError(
                f"no kernel or variable is named {name!r} (there are: {known})"
                + (hint if is_possible else "")
            )
        unit = compile_unit(self._request, name)
        self._add(unit)
        return self._kernels[unit.bundle.kernels[0].symbol]

    def _add(self, unit: Unit) -> None:
        storage = self._link_variables(unit.bundle.variables, unit.declarations.variables)
        loaded = Loaded(unit.bundle, storage)
        for kernel in unit.bundle.kernels:
            compiled = Compiled(unit.declarations.kernels[kernel.symbol], kernel, loaded)
            self._kernels.setdefault(kernel.symbol, Kernel(compiled, lenient=self._lenient))

    def _link_variables(
        self, variables: Sequence[manifest.Variable], declared: Mapping[str, DeclaredVariable]
    ) -> list[Storage]:
        """Each template is compiled apart, but all share the variables that the source declares."""
        storage = [self._storage_for(item, declared.get(item.symbol)) for item in variables]
        for variable, memory in zip(variables, storage, strict=True):
            if memory.variable is variable:
                memory.targets = [storage[item.target] for item in variable.relocations]
        return storage

    def _storage_for(
        self, variable: manifest.Variable, declared: DeclaredVariable | None
    ) -> Storage:
        if declared is None:
            return Storage(variable)
        if variable.symbol not in self._storage:
            self._storage[variable.symbol] = Storage(variable)
            self._variables[variable.symbol] = Variable(declared, self._storage[variable.symbol])
        return self._storage[variable.symbol]


class Module:
    """What `coclpy.jit` returns. Kernels and variables are its attributes and its items.

    An item may be any C++ name, such as `module["physics::step<float, 3>"]`; a template is
    compiled when it is first named. Assigning to a variable's name writes the variable.
    """

    _catalogue: Catalogue

    def __init__(self, source: str | os.PathLike[str], options: Sequence[str] = ()) -> None:
        self.__dict__["_catalogue"] = Catalogue(source, options)

    def dtype(self, name: str) -> DType:
        """The NumPy dtype of a C++ type, such as `"Particle"` or `"float4"`."""
        return self._catalogue.dtype(name)

    def __getitem__(self, name: str) -> Any:
        return self._catalogue.find(name)

    def __getattr__(self, name: str) -> Any:
        if name == "_catalogue":
            raise AttributeError(name)
        found = self.__dict__[name] = self._catalogue.find(name)
        return found

    def __setitem__(self, name: str, value: object) -> None:
        self._catalogue.variable(name).set(value)

    __setattr__ = __setitem__

    def __iter__(self) -> Iterator[str]:
        return iter(self._catalogue.names())

    def __dir__(self) -> list[str]:
        return ["dtype", *filter(str.isidentifier, self._catalogue.names())]

    def __repr__(self) -> str:
        return f"<coclpy module of {', '.join(self._catalogue.names()) or 'templates'}>"


def jit(source: str | os.PathLike[str], options: Sequence[str] = ()) -> Module:
    """Compiles CUDA C++, given as a string or a path, with nvcc's `options`.

        module = coclpy.jit(source, options=("-DN=4",))
        module.saxpy[blocks, 256](2.0, x, y, len(x))
        module["scale<float>"][grid, block, stream, shared_bytes](x, 3.0)

    Raises `CompileError` with the line of the source.
    """
    return Module(source, options)
