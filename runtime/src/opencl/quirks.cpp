#include "opencl/capabilities.h"
#include "os/system.h"

namespace coclpy {
namespace {

bool nvidia(const Capabilities& device) { return contains(device.platform_name, "NVIDIA"); }
bool intel(const Capabilities& device) { return contains(device.platform_name, "Intel"); }
bool amd(const Capabilities& device) { return contains(device.platform_name, "AMD"); }
bool oclgrind(const Capabilities& device) { return contains(device.platform_name, "Oclgrind"); }
bool rusticl(const Capabilities& device) { return contains(device.platform_name, "rusticl"); }
bool pocl(const Capabilities& device) { return contains(device.platform_name, "Portable Comp"); }
bool clover(const Capabilities& device) { return contains(device.platform_name, "Clover"); }
bool pocl_cpu(const Capabilities& device) { return pocl(device) && device.is_cpu; }
bool intel_gpu(const Capabilities& device) { return intel(device) && device.is_gpu; }
bool generic_gpu(const Capabilities& device) {
  return device.is_gpu && (rusticl(device) || clover(device) || pocl(device));
}
bool llvmpipe(const Capabilities& device) { return rusticl(device) && device.is_cpu; }
bool zink(const Capabilities& device) { return rusticl(device) && contains(device.name, "zink"); }
bool without_subnormals(const Capabilities& device) { return !device.keeps_subnormals; }

bool pocl_3_cpu(const Capabilities& device) {
  return pocl_cpu(device) && contains(device.platform_version, "PoCL 3.");
}

bool pocl_cpu_before_7(const Capabilities& device) {
  const size_t name = device.platform_version.find("PoCL ");
  return pocl_cpu(device) && name != std::string::npos &&
         atoi(device.platform_version.c_str() + name + 5) < 7;
}

bool pocl_cpu_from_7(const Capabilities& device) {
  return pocl_cpu(device) && !pocl_cpu_before_7(device);
}

bool rusticl_22(const Capabilities& device) {
  return rusticl(device) && device.driver_version.rfind("22.", 0) == 0;
}

struct Quirk {
  bool (*affects)(const Capabilities&);
  bool Abilities::*withheld;
  const char* fault;
  const char* reproducer;  // Under tests/. It shows the fault once the row is taken out.
};

constexpr Quirk kQuirks[] = {
    {without_subnormals, &Abilities::is_exact, "it may flush subnormal floats to zero",
     "matrix/reproducers/rusticl_subnormals.cl"},

    {nvidia, &Abilities::tells_kernel_limits, "it gives 256 as every kernel's largest work-group",
     "runtime/scenarios/kernels.cu"},
    {nvidia, &Abilities::takes_null_pointers, "it takes a null address only as a null buffer",
     "runtime/scenarios/kernels.cu"},
    {nvidia, &Abilities::has_cheap_markers, "a marker adds 8 us to a wait", nullptr},

    {intel_gpu, &Abilities::counts_whole_cores,
     "it counts execution units, several of which make the core that holds a work-group", nullptr},

    {amd, &Abilities::tells_largest_work_group,
     "it gives 256, and runs 1,024 for a kernel that requires its size", nullptr},

    {generic_gpu, &Abilities::is_the_makers_own,
     "it offers less of a card than its maker's driver does", nullptr},
    {rusticl, &Abilities::has_sound_fma, "its fma may be emulated, or fail to build",
     "matrix/reproducers/rusticl_fma.cl"},

    {pocl, &Abilities::optimises_barriers,
     "after a barrier, optimised code can send every work-item down the first one's branch",
     "compiler/passes/threads/meetings.cu"},
    {pocl, &Abilities::exports_binaries, "it compiles a kernel again to export it", nullptr},
    {pocl_cpu, &Abilities::stays_out_of_the_process,
     "it takes the program's signals, and compiles and runs kernels in threads that outlive exit",
     "runtime/scenarios/process.cu"},
    {pocl_cpu_before_7, &Abilities::has_own_linker, "it aborts if it finds no ld",
     "runtime/scenarios/process.cu"},
    {pocl_cpu_from_7, &Abilities::recomputes_soundly,
     "where it computes a value again instead of keeping it, it can store another one",
     "conformance/grid/dynamic_tail_streams.cu"},
    {pocl_3_cpu, &Abilities::knows_its_processor,
     "it builds nothing on a processor newer than its LLVM", "python/test_unknown_processor.py"},

    {oclgrind, &Abilities::tells_its_type, "it claims to be every type of device", nullptr},
    {oclgrind, &Abilities::is_thread_safe, "it runs commands in whichever thread waits for them",
     "conformance/runtime"},
    {oclgrind, &Abilities::optimises, "it cannot run llvm.abs or llvm.fshl from its own optimiser",
     "conformance/math"},
    {oclgrind, &Abilities::exports_binaries, "it checks only what it built from source", nullptr},

    {llvmpipe, &Abilities::is_exact, "it ignores the conditions of branches more than 80 deep",
     "matrix/reproducers/llvmpipe_deep_branches.cl"},
    {llvmpipe, &Abilities::is_exact, "it loads through pointers in code that no work-item reaches",
     "matrix/reproducers/llvmpipe_unreached_load.cl"},
    {llvmpipe, &Abilities::runs_groups_together, "it counts 8 processors, whatever threads it has",
     "conformance/grid/cooperative_grid_sync.cu"},
    {llvmpipe, &Abilities::runs_lone_work_items,
     "some loops never end with one work-item to a group",
     "conformance/exact/best_index_unset_before_loop.cu"},
    {zink, &Abilities::takes_local_arguments, "shared memory that is passed as an argument goes wrong",
     "conformance/shared/dynamic_carving.cu"},
    {rusticl_22, &Abilities::runs_work_groups, "some kernels go wrong with a work-item to a thread",
     "conformance/lang/wide_integers.cu"},
    {llvmpipe, &Abilities::has_plain_fences, "it takes a fence for a barrier",
     "conformance/atomics"},
    {llvmpipe, &Abilities::builds_unrolled_quickly,
     "its build time is quadratic in the accesses of the loops that it unrolls", nullptr},
    {llvmpipe, &Abilities::tells_kernel_limits, "it gives 32 as every kernel's largest work-group",
     nullptr},
    {rusticl_22, &Abilities::is_exact, "it ends a block's loops after 65,535 iterations in all",
     "matrix/reproducers/rusticl_loop_limit.cl"},
    {rusticl_22, &Abilities::is_exact, "it takes the float x * 0 for 0, and x + 0 for x",
     "matrix/reproducers/rusticl_float_identities.cl"},
    {rusticl_22, &Abilities::is_exact,
     "it compares a negative int wrongly once it is widened to 64 bits",
     "matrix/reproducers/rusticl_widened_compare.cl"},
};

constexpr const char* kBuildSettingPrefixes[] = {
    "AMD_OCL_", "HSA_", "IGC_",     "NEO",  "CL_CONFIG_", "POCL_EXTRA", "POCL_WORK_",
    "POCL_LLVM", "LP_", "GALLIVM_", "NIR_", "RUSTICL_",   "CUDA_FORCE"};

}  // namespace

void apply_quirks(Capabilities& device) {
  if (nvidia(device)) device.dialect = Dialect::Ptx;
  if (intel(device)) device.dialect = Dialect::SubGroups;
  if (amd(device)) device.dialect = Dialect::Amdgcn;
  device.takes_register_limit = nvidia(device);
  device.starts_work_unasked = nvidia(device) || pocl_3_cpu(device);
  device.offers_zero_copy = device.declares_more_local_memory = nvidia(device);
  device.takes_any_size = intel_gpu(device);
  device.prefers_usm = intel(device);
  device.checks_accesses = oclgrind(device);
  for (const Quirk& quirk : kQuirks)
    if (quirk.affects(device)) device.*quirk.withheld = false;
}

std::string driver_faults(const Capabilities& device) {
  std::string faults;
  for (const Quirk& quirk : kQuirks)
    if (quirk.withheld == &Abilities::is_exact && quirk.affects(device))
      (faults += faults.empty() ? "" : "; ") += quirk.fault;
  return faults;
}

std::string driver_build_settings() {
  std::string settings;
  for (const char* prefix : kBuildSettingPrefixes) settings += os::settings_starting_with(prefix);
  return settings;
}

}  // namespace coclpy
