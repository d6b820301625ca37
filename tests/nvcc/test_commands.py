"""`coclpy compile` and `coclpy run`, on good input and bad."""

import codecs
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from coclpy.bundle.format import load_bundle
from coclpy.cli.main import main
from coclpy.compiler.frontend.clang import device_ir
from coclpy.compiler.frontend.options import CompileOptions
from coclpy.compiler.frontend.sources import Source

SAMPLES = Path(__file__).parents[2] / "samples"
HEADER = "// größe\n#define FACTOR 3\n"
KERNEL = '#include "factor.h"\n// é\nextern "C" __global__ void scale(int *x) {\n*x *= FACTOR;\n}\n'


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs the command in this process, in a folder with a kernel. Gives what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.delenv("COCLPY_TRACEBACK", raising=False)
    Path("factor.h").write_text(HEADER)
    Path("kernel.cu").write_text(KERNEL)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["coclpy", *arguments])
        returned = main()
        printed = capfd.readouterr()
        assert returned == status, printed.err
        assert "internal error" not in printed.err
        return printed.err if status else printed.out

    return run


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.rstrip().encode("latin-1"),
    ],
    ids=["bom-crlf", "utf-16", "utf-16-be", "latin-1-unterminated"],
)
def test_sources_as_people_save_them(cli, save):
    clean = cli("compile", "kernel.cu")
    assert "kernel void scale(" in clean
    Path("factor.h").write_bytes(save(HEADER))
    Path("kernel.cu").write_bytes(save(KERNEL))
    assert cli("compile", "kernel.cu") == clean


@pytest.mark.parametrize("name", ["-dash.cu", "a b;$(x) 'é\" #*.cu"])
def test_awkward_paths(cli, name):
    os.rename("kernel.cu", name)
    assert "*x *= 3;" in cli("compile", name)
    Path("factor.h").write_text("#define FACTOR 5")
    assert "*x *= 5;" in cli("compile", name)


def test_kernel_instantiates_and_selects(cli):
    Path("many.cu").write_text(
        "template <class T> __global__ void fill(T *x) { *x = 1; }\n__global__ void other() {}\n"
    )
    text = cli("compile", "many.cu", "--kernel", "fill<short>", "--dump-ir", "dump")
    assert "short" in text
    assert "other" not in text
    assert len(os.listdir("dump")) > 1
    assert "'missing'" in cli("compile", "many.cu", "--kernel", "missing", status=1)
    assert "not the name" in cli("compile", "many.cu", "--kernel", "other; int x", status=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "bad.cu is empty"),
        (b"int main() {}", "bad.cu has no kernels"),
        (b"template <class T> __global__ void f(T) {}", "--kernel"),
        (b"\x7fELF\2\1\1\0\0\0\3", "bad.cu is a binary file"),
        (b"__global__ void f() {\nundeclared(); }", "bad.cu:2:1: error: use of undeclared"),
        (
            b'__global__ void f() {\nasm volatile("wgmma.fence.sync.aligned;"); }',
            "bad.cu:2: cannot",
        ),
    ],
)
def test_bad_source_leaves_the_output_alone(cli, text, message):
    Path("bad.cu").write_bytes(text)
    Path("out.cl").write_text("precious")
    before = sorted(os.listdir())
    assert message in cli("compile", "bad.cu", "-o", "out.cl", status=1)
    assert Path("out.cl").read_text() == "precious"
    assert sorted(os.listdir()) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("compile missing.cu", "cannot read missing.cu: No such file"),
        ("compile .", ". is a folder"),
        ("compile kernel.cu -o kernel.cu", "both an input and the output"),
        ("compile kernel.cu -o factor.h", "both an input and the output"),
        ("compile kernel.cu -o nowhere/out.cl", "there is no folder nowhere"),
        ("compile kernel.cu -o /dev/full", "No space left on device"),
        ("build", "no input files"),
        ("build kernel.cu -o factor.h", "would overwrite a source"),
        ("build factor.h", "factor.h is not an object or a library"),
        ("build -c kernel.cu kernel.cu -o both.o", "several sources"),
        ("build kernel.cu -lnppc", "does not provide NPP"),
        ("build kernel.cu", "main"),
    ],
)
def test_bad_commands(cli, arguments, message):
    assert message in cli(*arguments.split(), status=1)
    assert sorted(os.listdir()) == ["factor.h", "kernel.cu"]
    assert (Path("kernel.cu").read_text(), Path("factor.h").read_text()) == (KERNEL, HEADER)


def test_goals_short_of_a_program(cli):
    assert "*x *= 3;" in cli("build", "-E", "kernel.cu")
    assert cli("build", "-MM", "kernel.cu").split() == [
        *("kernel.o", ":", "kernel.cu", "\\", "factor.h")
    ]
    os.mkdir("out")
    cli("build", "-ptx", "-odir", "out", "kernel.cu", "-MD", "-MT", "module")
    assert "scale" in load_bundle(Path("out/kernel.ptx").read_bytes()).kernels[0].name
    assert "cuda_runtime.h" in Path("out/kernel.d").read_text().removeprefix("module :")


def test_flags_for_gcc_do_not_break_a_cuda_source(cli):
    os.rename("kernel.cu", "kernel.cpp")
    flags = "-Wall,-Werror,-Wlogical-op,-fno-tree-pre,-flto"
    cli("build", "-x", "cu", "-c", "kernel.cpp", "-Xcompiler", flags, "-Dvalue=1", "-Dx=y")
    assert Path("kernel.o").read_bytes().startswith(b"\x7fELF")


def test_device_code_needs_no_system_headers():
    source = Source.from_text("#include <array>\n__global__ void f(float *x) { *x = sinf(*x); }")
    assert "ptx_kernel" in device_ir(source, CompileOptions(bundled_headers=True))


def test_run_passes_arguments_and_status_and_sees_edits(coclpy_command, tmp_path):
    (tmp_path / "status.h").write_text("#define STATUS 3")
    (tmp_path / "app.cu").write_text(
        '#include "status.h"\nint main(int, char **v) { puts(v[1]); return STATUS; }'
    )
    for status in (3, 3, 4):
        (tmp_path / "status.h").write_text(f"#define STATUS {status}")
        finished = coclpy_command(
            "run", "app.cu", "-O1", "--", "--help", cwd=tmp_path, status=status
        )
        assert finished.stdout == "--help\n"
    assert sorted(os.listdir(tmp_path)) == ["app.cu", "status.h"]


@pytest.mark.parametrize("name", ["vector_add", "reduce"])
def test_samples(coclpy_command, selected_device, name):
    assert coclpy_command("run", SAMPLES / f"{name}.cu").stdout.endswith("PASSED\n")


@pytest.mark.skipif(not shutil.which("oclgrind"), reason="oclgrind is not installed")
def test_check_names_the_cuda_lines(coclpy_command, tmp_path):
    (tmp_path / "faulty.cu").write_text(
        "__global__ void overrun(int *x) {\n"
        "  x[threadIdx.x] = 1; }\n"
        "__global__ void race(int *x) {\n"
        "  x[0] = threadIdx.x; }\n"
        "int main(int count, char **) {\n"
        "  int *x; cudaMalloc(&x, 4 * sizeof(int));\n"
        "  overrun<<<1, 3 + count>>>(x); race<<<1, count>>>(x); cudaDeviceSynchronize(); }\n"
    )
    command = ["run", "--check", "faulty.cu", "--"]
    assert "no errors" in coclpy_command(*command, cwd=tmp_path).stderr
    report = coclpy_command(*command, "one more thread", cwd=tmp_path, status=1).stderr
    assert "faulty.cu:2: invalid write" in report
    assert "faulty.cu:4: write-write data race" in report


def test_interrupt_leaves_nothing_behind(tmp_path):
    # Clang waits for ever on this header, so the interrupt finds it running.
    os.mkfifo(tmp_path / "endless.h")
    (tmp_path / "app.cu").write_text('#include "endless.h"')
    (tmp_path / "tmp").mkdir()
    command = [sys.executable, "-m", "coclpy", "build", "app.cu"]
    environment = {**os.environ, "TMPDIR": str(tmp_path / "tmp")}
    with (
        subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE) as build,
        open(tmp_path / "endless.h", "wb", buffering=0) as header,
    ):
        time.sleep(0.1)
        build.terminate()
        assert build.communicate(timeout=60)[1] == b"coclpy: interrupted\n"
        with pytest.raises(BrokenPipeError):
            header.write(b"no compiler is reading")
    assert build.returncode == 128 + signal.SIGTERM
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["app.cu", "endless.h", "tmp"]
