// One check for each form of PTX arithmetic. ptx_opcodes.out is what an NVIDIA GPU printed.
#include "ptx_checks.h"

// %1-%4 are words, %5-%7 long words, %8-%10 floats, %11-%13 doubles, and %14-%15 half words.
#define OPERANDS                                                                              \
  "r"(in.a), "r"(in.b), "r"(in.c), "r"(in.d), "l"(in.x), "l"(in.y), "l"(in.z), "f"(in.f),     \
      "f"(in.g), "f"(in.h), "d"(in.p), "d"(in.q), "d"(in.r), "h"(u16(in.a)), "h"(u16(in.b))
#define PREDICATE(text) text "; selp.u32 %0, 1, 0, p"

#define INTEGERS(H, R, L, F, D)                                                               \
  R("add.sat.s32 %0, %1, %2") R("sub.sat.s32 %0, %1, %2") H("add.u16 %0, %14, %15")           \
  R("mul.hi.u32 %0, %1, %2") L("mul.hi.s64 %0, %5, %6") L("mul.hi.u64 %0, %5, %6")            \
  R("mul.wide.s16 %0, %14, %15") L("mad.wide.s32 %0, %1, %2, %7")                             \
  R("mad.hi.sat.s32 %0, %1, %2, %3") R("mul24.lo.s32 %0, %1, %2") R("mul24.hi.u32 %0, %1, %2") \
  R("mad24.hi.s32 %0, %1, %2, %3") R("div.u32 %0, %1, %2") R("div.s32 %0, %1, %2")            \
  R("rem.u32 %0, %1, %2") L("or.b64 w, %6, 2; rem.s64 %0, %5, w") R("abs.s32 %0, %1")         \
  L("neg.s64 %0, %5") R("min.s32 %0, %1, %2") L("max.u64 %0, %5, %6")                         \
  R("sad.s32 %0, %1, %2, %3") R("dp4a.s32.u32 %0, %1, %2, %3")                                \
  R("dp2a.hi.u32.s32 %0, %1, %2, %3") R("dp2a.lo.s32.s32 %0, %1, %2, %3")                     \
  R("add.cc.u32 t, %1, %2; addc.cc.u32 t, %2, t; addc.u32 %0, t, t")                          \
  L("sub.cc.u64 w, %5, %6; subc.cc.u64 w, %6, %5; subc.u64 %0, w, %7")                        \
  L("mad.lo.cc.u64 w, %5, %6, %7; madc.hi.u64 %0, %5, %6, w")                                 \
  R("cnot.b32 %0, %1") R("lop3.b32 %0, %1, %2, %3, 0x96") R("lop3.b32 %0, %1, %2, %3, 0x17")  \
  L("shl.b64 %0, %5, %4") L("shr.s64 %0, %5, %2") H("shr.u16 %0, %14, %4")                    \
  R("shf.l.clamp.b32 %0, %1, %3, %2") R("shf.r.clamp.b32 %0, %1, %3, %4")                     \
  R("shf.r.wrap.b32 %0, %1, %3, %2") R("popc.b64 %0, %5") R("clz.b32 %0, %2")                 \
  R("clz.b64 %0, %6") L("brev.b64 %0, %5") R("bfind.s32 %0, %2") R("bfind.s64 %0, %6")        \
  R("bfind.shiftamt.u64 %0, %6") R("bfe.s32 %0, %3, %1, %2") R("bfe.u32 %0, %3, %4, %2")      \
  L("and.b32 t, %2, 127; bfe.s64 %0, %7, %4, t") R("bfi.b32 %0, %3, %1, %4, %2")              \
  L("and.b32 t, %2, 127; bfi.b64 %0, %5, %7, %4, t") R("bmsk.clamp.b32 %0, %4, %2")           \
  R("bmsk.wrap.b32 %0, %1, %2") R("szext.clamp.s32 %0, %3, %4") R("szext.wrap.u32 %0, %3, %2") \
  R("prmt.b32.f4e %0, %1, %3, %4") R("prmt.b32.b4e %0, %1, %3, %4")                           \
  R("prmt.b32.rc8 %0, %1, %3, %4") R("prmt.b32.ecl %0, %1, %3, %4")                           \
  R("prmt.b32.ecr %0, %1, %3, %4") R("prmt.b32.rc16 %0, %1, %3, %4")                          \
  R("set.lt.u32.s32 %0, %1, %2") F("set.hs.f32.u64 %0, %5, %6") R("slct.b32.s32 %0, %1, %3, %2") \
  R("setp.lt.s32 q, %3, 0; setp.ge.xor.u32 p|q, %1, %2, !q; selp.u32 t, 2, 0, q; selp.u32 %0, 1, t, p") \
  R("cvt.sat.s8.s32 %0, %2") R("cvt.sat.u16.s64 %0, %6") R("cvt.sat.s32.u32 %0, %1")          \
  L("cvt.sat.u64.s32 %0, %1") L("cvt.s64.s16 %0, %14") R("cvt.s8.u32 %0, %1")                 \
  L("mov.b64 {t, u}, %5; mov.b64 %0, {u, t}") R("mov.b32 %0, {%15, %14}")                     \
  R("mov.u32 t, %4; mov.u32 %0, 0; again: add.u32 %0, %0, t; setp.le.s32 p, t, 3; @p bra done; sub.u32 t, t, 3; bra.uni again; done: not.b32 %0, %0") \
  R("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3") R("vadd4.s32.s32.s32.sat %0, %1, %2, %3")     \
  R("vsub2.u32.u32.u32.sat %0, %1, %2, %3") R("vavrg4.s32.s32.s32 %0, %1, %2, %3")            \
  R("vmax2.s32.s32.s32 %0, %1, %2, %3") R("vset4.u32.u32.lt %0, %1, %2, %3")                  \
  R("vadd.s32.s32.s32.sat %0, %1, %2") R("vmin.s32.s32.s32.max %0, %1, %2, %3")               \
  R("vabsdiff.u32.u32.u32.add %0, %1.b1, %2.h1, %3") R("vshr.u32.u32.u32.clamp.add %0, %1, %4, %3")

#define REALS(H, R, L, F, D)                                                                  \
  F("add.rz.f32 %0, %8, %9") F("sub.rm.f32 %0, %8, %9") F("mul.rp.f32 %0, %8, %9")            \
  F("add.ftz.f32 %0, %8, %9") F("mul.rn.sat.f32 %0, %8, %9") F("fma.rz.f32 %0, %8, %9, %10")  \
  F("div.rn.f32 %0, %8, %9") F("rcp.rn.f32 %0, %8") F("sqrt.rm.f32 %0, %8")                   \
  F("min.f32 %0, %8, %9") F("max.NaN.f32 %0, %8, %9") F("copysign.f32 %0, %10, %8")           \
  F("neg.ftz.f32 %0, %8") F("add.f32 %0, %8, -1.5") D("sub.rp.f64 %0, %11, %12")              \
  D("fma.rn.f64 %0, %11, %12, 0d3FF0000000000000") D("max.f64 %0, %11, %12")                  \
  R(PREDICATE("setp.ltu.f32 p, %8, %9")) R(PREDICATE("setp.ne.ftz.f32 p, %8, %9"))            \
  R(PREDICATE("setp.nan.f64 p, %11, %12")) R(PREDICATE("testp.normal.f32 p, %8"))             \
  R(PREDICATE("testp.subnormal.f32 p, %8")) R(PREDICATE("testp.finite.f64 p, %11"))           \
  R("slct.b32.f32 %0, %1, %3, %8") R("cvt.rni.s32.f32 %0, %8") R("cvt.rmi.u32.f32 %0, %8")    \
  R("cvt.rzi.s8.f32 %0, %8") L("cvt.rpi.s64.f32 %0, %8") R("cvt.rzi.s32.f64 %0, %11")         \
  L("cvt.rni.u64.f64 %0, %11") F("cvt.rmi.f32.f32 %0, %8") F("cvt.sat.f32.f32 %0, %8")        \
  F("cvt.rz.f32.s32 %0, %1") F("cvt.rm.f32.s64 %0, %5") F("cvt.rp.f32.u32 %0, %1")            \
  D("cvt.rp.f64.s64 %0, %7") F("cvt.rm.f32.f64 %0, %13") D("cvt.f64.f32 %0, %8")              \
  H("cvt.rn.f16.f32 %0, %8") H("cvt.rz.f16.f32 %0, %8") H("cvt.rp.f16.f32 %0, %8")            \
  H("cvt.rn.f16.f64 %0, %13") H("cvt.rn.f16.s32 %0, %2") H("cvt.rm.f16.s32 %0, %2")           \
  H("cvt.rn.bf16.f32 %0, %8") H("cvt.rn.relu.f16.f32 %0, %8") F("cvt.f32.f16 %0, %14")        \
  R("cvt.rn.f16x2.f32 %0, %8, %9") R("cvt.rz.bf16x2.f32 %0, %8, %9")                          \
  F("cvt.rna.tf32.f32 t, %8; mov.b32 %0, t") R("cvt.rzi.s32.f16 %0, %14")                     \
  H("add.f16 %0, %14, %15") R("mul.f16x2 %0, %1, %2") R("fma.rn.f16x2 %0, %1, %2, %3")        \
  R("fma.rn.bf16x2 %0, %1, %2, %3") H("sub.ftz.sat.f16 %0, %14, %15")                         \
  R("min.f16x2 %0, %1, %2") R(PREDICATE("setp.gt.f16x2 q|p, %1, %2"))

#define CHECK(type, constraint, add, text)                                                    \
  {                                                                                           \
    type result;                                                                              \
    asm("{ .reg .b32 t, u; .reg .b64 w; .reg .pred p, q; " text "; }" : constraint(result) : OPERANDS); \
    results.add(result);                                                                      \
  }
#define HALF(text) CHECK(u16, "=h", add, text)
#define WORD(text) CHECK(u32, "=r", add, text)
#define LONG(text) CHECK(u64, "=l", add, text)
#define FLOAT(text) CHECK(float, "=f", add_real, text)
#define DOUBLE(text) CHECK(double, "=d", add_real, text)
#define NAME(text) text,

__global__ void integers(const Inputs* inputs, Results results) {
  const Inputs in = inputs[blockIdx.x * blockDim.x + threadIdx.x];
  INTEGERS(HALF, WORD, LONG, FLOAT, DOUBLE)
}

__global__ void reals(const Inputs* inputs, Results results) {
  const Inputs in = inputs[blockIdx.x * blockDim.x + threadIdx.x];
  REALS(HALF, WORD, LONG, FLOAT, DOUBLE)
}

int main() {
  return run_checks(integers, {INTEGERS(NAME, NAME, NAME, NAME, NAME)}) ||
         run_checks(reals, {REALS(NAME, NAME, NAME, NAME, NAME)});
}
