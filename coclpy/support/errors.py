"""The errors that reach users, kept apart from our own bugs."""

from __future__ import annotations

from typing import NamedTuple


class Location(NamedTuple):
    """A line of CUDA source."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class CoclpyError(Exception):
    """A problem that the user can act on. The CLI prints it without a traceback."""


class CompileError(CoclpyError):
    """The CUDA source could not be compiled."""


class ToolError(CompileError):
    """A compiler's or linker's own messages, which need no prefix of ours."""


class UnsupportedError(CompileError):
    """Valid CUDA that cannot be translated exactly."""

    def __init__(self, construct: str, advice: str, location: Location | None = None) -> None:
        super().__init__(construct, advice, location)
        self.construct = construct
        self.advice = advice
        self.location = location

    def __str__(self) -> str:
        place = f"{self.location}: " if self.location else ""
        return f"{place}cannot translate {self.construct}; {self.advice}"


class InternalError(CoclpyError):
    """A bug in coclpy."""

    def __str__(self) -> str:
        return f"internal error, please report it: {super().__str__()}"
