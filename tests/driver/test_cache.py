"""The cache never returns something stale or damaged, and never makes a build fail."""

import os
import time

import pytest

from coclpy import cache
from coclpy.cache import Entry, Inputs


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COCLPY_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("COCLPY_CACHE", raising=False)


@pytest.fixture
def header(tmp_path):
    path = tmp_path / "second" / "size.h"
    path.parent.mkdir()
    path.write_text("1")
    cache.store("key", Entry(b"data", "warning", Inputs((str(path),), (str(tmp_path),))))
    assert cache.load("key")[:2] == (b"data", "warning")
    return path


def test_contents_count_and_times_do_not(header):
    before = header.stat()
    os.utime(header, (0, 0))
    assert cache.load("key")
    header.write_text("2")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cache.load("key") is None


def test_a_new_header_that_hides_an_old_one_is_a_miss(header, tmp_path):
    (tmp_path / "unrelated.h").touch()
    assert cache.load("key")
    (tmp_path / "size.h").touch()
    assert cache.load("key") is None


def test_a_file_edited_during_the_build_is_not_trusted(header):
    cache.store("late", Entry(b"", inputs=Inputs((str(header),))), started=time.time() - 5)
    assert cache.load("late") is None


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: b"", bytes.swapcase])
def test_damage_is_a_miss(header, damage):
    path = cache.entry_path("key")
    path.write_bytes(damage(path.read_bytes()))
    assert cache.load("key") is None


def test_the_least_recently_used_go_first(monkeypatch):
    monkeypatch.setenv("COCLPY_CACHE_SIZE", "1")
    for age, key in enumerate(["used", "old"]):
        cache.store(key, Entry(bytes(400_000)))
        os.utime(cache.entry_path(key), (age, age))
    cache.load("used")
    cache.store("new", Entry(bytes(400_000)))
    assert [bool(cache.load(key)) for key in ("used", "old", "new")] == [True, False, True]


def test_off_or_unwritable(header, monkeypatch):
    monkeypatch.setenv("COCLPY_CACHE", "0")
    assert cache.load("key") is None
    monkeypatch.delenv("COCLPY_CACHE")
    monkeypatch.setenv("COCLPY_CACHE_DIR", str(header / "under_a_file"))
    cache.store("key", Entry(b"data"))
    assert cache.load("key") is None
