"""The runtime, seen from CUDA programs. The scenarios in scenarios/ check their own results."""

import os
import random
import re
import zlib
from pathlib import Path

import pytest
from bundle_samples import SAMPLE, damaged_copies, sealed, section, worn_copies

from coclpy.bundle.format import dump_bundle, load_bundle
from coclpy.bundle.manifest import Bundle, Form, FormKind, Kernel
from coclpy.native.archive import embedded_driver

SCENARIOS = Path(__file__).parent / "scenarios"
MAIN, *OTHERS = (SCENARIOS / f"{name}.cu" for name in ("main", "memory", "streams", "kernels"))

MEMORY = [
    "allocations_never_overlap",
    "bad_pointers_harm_nothing",
    "tall_rectangles",
    "async_uploads_take_their_bytes_at_once",
    "pointers_reach_every_kind_of_memory",
    "host_writes_between_launches_survive",
    "host_threads_write_beside_kernels",
    "registered_memory_keeps_its_address",
    "fills_and_copies_of_host_memory_wait_their_turn",
    "host_functions_use_managed_variables",
    "stream_ordered_memory_is_reused",
    "reset_starts_afresh",
]
STREAMS = [
    "work_is_asynchronous",
    "stale_handles_are_errors",
    "threads_share_the_runtime",
    "graphs_built_by_hand",
    "graphs_update_nest_and_allocate",
    "capture_refuses_what_it_cannot_record",
    "graph_memory_outlives_its_graph",
]
LAUNCHES = [
    "null_and_stray_pointers_that_are_not_followed",
    "older_and_newer_launch_calls",
    "large_blocks_with_large_shared_memory",
]
ANNOUNCEMENT = "{}|ab  |+1.50|ff00000000|  7|z%"

needs_embedded = pytest.mark.skipif(not embedded_driver(), reason="needs PoCL's wheel")


@pytest.fixture
def play(run_cuda):
    def play(*names, flags=(), **env):
        finished = run_cuda(MAIN, *OTHERS, *flags, args=names, env=env)
        assert re.findall(r"^passed (\w+)$", finished.stdout, re.MULTILINE) == list(names)
        finished.lines = [line for line in finished.stdout.splitlines() if "passed" not in line]
        return finished

    return play


@pytest.fixture(scope="module")
def image(build_cuda):
    return str(build_cuda(SCENARIOS / "kernels.cu", "-fatbin"))


@pytest.mark.parametrize("model", ["", "coarse", "buffers", "copies"])
def test_memory(play, model):
    play(*MEMORY, COCLPY_MEMORY=model)


@pytest.mark.parametrize("limits", ["", "minimal"])
def test_streams_graphs_and_launches(play, limits):
    play(*STREAMS, *LAUNCHES, COCLPY_LIMITS=limits)


def test_driver_api(play, image):
    assert "not built by coclpy" in play("driver_api", IMAGE=image).stderr


@needs_embedded
def test_more_memory_than_one_buffer_without_svm(play):
    limits = {"COCLPY_DEVICE": "embedded", "POCL_MEMORY_LIMIT": "1", "COCLPY_LIMITS": "minimal"}
    play("more_memory_than_one_buffer", **limits)


@needs_embedded
@pytest.mark.parametrize("limits", ["", "minimal"])
def test_one_allocation_beyond_the_drivers_largest(play, limits):
    play("one_allocation_takes_most_of_the_memory", COCLPY_DEVICE="embedded", COCLPY_LIMITS=limits)


@needs_embedded
def test_two_devices(play):
    play("two_devices", COCLPY_DEVICE="embedded", POCL_DEVICES="pthread pthread")


def test_printing_keeps_launch_order_and_is_flushed_at_exit(play):
    assert play("printing_follows_launch_order").lines == [ANNOUNCEMENT.format(n) for n in range(4)]


def test_a_full_printf_buffer_is_reported_and_recovers(play):
    finished = play("printing_overflows_aloud")
    assert "cudaLimitPrintfFifoSize" in finished.stderr
    *early, last = finished.lines
    assert 0 < len(early) < 100 and set(early) == {ANNOUNCEMENT.format(0)}
    assert last == ANNOUNCEMENT.format(1)


def test_a_failed_assert_sticks_until_a_reset(play):
    assert "Assertion `number < limit` failed" in play("reset_clears_a_failed_assert").stderr


def test_soft_doubles_are_announced_once(play):
    exact = play("divides_a_double", COCLPY_LIMITS="minimal")
    assert exact.lines == ["exact"] and exact.stderr.count("in software") == 1
    traded = play("divides_a_double", COCLPY_LIMITS="minimal", COCLPY_FP64="float")
    assert traded.lines == ["rounded"] and "precision of floats" in traded.stderr
    assert play("one_launch", COCLPY_LIMITS="minimal").stderr == ""


def dumped_options(folder):
    return [path.read_text().partition("\n")[0] for path in folder.glob("*.cl")]


def test_specialisation_is_bounded_and_keeps_results(play, tmp_path):
    name = "arguments_that_stop_being_constant"
    play(name, COCLPY_SPECIALISE="always", COCLPY_DUMP_CL=str(tmp_path / "on"))
    builds = dumped_options(tmp_path / "on")
    assert len(builds) <= 4 and any("COCLPY_ARGUMENT_" in options for options in builds)
    play(name, COCLPY_SPECIALISE="0", COCLPY_DUMP_CL=str(tmp_path / "off"))
    (only,) = dumped_options(tmp_path / "off")
    assert "COCLPY_BLOCK_X=32" in only and "COCLPY_ARGUMENT_" not in only


@pytest.mark.slow
def test_builds_for_block_shapes_are_bounded(play, tmp_path):
    play("many_block_shapes", COCLPY_DUMP_CL=str(tmp_path))
    assert len(dumped_options(tmp_path)) == 9


@pytest.mark.parametrize(
    ("settings", "result", "message"),
    [
        ({"COCLPY_DEVICE": "no such thing"}, "cudaErrorNoDevice 0", "matches none of these"),
        ({"COCLPY_DEVICE": "99"}, "cudaErrorNoDevice 0", "matches none of these"),
        ({"CUDA_VISIBLE_DEVICES": ""}, "cudaErrorNoDevice 0", "hides every device"),
        ({"COCLPY_WARPS": "fast"}, "cudaErrorInitializationError 0", "wide, local, loops"),
        (
            {"OCL_ICD_VENDORS": "/no/such", "OCL_ICD_FILENAMES": "", "COCLPY_EMBEDDED_DRIVER": ""},
            "cudaErrorNoDevice 0",
            "no OpenCL device was found. Install",
        ),
    ],
)
def test_bad_settings_are_explained(play, settings, result, message):
    finished = play("counts_devices", **settings)
    assert finished.lines == [result] and message in finished.stderr


def test_runs_with_nowhere_to_cache(play, tmp_path):
    (tmp_path / "file").touch()
    nowhere = str(tmp_path / "file" / "cache")
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "COCLPY_CACHE_DIR"], nowhere)
    play("one_launch", COCLPY_CACHE="always", POCL_CACHE_DIR="", TMPDIR=str(tmp_path), **folders)


def test_the_binary_cache_is_reused_repaired_and_bounded(play, tmp_path):
    settings = {"COCLPY_CACHE": "always", "COCLPY_CACHE_DIR": str(tmp_path)}
    play("one_launch", **settings)
    (entry,) = (tmp_path / "binaries").iterdir()
    whole, inode = entry.read_bytes(), entry.stat().st_ino
    play("one_launch", **settings)
    assert entry.stat().st_ino == inode

    abandoned = entry.with_suffix(".draft")
    abandoned.write_bytes(bytes(3 << 20))
    os.utime(abandoned, (0, 0))
    for damaged in (whole[: len(whole) // 2], whole[:-200] + b"?" * 200):
        entry.write_bytes(damaged)
        play("one_launch", COCLPY_CACHE_SIZE="2", **settings)
        assert entry.read_bytes() != damaged
    assert not abandoned.exists()


def test_a_build_failure_names_the_kernel_and_keeps_its_source(play, tmp_path):
    text = "__kernel void broken() { not_declared_anywhere = 1; }\n"
    kernel = Kernel("broken", "broken<int>", (), (Form(FormKind.DIRECT, "broken", (0,), ()),))
    (tmp_path / "image").write_bytes(dump_bundle(Bundle((kernel,), (), (text,))))
    finished = play("launches_a_broken_kernel", IMAGE=str(tmp_path / "image"), TMPDIR=str(tmp_path))
    assert finished.lines == ["CUDA_ERROR_NO_BINARY_FOR_GPU"] * 2
    assert "broken<int>" in finished.stderr and "not_declared_anywhere" in finished.stderr
    (kept,) = re.findall(r"is kept in (.*\.cl)", finished.stderr)
    assert Path(kept).read_text().endswith(text)


def check_damaged_bundles(play, folder, count, **settings):
    whole = dump_bundle(SAMPLE)
    images = [whole, whole.replace(b"bundle 2", b"bundle 3", 1), *damaged_copies(whole, count)]
    (folder / "images").write_bytes(b"\0".join(images))
    finished = play("loads_images", IMAGE=str(folder / "images"), **settings)
    assert finished.lines[:2] == ["0", "200"] and "format version 3" in finished.stderr
    for data, result in zip(images, finished.lines, strict=True):
        assert result in ("0", "200")
        if result == "0":
            load_bundle(data)


def test_worn_bundles_and_required_sections_are_refused(play, tmp_path):
    images = [sealed(section(tag, b"1 ?")) for tag in (b"notes", b"Notes")]
    images += worn_copies(dump_bundle(SAMPLE))
    (tmp_path / "images").write_bytes(b"\0".join(images))
    finished = play("loads_images", IMAGE=str(tmp_path / "images"))
    assert finished.lines == ["0"] + ["200"] * (len(images) - 1)
    for cause in ("'Notes', which needs a later release", "is cut short", "is damaged"):
        assert cause in finished.stderr


def test_the_shim_unpacks_whatever_zlib_packs(play, tmp_path):
    generator = random.Random(2)
    text = b"not OpenCL\n"
    for size in range(1, 400):
        start = generator.randrange(len(text))
        fresh = bytes(generator.choices(range(14, 256), range(242), k=size % 90))
        text += fresh + text[start : start + size] + fresh[:1] * (size % 300)
    ways = [(0, 0), (1, 0), (9, 0), (6, zlib.Z_FIXED), (6, zlib.Z_HUFFMAN_ONLY), (6, zlib.Z_RLE)]
    sources = [section(b"Source", b"2 0 %d %b" % (len(text), text), *way) for way in ways]
    # The driver refuses the text at once, and the runtime then keeps it in a file.
    start = b"#include <absent>\n"
    form = b"1 0 6 broken0 0 0 0 0 7 12 11 1 3 5 7 9 0 "
    kernel = section(b"Kernels", b"1 6 broken1 K0 0 32 0 0 0 0 " + form)
    last = section(b"Source", b"1 %d %b" % (len(start), start))
    (tmp_path / "image").write_bytes(sealed(*sources, last, kernel))
    finished = play("launches_a_broken_kernel", IMAGE=str(tmp_path / "image"), TMPDIR=str(tmp_path))
    (kept,) = re.findall(r"is kept in (.*\.cl)", finished.stderr)
    assert Path(kept).read_bytes().endswith(start + text * len(ways))


def test_the_shim_accepts_no_bundle_that_python_refuses(play, tmp_path):
    check_damaged_bundles(play, tmp_path, 3000)


@pytest.mark.slow
def test_under_address_sanitizer(play, image, tmp_path):
    # Drivers keep their own allocations to the end, and so does the runtime.
    settings = {"flags": ("-Xcompiler", "-fsanitize=address"), "ASAN_OPTIONS": "detect_leaks=0"}
    others = ["reset_clears_a_failed_assert", "printing_follows_launch_order"]
    for model in ("", "coarse", "copies"):
        play(*MEMORY, *STREAMS, *LAUNCHES, *others, COCLPY_MEMORY=model, **settings)
        # It needs a process of its own, in which no runtime call has made a context current.
        play("driver_api", COCLPY_MEMORY=model, IMAGE=image, **settings)
    check_damaged_bundles(play, tmp_path, 50000, **settings)


@pytest.mark.slow
def test_under_thread_sanitizer(play):
    # The driver is not instrumented, so the sanitizer cannot see its synchronisation.
    options = "ignore_noninstrumented_modules=1 detect_deadlocks=0"
    play(*STREAMS, *MEMORY, flags=("-Xcompiler", "-fsanitize=thread"), TSAN_OPTIONS=options)
