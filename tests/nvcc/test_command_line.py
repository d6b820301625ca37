"""nvcc's spellings, and a fuzz of the flag parser."""

import random
import shlex

import pytest

from coclpy.nvcc.command_line import parse_command_line
from coclpy.nvcc.flags import FLAGS
from coclpy.nvcc.request import Goal, Language
from coclpy.support.errors import CoclpyError


def parse(text):
    return parse_command_line(shlex.split(text))


@pytest.mark.parametrize(
    "spellings",
    [
        ["-Ia -Ib", "-I a -I b", "-I=a,b", "--include-path a,b", "-Xcompiler -Ia,-Ib"],
        ["-o out", "-oout", "-o=out", "--output-file out", "--output-file=out"],
        ["-O3", "-O 3", "--optimize=3", "-O0 -O3"],
        ["-std=c++14", "--std c++14", "-std c++14", "-Xcompiler=-std=c++14"],
        ["-dc", "--device-c", "-c -rdc=true", "--compile --relocatable-device-code true"],
        ["-lcudart_static -lcublas", "lib64/libcudart_static.a lib64/libcublas.so.12"],
        ["-use_fast_math", "--use_fast_math"],
        [
            "-Xcompiler -Wall -Xcompiler -fPIC",
            "-Xcompiler=-Wall,-fPIC",
            "--compiler-options '-Wall -fPIC'",
            '-Xcompiler \'"-Wall","-fPIC"\'',
        ],
        [
            "-arch=sm_86",
            "-gencode=arch=compute_86,code=[sm_86,compute_86]",
            "--generate-code arch=compute_61,code=sm_61 -arch sm_13 -arch=compute_86",
        ],
        [
            "",
            "-t=0 -t0 -m64 -lineinfo -G --threads 4",
            "-Xptxas -v -Xptxas=-O3,-dlcm=cg -maxrregcount 32 -Wno-deprecated-gpu-targets",
            "--extended-lambda --expt-relaxed-constexpr -cudart static -Werror all-warnings",
        ],
    ],
)
def test_spellings_agree(spellings):
    first, *others = map(parse, spellings)
    assert all(other == first for other in others)


def test_inputs_and_libraries():
    request = parse("a.cu b.cpp c.c d.o e.so.1 -lineinfo -lm -l cublas,dl -Llib")
    assert request.goal is Goal.PROGRAM
    assert [file.language.value for file in request.inputs] == ["cu", "c++", "c", *["linker"] * 2]
    assert request.libraries == ["m", "cublas", "dl"]
    assert [file.language for file in parse("a.cpp -x cu b.o").inputs] == [
        Language.CUDA,
        Language.LINKER,
    ]


def test_commas_that_belong_to_a_value_stay():
    request = parse(r"""-DA=1,B '-DC=f(1,2)' '-DD="x,y"' '-DE=1\,2' -UB""")
    assert request.options.macros == ("-DA=1", "-DB", "-DC=f(1,2)", '-DD="x,y"', "-DE=1,2", "-UB")
    request = parse("-Xcompiler -g,-fsanitize=address,undefined,-Wl,-rpath,lib")
    assert request.host_flags == ["-g", "-fsanitize=address,undefined", "-Wl,-rpath,lib"]


def test_unknown_flags_go_to_the_host_compiler_on_request():
    request = parse("-forward-unknown-to-host-compiler -fPIC -march=native -fopenmp")
    assert request.host_flags == ["-fPIC", "-march=native", "-fopenmp"]
    assert request.options.openmp


def test_options_files(tmp_path):
    (tmp_path / "inner").write_text('-I"a b"\r\n-DX')
    (tmp_path / "outer").write_text(f"\ufeff-optf {tmp_path}/inner -DY")
    options = parse(f"--options-file {tmp_path}/outer -DZ").options
    assert (options.include_dirs, options.macros) == (("a b",), ("-DX", "-DY", "-DZ"))
    (tmp_path / "loop").write_text(f"-optf {tmp_path}/loop")
    with pytest.raises(CoclpyError, match="more than 100 options files"):
        parse(f"-optf {tmp_path}/loop")


def test_nvidias_include_folder_is_left_out(tmp_path):
    (tmp_path / "crt").mkdir()
    (tmp_path / "crt" / "host_config.h").touch()
    assert parse(f"-I{tmp_path} -Iown") == parse("-Iown")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("--use-fast-math", "did you mean --use_fast_math"),
        ("-fPIC", "-Xcompiler"),
        ("-o", "-o needs a value"),
        ("-arch=volta", "'volta'"),
        ("-m32", "'32'"),
        ("-std=c99", "'c99'"),
        ("-rdc=maybe", "'maybe'"),
        ("-optf missing", "missing: No such file"),
        ("-Xcompiler '\"-g'", "no closing quotation"),
        ("-ccbin no-such-compiler", "not a compiler"),
        ("--optix-ir", "not supported"),
    ],
)
def test_errors(text, message):
    with pytest.raises(CoclpyError, match=message):
        parse(text)


def test_fuzzed_flags_give_a_request_or_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))  # So that -ccbin can find nothing to run.
    (tmp_path / "bytes").write_bytes(bytes(range(1, 256)))
    pieces = [*"=,\"'\\ [(@-\0\né\udcff", "a.cu", "bytes", "true", "9" * 5000, "-Wl", "-I", "."]
    spellings = [*FLAGS, *["-Xcompiler", "-Xlinker", "-optf", "-D", "-I"] * 20]
    generator = random.Random(0)

    def word():
        tail = generator.choices(pieces, k=generator.choice([0, 0, 1, 4]))
        return generator.choice([generator.choice(spellings), ""]) + "".join(tail)

    refused = 0
    for _ in range(3000):
        try:
            parse_command_line([word() for _ in range(generator.randint(1, 4))])
        except CoclpyError as error:
            refused += bool(str(error))
    assert 300 < refused < 2700
