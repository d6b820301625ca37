"""Which kernels may run in warps whose lanes are in lockstep."""

import pytest

from coclpy.bundle.format import load_bundle
from coclpy.bundle.manifest import Independence

SPIN = "while (__any_sync(~0u, *flag == 0)) {}"
KERNELS = {
    "whole_warp": (f"{SPIN} out[t] = 1;", Independence.WARPS),
    "one_warp_of_the_block": (
        f"if (t < 32) {{ {SPIN} out[t] = 1; }} __syncthreads(); out[t + 1] = 2;",
        Independence.WARPS,
    ),
    "one_thread_before_a_barrier": (
        "if (t == 0) while (*flag == 0) {} __syncthreads(); out[t] = 1;",
        Independence.WARPS,
    ),
    "after_a_loop_of_each_lane": (
        f"for (int i = t; i < n; i += 32) out[i] = i; {SPIN} out[t] = 1;",
        Independence.WARPS,
    ),
    "lanes_leave_one_by_one": ("while (*flag != t) {} *flag = t + 1;", Independence.THREADS),
    "lock": (
        "while (atomicCAS(out, 0, 1)) {} ++*flag; atomicExch(out, 0);",
        Independence.THREADS,
    ),
    "other_arm_writes": (f"if (t < 16) {{ {SPIN} }} else *flag = 1;", Independence.THREADS),
    "write_after_the_branch": (f"if (t < 16) {{ {SPIN} }} flag[t % 2] = 1;", Independence.THREADS),
    "other_arm_writes_in_a_loop": (
        f"for (int i = 0; i < n; ++i) if ((t + i) % 3) {{ {SPIN} }} else *flag = i;",
        Independence.THREADS,
    ),
    "write_after_an_outer_loop": (
        f"int i = 0; do {{ {SPIN} }} while (++i < t); *flag = 1;",
        Independence.THREADS,
    ),
    "vote_of_half_a_warp": (
        "while (__any_sync(0xffffu << (t & 16), flag[t / 16] == 0)) {} flag[1] = 1;",
        Independence.THREADS,
    ),
    "arms_that_part_a_warp": (
        "if (t % 2) out[t] = __shfl_sync(~0u, t, 0); else *flag = __shfl_sync(~0u, n, t + 1);",
        Independence.THREADS,
    ),
    "arms_that_a_warp_takes_whole": (
        "if (t < 32) { if (__any_sync(~0u, out[t])) out[t] = __shfl_sync(~0u, t, 0);"
        " else *flag = __shfl_sync(~0u, n, t + 1); }",
        Independence.NONE,
    ),
}


@pytest.fixture(scope="module")
def needs(coclpy_command, tmp_path_factory):
    source = tmp_path_factory.mktemp("independence") / "kernels.cu"
    source.write_text(
        "".join(
            f"__global__ void {name}(volatile int* flag, int* out, int n)"
            f" {{ int t = threadIdx.x; {body} }}\n"
            for name, (body, _) in KERNELS.items()
        )
    )
    module = source.with_suffix(".fatbin")
    coclpy_command("build", "-fatbin", source, "-o", module)
    return {it.name: it.forms[0].independence for it in load_bundle(module.read_bytes()).kernels}


@pytest.mark.parametrize("name", KERNELS)
def test_a_kernel_asks_for_the_independence_that_it_needs(needs, name):
    assert needs[name] is KERNELS[name][1]
