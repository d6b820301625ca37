"""cuBLAS and cuDNN against NumPy, cuRAND against NVIDIA's output, and the training samples."""

import ctypes.util
import sys
from pathlib import Path

import numpy as np
import pytest
import xorwow_jumps

from coclpy.native.archive import embedded_driver
from coclpy.nvcc import libraries
from coclpy.support.resources import INCLUDE_DIR

HERE = Path(__file__).parent
PROGRAMS = HERE / "programs"
SAMPLES = HERE.parents[2] / "samples"

slow = pytest.mark.slow
needs_cccl = pytest.mark.skipif(
    not any((folder / "cub").is_dir() for folder in libraries.include_dirs()),
    reason="CCCL is not installed",
)


@pytest.fixture
def compare_with_numpy(build_cuda, run_command, selected_device):
    def compare(name, *arguments, env=None):
        library = build_cuda(
            "",
            "-shared",
            "-Xcompiler",
            "-fPIC",
            "-Xlinker",
            "-ucudaMalloc,-ucublasCreate_v2,-ucudnnCreate",
            "-lcudnn",
        )
        finished = run_command(
            [sys.executable, HERE / f"{name}_checks.py", *arguments, library], env=env, timeout=900
        )
        assert int(finished.stdout.split()[0]) > 0

    return compare


@pytest.mark.parametrize(("letters", "rounds"), [("S", 6), pytest.param("SDCZ", 60, marks=slow)])
def test_fft_sparse_and_solvers(build_cuda, run_command, selected_device, letters, rounds):
    kept = "-ucudaMalloc,-ucufftDestroy,-ucusparseCreate,-ucusolverDnCreate"
    flags = ["-shared", "-Xcompiler", "-fPIC", "-Xlinker", kept]
    library = build_cuda("", *flags, "-lcufft", "-lcusparse", "-lcusolver")
    command = [sys.executable, HERE / "science_checks.py", library, letters, rounds]
    assert run_command(command, timeout=900).stdout == f"{6 * len(letters) * rounds} checks\n"


@pytest.mark.skipif(not embedded_driver(), reason="needs the embedded device")
def test_nccl_between_two_devices(run_cuda):
    two = {"COCLPY_DEVICE": "embedded", "POCL_DEVICES": "pthread pthread"}
    assert run_cuda(PROGRAMS / "collectives.cu", "-lnccl", env=two).stdout.splitlines() == [
        "sum 0: 3 15 3 15",
        "gather 0: 1 10 2 5 1 10 2 5",
        "max 0: 2 10",
        "broadcast 0: 2 5 2 5",
        "split 0:",
        "reversed 0: 2 5 1 10 2 5 1 10",
        "swap 0: 2 5 1 10",
    ]


def test_common_cublas(compare_with_numpy):
    compare_with_numpy("cublas", "S", "vectors,matrix_vector,gemm,triangular_products,copies")


@slow
@pytest.mark.parametrize("letter", "SDCZ")
def test_all_cublas(compare_with_numpy, letter):
    compare_with_numpy("cublas", letter, "all")


@slow
@pytest.mark.skipif(not ctypes.util.find_library("clblast"), reason="CLBlast is not installed")
@pytest.mark.parametrize("letter", "SZ")
def test_cublas_on_clblast(compare_with_numpy, letter):
    groups = "gemm,matrix_vector,triangular_products"
    compare_with_numpy("cublas", letter, groups, env={"COCLPY_BLAS": "clblast"})


@slow
def test_double_cublas_without_svm_or_fp64(compare_with_numpy):
    limits = {"COCLPY_LIMITS": "minimal", "COCLPY_BLAS": "clblast"}
    compare_with_numpy("cublas", "D", "gemm,reductions", env=limits)


@pytest.mark.parametrize("dtype", ["float32", pytest.param("float64", marks=slow)])
def test_cudnn(compare_with_numpy, dtype):
    compare_with_numpy("cudnn", dtype)


@slow
def test_legacy_cublas_from_c(run_cuda):
    assert (
        run_cuda(PROGRAMS / "cublas_legacy.c", "-lcublas").stdout
        == "10 14 22 30\namax 4 dot 1680\nerrors 0 7 0\n"
    )


def assert_same_draws(printed, recorded):
    """NVIDIA's normal values come from its approximate sine, so they match to 5 digits."""
    for line, wanted in zip(printed.splitlines(), recorded.read_text().splitlines(), strict=True):
        if wanted.startswith("  rounded"):
            numbers = (np.array(text.split()[1:], float) for text in (line, wanted))
            np.testing.assert_allclose(*numbers, rtol=0, atol=2e-5)
        else:
            assert line == wanted


@slow
@pytest.mark.parametrize("api", ["device", "host"])
def test_curand(run_cuda, api):
    flags = ["-lcurand"] if api == "host" else []
    assert_same_draws(
        run_cuda(PROGRAMS / f"curand_{api}.cu", *flags).stdout, PROGRAMS / f"curand_{api}.out"
    )


@slow
def test_large_poisson_means(run_cuda):
    source = """
    #include <cstdio>
    #include <curand.h>
    int main() {
      static unsigned draws[100000];
      curandGenerator_t generator;
      curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
      curandGeneratePoisson(generator, draws, 100000, 300);
      for (unsigned draw : draws) printf("%u ", draw);
    }"""
    draws = np.array(run_cuda(source, "-lcurand").stdout.split(), float)
    assert draws.mean() == pytest.approx(300, abs=0.25)
    assert draws.var() == pytest.approx(300, abs=6)


def test_jump_table_is_the_computed_one():
    assert (INCLUDE_DIR / "coclpy/curand/xorwow_jumps.h").read_text() == xorwow_jumps.header()


@pytest.mark.parametrize(
    ("name", "library"), [("convnet", "cudnn"), pytest.param("xor", "cublas", marks=slow)]
)
def test_sample_trains(run_cuda, name, library):
    assert run_cuda(SAMPLES / f"{name}.cu", f"-l{library}").stdout.endswith("\nok\n")


@slow
@needs_cccl
@pytest.mark.parametrize("name", ["cub_algorithms", "thrust_algorithms", "libcudacxx"])
def test_cccl(run_cuda, name):
    assert run_cuda(PROGRAMS / f"{name}.cu").stdout.endswith("all match\n")


@slow
@needs_cccl
@pytest.mark.parametrize("limits", ["", "minimal"])
def test_device_wide_scan_finishes(run_cuda, limits):
    assert run_cuda(PROGRAMS / "cub_scan.cu", env={"COCLPY_LIMITS": limits}).stdout == "0 wrong\n"


@pytest.mark.parametrize(
    ("text", "flags", "title"),
    [("#include <npp.h>\n", [], "NPP"), ("int main() {}\n", ["-lcutensor"], "cuTENSOR")],
)
def test_lacking_library_is_named(coclpy_command, tmp_path, text, flags, title):
    (tmp_path / "app.cu").write_text(text)
    finished = coclpy_command("build", "app.cu", *flags, cwd=tmp_path, status=1)
    assert f"coclpy does not provide {title}; docs/libraries.md" in finished.stderr.splitlines()[-1]
    assert not (tmp_path / "a.out").exists()


def test_missing_cccl_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(libraries, "_CCCL", "no/such/folder")
    gcc = "a.cpp:1:10: fatal error: thrust/sort.h: No such file or directory"
    assert "pip install 'coclpy[cccl]'" in libraries.explain_missing_header(gcc)
    assert (
        libraries.explain_missing_header("a.cu:1:10: fatal error: 'mine.h' file not found") is None
    )


def test_the_tensor_cores_products_are_exact(run_cuda):
    source = PROGRAMS / "tensor_products.cu"
    assert run_cuda(source, "-lcublas", env={"COCLPY_BLAS": "tensor"}).stdout == "0 wrong\n"


def test_the_tiles_that_gpus_use_are_exact(run_cuda):
    source = PROGRAMS / "tiled_products.cu"
    settings = {"COCLPY_WARPS": "local", "COCLPY_BLAS": "builtin"}
    assert run_cuda(source, "-lcublas", env=settings).stdout == "0 wrong\n"


SOBOL_POISSON = """
#include <curand_kernel.h>
#include <cstdio>
__global__ void draw(double mean) {
  unsigned directions[32];
  for (int bit = 0; bit < 32; ++bit) directions[bit] = 0x80000000u >> bit;
  curandStateSobol32 state;
  curand_init(directions, 1, &state);
  for (int i = 0; i < 7; ++i) printf("%u ", curand_poisson(&state, mean));
}
int main() {
  for (double mean : {0.3, 13.0, 5000.0}) draw<<<1, 1>>>(mean);
  cudaDeviceSynchronize();
}
"""


def test_sobol_draws_the_quantiles_of_poissons_distribution(run_cuda):
    from scipy.stats import poisson

    eighths = [each / 8 for each in (4, 6, 2, 3, 7, 5, 1)]
    wanted = [int(k) for mean in (0.3, 13, 5000) for k in poisson.ppf(eighths, mean)]
    assert list(map(int, run_cuda(SOBOL_POISSON).stdout.split())) == wanted


def test_sparse_solvers(run_cuda):
    finished = run_cuda(PROGRAMS / "sparse_solvers.cu", "-std=c++17", "-lcusolver", "-lcusparse")
    assert finished.stdout == "right\n"


@pytest.mark.parametrize("flags", [["-lcufft"], ["-rdc=true", "-lcufft_static", "-lculibos"]])
def test_fft_callbacks(run_cuda, flags):
    assert run_cuda(PROGRAMS / "fft_callbacks.cu", *flags).stdout == "1 21\n"


def test_cublas_xt(run_cuda):
    assert run_cuda(PROGRAMS / "cublas_xt.c", "-lcublas").stdout.splitlines() == [
        "1",
        "14 32 7 32 77 7",
        "49 76 7 32 133 7",
        "2 9 6 19 10 29",
        "1 2 3 4 5 6",
        "6 9 12 17 22 27",
    ]
