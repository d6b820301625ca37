"""Writes files whole or not at all."""

from __future__ import annotations

import atexit
import fcntl
import functools
import grp
import os
import pwd
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coclpy.support.errors import CoclpyError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write, which takes the place of `path` if the body succeeds."""
    temporary = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        yield temporary
        os.replace(temporary, path)
    finally:
        with suppress(OSError):
            temporary.unlink()


def check_output(path: Path, inputs: Iterable[str]) -> None:
    """Refuses an output that cannot be written, or whose writing would destroy an input."""
    if path.is_dir():
        raise CoclpyError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise CoclpyError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_file() and any(os.path.exists(name) and path.samefile(name) for name in inputs):
        raise CoclpyError(f"{path} is both an input and the output")


def write_output(path: Path, data: bytes, *, executable: bool = False) -> None:
    """Writes a file that the user asked for. A failure leaves the old contents."""
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/null, must not be replaced.
            path.write_bytes(data)
            return
        with replacing(Path(os.path.realpath(path))) as temporary:
            mode = 0o777 if executable else 0o666
            with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
                file.write(data)
    except OSError as error:
        raise CoclpyError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def scratch_dir() -> Iterator[Path]:
    """A private folder that is removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="coclpy-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@functools.cache
def lasting_scratch_dir() -> Path:
    """A private folder that is removed when Python exits."""
    folder = Path(tempfile.mkdtemp(prefix="coclpy-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def is_private(status: os.stat_result) -> bool:
    """Whether a file or folder is this user's, and no other can write to it."""
    if status.st_uid != os.geteuid() or status.st_mode & stat.S_IWOTH:
        return False
    if not status.st_mode & stat.S_IWGRP:
        return True
    # Many systems give each user a group of their own, and let it write by default.
    with suppress(KeyError):
        group, user = grp.getgrgid(status.st_gid), pwd.getpwuid(status.st_uid).pw_name
        return status.st_uid != 0 and {group.gr_name, *group.gr_mem} == {user}
    return False


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other processes and threads out, until the body ends or its process dies."""
    with open(path, "a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield
