"""Projects that were written for nvcc build unchanged."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from coclpy.compiler.frontend.options import TOOLKIT_VERSION

HERE = Path(__file__).parent
SAMPLES = HERE.parent.parent / "samples"
EXPECTED = "120 130 140 150 after 4 calls\n"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.fixture
def project(tmp_path):
    return Path(shutil.copytree(HERE / "project", tmp_path / "project"))


@pytest.fixture(scope="module")
def toolkit(coclpy_command):
    return Path(coclpy_command("build", "--toolkit-dir").stdout.strip())


def test_version_files(toolkit):
    version = "{}.{}.{}".format(*TOOLKIT_VERSION)
    assert (toolkit / "version.txt").read_text() == f"CUDA Version {version}\n"
    assert json.loads((toolkit / "version.json").read_text())["cuda"]["version"] == version


def test_the_toolkit_has_our_headers_beside_cccls(toolkit):
    names = ("cuda_runtime.h", "thrust/sort.h", "nv/target", "cuda/std/tuple")
    assert all((toolkit / "include" / name).is_file() for name in names)


def test_a_damaged_library_is_restored(toolkit, coclpy_command):
    archive = toolkit / "libcoclpy-toolkit-curand.a"
    assert str(archive) in (toolkit / "lib64" / "libcurand.so").read_text()
    whole = archive.read_bytes()
    # Only a date, which a link ignores, since other tests may be using this toolkit.
    with archive.open("r+b") as file:
        file.seek(len("!<arch>\n") + 16)
        file.write(b"7")
    coclpy_command("build", "--toolkit-dir")
    assert archive.read_bytes() == whole


@needs("make")
def test_makefile_links_device_code_in_every_way(project, toolkit, run_command):
    make = ["make", f"NVCC={toolkit}/bin/nvcc", f"CUDA_HOME={toolkit}"]
    run_command(make, cwd=project)
    for program in ("app", "app_from_archive", "app_from_shared", "app_by_gcc"):
        assert run_command([project / program]).stdout == EXPECTED, program
    assert "kernels.cu" in run_command([*make, "-n", "-W", "project.h"], cwd=project).stdout


@needs("cmake")
def test_cmake_project(project, toolkit, run_command):
    compiler = shutil.which("coclpy-nvcc") or toolkit / "bin" / "nvcc"
    build = project / "build"
    run_command(["cmake", "-S", project, "-B", build, f"-DCMAKE_CUDA_COMPILER={compiler}"])
    run_command(["cmake", "--build", build])
    assert run_command([build / "app"]).stdout == EXPECTED


def test_device_code_in_another_file_needs_rdc(project, coclpy_command):
    built = coclpy_command("build", "-c", "kernels.cu", "-DOFFSET=0", cwd=project)
    assert "kernels.cu:5" in built.stderr
    assert "scaled" in built.stderr


@needs("mpicxx")
def test_two_mpi_ranks_exchange_halos(build_cuda, run_command):
    program = build_cuda(SAMPLES / "halo_exchange.cu", "-ccbin", "mpicxx")
    open_mpi = {
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
    }
    finished = run_command(["mpiexec", "-n", "2", program], env=open_mpi)
    assert finished.stdout == "2 ranks, 0 wrong cells: PASSED\n"


def test_a_c_program_loads_the_runtime_by_name(toolkit, run_command, tmp_path):
    run_command(["gcc", HERE / "programs" / "load_runtime.c", "-ldl", "-o", tmp_path / "load"])
    names = f"libcudart.so.{TOOLKIT_VERSION[0]}", "libcuda.so.1"
    finished = run_command([tmp_path / "load", *names], env={"LD_LIBRARY_PATH": f"{toolkit}/lib64"})
    assert finished.stdout == "hello hello 1\n"


def test_the_shared_runtime(run_cuda, build_cuda, run_command):
    flags = SAMPLES / "vector_add.cu", "-cudart", "shared"
    assert "PASSED" in run_cuda(*flags).stdout
    assert "libcudart.so" in run_command(["ldd", build_cuda(*flags)]).stdout


NEWEST_NVRTC = """
import ctypes
for name in ("libnvrtc.so.13", "libnvrtc.so.12"):
    try:
        library = ctypes.CDLL(name)
        break
    except OSError:
        pass
major, minor = ctypes.c_int(), ctypes.c_int()
library.nvrtcVersion(ctypes.byref(major), ctypes.byref(minor))
print(major.value)
"""


def test_exec_hides_the_libraries_of_a_later_cuda(coclpy_command, run_command, tmp_path):
    (tmp_path / "later.c").write_text("int nvrtcVersion(int* major) { *major = 13; return 0; }")
    run_command(["gcc", "-shared", "-fPIC", "later.c", "-o", "libnvrtc.so.13"], cwd=tmp_path)
    script, installed = [sys.executable, "-c", NEWEST_NVRTC], {"LD_LIBRARY_PATH": str(tmp_path)}
    assert run_command(script, env=installed).stdout == "13\n"
    assert coclpy_command("exec", *script, env=installed).stdout == "12\n"
