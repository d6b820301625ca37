"""What goes back to the runtime."""

from __future__ import annotations

from typing import NamedTuple

from coclpy.support.errors import CoclpyError


class Answer(NamedTuple):
    """A module and what else was asked for, with any warnings."""

    results: list[bytes]
    log: str = ""


class BadOptionError(CoclpyError):
    """An option that the library does not have."""


class BadInputError(CoclpyError):
    """Something to link that is neither PTX nor made by coclpy."""
