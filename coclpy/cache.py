"""The disk cache of compiled things: keyed on content, bounded, and safe to share or to lose.

An entry may list the files that it was made from, and is found only while they are unchanged. Every
failure to read or write is a miss. `COCLPY_CACHE=0` turns the cache off.
"""

from __future__ import annotations

import functools
import hashlib
import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from coclpy.files import lasting_scratch_dir, replacing
from coclpy.resources import RUNTIME_DIR, TEMPLATE_DIR

_DEFAULT_MEGABYTES = 1024
_CHECKSUM_LENGTH = 32


class Inputs(NamedTuple):
    """The files that something was made from, and where one might come to be hidden by another."""

    files: tuple[str, ...] = ()
    search_dirs: tuple[str, ...] = ()

    def merge(self, other: Inputs) -> Inputs:
        """The inputs of both, each named once."""
        return Inputs(
            tuple(dict.fromkeys(self.files + other.files)),
            tuple(dict.fromkeys(self.search_dirs + other.search_dirs)),
        )

    def fingerprint(self) -> str:
        """Changes when a file does, or when a search folder gains one of the files' names."""
        names = {part for file in self.files for part in file.split("/")}
        rivals = [sorted(names.intersection(_names_in(folder))) for folder in self.search_dirs]
        return make_key(rivals, *map(_contents, self.files))

    def changed_since(self, started: float) -> bool:
        """Whether a file was written after `started`, so that a compiler may have missed it."""
        return any(started < os.stat(file).st_ctime <= time.time() for file in self.files)


class Entry(NamedTuple):
    """Cached bytes, the warnings that came with them, and what they were made from."""

    data: bytes
    messages: str = ""
    inputs: Inputs = Inputs()


def cache_dir() -> Path:
    """`COCLPY_CACHE_DIR`, or the user's cache folder."""
    if chosen := os.environ.get("COCLPY_CACHE_DIR"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "coclpy")


@functools.cache
def build_dir() -> Path:
    """Where this installation keeps what it builds of itself, even with the cache off."""
    return lasting_build_dir() or lasting_scratch_dir()


def lasting_build_dir() -> Path | None:
    """`build_dir`, unless nothing can be written that outlives this process."""
    candidates = [cache_dir() / f"toolkit-{make_key(str(RUNTIME_DIR))[:12]}"]
    if (RUNTIME_DIR.parent / "pyproject.toml").exists():
        candidates.insert(0, RUNTIME_DIR.parent / "build" / "toolkit")
    for folder in candidates:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            continue
        if os.access(folder, os.W_OK):
            return folder
    return None


def is_enabled() -> bool:
    """False under `COCLPY_CACHE=0`."""
    return os.environ.get("COCLPY_CACHE", "").lower() not in ("0", "off")


def make_key(*parts: object) -> str:
    """A digest of bytes, and of other values through their `repr`."""
    digest = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else ascii(part).encode()
        digest.update(len(data).to_bytes(8, "little"))
        digest.update(data)
    return digest.hexdigest()[:_CHECKSUM_LENGTH]


def stamp(paths: Iterable[str | Path]) -> str:
    """A digest of the sizes and times of files, for those too large or too many to read."""
    return make_key([(str(path), _size_and_time(path)) for path in paths])


@functools.cache
def compiler_fingerprint() -> str:
    """Changes with any file of coclpy, so a new release or an edit never meets old entries."""
    folders = dict.fromkeys((Path(__file__).parent, TEMPLATE_DIR, RUNTIME_DIR))
    return stamp(sorted({file for folder in folders for file in _files_under(folder)}))


def entry_path(key: str) -> Path:
    """Where the file of `key` belongs. Whatever is put there counts towards the size limit."""
    return cache_dir() / "compiled" / key


def load(key: str) -> Entry | None:
    """The entry of `key`, if it is whole and its inputs are unchanged."""
    if not is_enabled():
        return None
    return read_entry(entry_path(key))


def store(key: str, entry: Entry, started: float = float("inf")) -> None:
    """Keeps `entry`. `started` is the `time.time()` from before its inputs were read."""
    if is_enabled():
        write_entry(entry_path(key), entry, started)
        trim()


def read_entry(path: Path) -> Entry | None:
    """`load` from a given file, even with the cache off."""
    try:
        checksum, _, body = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    if checksum != make_key(body).encode():
        return None
    header, _, data = body.partition(b"\n")
    messages, files, search_dirs, fingerprint = json.loads(header)
    inputs = Inputs(tuple(files), tuple(search_dirs))
    if inputs.fingerprint() != fingerprint:
        return None
    mark_used(path)
    return Entry(data, messages, inputs)


def write_entry(path: Path, entry: Entry, started: float = float("inf")) -> None:
    """`store` in a given file, even with the cache off."""
    with suppress(OSError):
        fingerprint = entry.inputs.fingerprint()
        if entry.inputs.changed_since(started):
            return
        header = json.dumps([entry.messages, *entry.inputs, fingerprint]).encode()
        body = header + b"\n" + entry.data
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path) as temporary:
            temporary.write_bytes(make_key(body).encode() + b"\n" + body)


def mark_used(path: Path) -> None:
    """Puts a file last in the order of eviction."""
    with suppress(OSError):
        os.utime(path)


def trim() -> None:
    """Evicts the least recently used files beyond `COCLPY_CACHE_SIZE` megabytes."""
    chosen = os.environ.get("COCLPY_CACHE_SIZE", "")
    room = (int(chosen) if chosen.isdecimal() else _DEFAULT_MEGABYTES) << 20
    files = [(*_size_and_time(file), file) for file in _files_under(entry_path(""))]
    for size, _, file in sorted(files, key=lambda row: -row[1]):
        room -= size
        if room < 0:
            with suppress(OSError):
                os.unlink(file)


def _files_under(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__pycache__"]
        yield from (os.path.join(parent, name) for name in names)


def _size_and_time(path: str | Path) -> tuple[int, int]:
    try:
        status = os.stat(path)
    except OSError:
        return 0, 0
    return status.st_size, status.st_mtime_ns


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _contents(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            data = file.read()
    except OSError:
        return None
    # A source that records when it was built means something else each time.
    is_dated = b"__TIME__" in data or b"__DATE__" in data
    return data + str(time.time()).encode() if is_dated else data
