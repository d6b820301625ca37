"""Answers the runtime's requests, on a socket that is standard input, until it closes."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import BinaryIO

from coclpy.rtc.answers import Answer, BadInputError, BadOptionError
from coclpy.support.errors import CoclpyError, InternalError

# The numbers of `CompilerStatus` in runtime/src/compiler/connection.h.
_DONE, _FAILED = b"0", b"1"
_STATUSES: dict[type[Exception], bytes] = {BadOptionError: b"2", BadInputError: b"3"}


def serve() -> None:
    # The program decides what an interrupt means, and its output is not ours to hold open.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    with suppress(ConnectionError), open(0, "rb") as source, open(0, "wb", closefd=False) as sink:
        while request := [source.read(_number(source)) for _ in range(_number(source))]:
            reply = _reply(*request)
            sink.write(len(reply).to_bytes(8, sys.byteorder))
            sink.writelines(len(each).to_bytes(8, sys.byteorder) + each for each in reply)
            sink.flush()


def _number(source: BinaryIO) -> int:
    return int.from_bytes(source.read(8), sys.byteorder)


def _reply(action: bytes, folder: bytes, *arguments: bytes) -> list[bytes]:
    try:
        os.chdir(folder or b"/")
        answer = _answer(action.decode(), arguments)
    except Exception as error:
        is_expected = isinstance(error, CoclpyError | OSError)
        log = str(error if is_expected else InternalError(repr(error)))
        return [_STATUSES.get(type(error), _FAILED), log.encode(errors="replace")]
    return [_DONE, answer.log.encode(errors="replace"), *answer.results]


def _answer(action: str, arguments: Sequence[bytes]) -> Answer:
    # Each is slow to import, and most programs use one.
    if action == "nvrtc":
        from coclpy.rtc.programs import compile_program

        return compile_program(arguments)
    if action == "nvvm":
        from coclpy.rtc.nvvm import compile_nvvm

        return compile_nvvm(arguments)
    from coclpy.rtc.linking import link_inputs

    return link_inputs(arguments)
