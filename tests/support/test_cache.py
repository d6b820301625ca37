"""The cache never returns something stale or damaged, and never makes a build fail."""

import os
import shutil
import time
from pathlib import Path

import pytest

from coclpy.compiler.frontend.compilation import compile_cached
from coclpy.compiler.frontend.sources import Source
from coclpy.compiler.frontend.toolchain import clang_command
from coclpy.support import cache
from coclpy.support.cache import Entry, Inputs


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


def test_an_entry_under_another_key_is_a_miss(header):
    cache.entry_path("key").rename(cache.entry_path("other"))
    assert cache.load("other") is None


@pytest.mark.parametrize("shared", ["", "compiled/key"])
def test_nothing_is_read_that_another_user_could_write(header, tmp_path, shared):
    (tmp_path / "cache" / shared).chmod(0o777)
    assert cache.load("key") is None


def test_the_folder_of_another_user_is_left_alone(header, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    cache.store("new", Entry(b"data"))
    assert cache.load("key") is None
    assert os.listdir(tmp_path / "cache" / "compiled") == ["key"]
    assert "another user owns it" in capsys.readouterr().err


def test_a_kept_file_is_made_again_when_damaged_in_place(tmp_path):
    made = iter([Entry(b"first"), Entry(b"again")])
    path = cache.kept_file(tmp_path / "kept.a", "key", made.__next__)
    before = cache.kept_file(path, "key", made.__next__).stat()
    assert path.read_bytes() == b"first"
    path.write_bytes(b"frost")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cache.kept_file(path, "key", made.__next__).read_bytes() == b"again"


def test_kept_files_that_differ_in_their_suffix_leave_each_other_alone(tmp_path):
    made = iter([Entry(b"static"), Entry(b"shared")])
    for name in ("lib.a", "lib.so", "lib.a", "lib.so"):
        cache.kept_file(tmp_path / name, name, made.__next__)
    assert (tmp_path / "lib.a").read_bytes() == b"static"


OLD, NEW = "int old_text;\n", "int new_text;\n"
HAS = "#if {}\n" + NEW + "#else\n" + OLD + "#endif\n"


@pytest.mark.parametrize("compiler", [["g++"], clang_command()], ids=["gcc", "clang"])
@pytest.mark.parametrize(
    ("text", "files", "flags", "appears"),
    [
        (HAS.format('__has_include("v.h")'), {}, [], "src/v.h"),
        (HAS.format("__has_include(<s/t/v>)"), {"a/s/x": ""}, ["-Ia"], "a/s/t/v"),
        (HAS.format("__has_include(NAME)"), {}, ['-DNAME="v.h"'], "src/v.h"),
        ('#include "s/v.h"', {"a/s/x": "", "b/s/v.h": OLD}, ["-I./a/", "-I.//b"], "a/s/v.h"),
        ('#include "l/l.h"', {"src/l/l.h": '#include "v.h"', "b/v.h": OLD}, ["-Ib"], "src/l/v.h"),
        ("#include <v.h>", {"b/v.h": OLD}, ["-isystem", "absent", "-isystem", "b"], "absent/v.h"),
        (
            "#include <../v.h>",
            {"a/i/x": "", "b/i/x": "", "b/v.h": OLD},
            ["-Ia/i", "-Ib/i"],
            "a/v.h",
        ),
        ("#include <v.h>", {"b/v.h": OLD}, ["-idirafter", "b"], "from_cpath/v.h"),
        ("#include <v.h>", {"b/v.h": OLD}, ["-I\udce9", "-Ib"], "\udce9/v.h"),
        ("", {"b/v.h": OLD}, ["-Ib", "-include", "v.h"], "v.h"),
    ],
)
def test_a_header_that_appears_is_seen(
    tmp_path, monkeypatch, compiler, text, files, flags, appears
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CPATH", "from_cpath")
    for written, expected in (({**files, "src/main.c": text}, OLD), ({appears: NEW}, NEW)):
        for name, contents in written.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(contents)
        entry = compile_cached([*compiler, *flags, "-E", "-x", "c++"], Source.read("src/main.c"))
        assert expected.encode() in entry.data


@pytest.mark.parametrize("text", ['asm(".incbin \\"data\\"");', 'char d[] = {\n#embed "data"\n};'])
def test_embedded_files_are_seen(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    for data in (b"the first data", b"the later data"):
        Path("data").write_bytes(data)
        command = [*clang_command(), "-c", "-x", "c++"]
        assert data in compile_cached(command, Source.from_text(text)).data


@pytest.mark.parametrize("compiler", [["g++"], clang_command()], ids=["gcc", "clang"])
@pytest.mark.parametrize("folder", ["back\\slash", "a\\ b", "t\tab", "new\nline", "c:$#%", "é"])
def test_a_header_is_seen_whatever_its_folder_is_called(tmp_path, monkeypatch, compiler, folder):
    monkeypatch.chdir(tmp_path)
    Path(folder).mkdir()
    for text in (OLD, NEW):
        Path(folder, "v.h").write_text(text)
        command = [*compiler, f"-I{folder}", "-E", "-x", "c++"]
        assert text.encode() in compile_cached(command, Source.from_text("#include <v.h>")).data


def test_run_sees_another_compiler(tmp_path, coclpy_command):
    (tmp_path / "main.cpp").write_text("int main() { return VALUE; }")
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    for value in (3, 4):
        (tmp_path / "g++").write_text(f'#!/bin/sh\nexec {shutil.which("g++")} -DVALUE={value} "$@"')
        (tmp_path / "g++").chmod(0o755)
        coclpy_command("run", "main.cpp", "-cudart", "none", cwd=tmp_path, env=path, status=value)


def test_an_unchanged_source_is_not_compiled_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command, source = ["g++", "-E", "-x", "c++"], Source.from_text("#include <vector>")
    first = compile_cached(command, source)
    Path("a.out").touch()
    assert compile_cached(command, source, pytest.fail) == first


def test_run_sees_a_changed_linker_input(tmp_path, coclpy_command):
    (tmp_path / "main.cpp").write_text(
        'extern "C" char value[];\nint main() { return (long)value; }'
    )
    for value in (3, 4):
        (tmp_path / "value.ld").write_text(f"value = {value};")
        flags = ["-cudart", "none", "-Xcompiler", "-no-pie,-fno-pie", "-Xlinker", "value.ld"]
        coclpy_command("run", "main.cpp", *flags, cwd=tmp_path, status=value)
