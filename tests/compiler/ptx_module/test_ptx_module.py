"""Whole PTX modules: any text is translated, or refused with its line."""

import random
import re

import pytest

from coclpy.bundle.format import load_bundle
from coclpy.rtc.linking import link_inputs
from coclpy.support.errors import CoclpyError, CompileError, InternalError

MODULE = """.version 8.0
.target sm_80
.address_size 64
.global .align 4 .u32 table[3] = {1, 2, 3};
.func (.param .b32 result) twice(.param .b32 value)
{
  .reg .b32 %r<2>;
  ld.param.b32 %r0, [value];
  add.s32 %r1, %r0, %r0;
  st.param.b32 [result], %r1;
  ret;
}
.visible .entry fill(.param .u64 out)
{
  .reg .pred %p;
  .reg .b32 %r<3>;
  .reg .b64 %rd<2>;
  .shared .align 4 .b8 cells[16];
  ld.param.u64 %rd0, [out];
  mov.u32 %r0, %tid.x;
again:
  {
    .param .b32 given;
    .param .b32 got;
    st.param.b32 [given], %r0;
    call (got), twice, (given);
    ld.param.b32 %r1, [got];
  }
  ld.global.u32 %r2, [table+4];
  add.s32 %r0, %r1, %r2;
  st.shared.u32 [cells], %r0;
  setp.lt.u32 %p, %r0, 100;
  @%p bra again;
  st.global.u32 [%rd0], %r0;
  ret;
}
"""
TOKENS = re.findall(r"\s+|[%.\w]+|.", MODULE)


def kernels_of(text):
    bundle = load_bundle(link_inputs([b"module.ptx", text.encode()]).results[0])
    return [kernel.name for kernel in bundle.kernels]


@pytest.mark.parametrize("saved", [MODULE, "\ufeff" + MODULE.replace("\n", "\r\n")])
def test_a_module_is_translated(saved):
    assert kernels_of(saved) == ["fill"]


def test_a_module_older_than_address_sizes_takes_the_hosts():
    old = MODULE.replace(".version 8.0", ".version 1.4").replace(".address_size 64", "")
    assert kernels_of(old) == ["fill"]
    with pytest.raises(CompileError, match=r"module\.ptx:\d+"):
        kernels_of(old.replace("[%rd0]", "[%r0]"))
    with pytest.raises(CompileError, match="address_size"):
        kernels_of(MODULE.replace(".address_size 64", ""))


def test_an_error_names_its_line():
    with pytest.raises(CompileError, match=r"module\.ptx:9"):
        kernels_of(MODULE.replace("add.s32 %r1", "frob.s32 %r1"))


@pytest.mark.parametrize("count", [150, pytest.param(5000, marks=pytest.mark.slow)])
def test_damaged_text_never_breaks_the_compiler(count):
    chance, refused = random.Random(count), 0
    for _ in range(count):
        tokens = list(TOKENS)
        for _ in range(chance.randint(1, 2)):
            tokens[chance.randrange(len(tokens))] = chance.choice(
                [*TOKENS, "", '"', "-1", "9" * 30]
            )
        try:
            kernels_of("".join(tokens))
        except CoclpyError as error:
            assert not isinstance(error, InternalError), "".join(tokens)
            assert re.search(r"module\.ptx:\d+", str(error)), "".join(tokens)
            refused += 1
    assert refused > count / 2
