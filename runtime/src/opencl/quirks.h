// What drivers can and cannot do beyond what OpenCL lets us ask. Only quirks.cpp names a driver.
#pragma once

#include "support.h"

namespace COCLPY_INTERNAL coclpy {

struct Capabilities;

// The instructions beyond OpenCL C that kernels may use.
enum class Dialect { Plain, Ptx, SubGroups, KhronosSubGroups, Amdgcn };

struct Abilities {
  // What a few drivers add.
  Dialect dialect = Dialect::Plain;
  bool takes_register_limit = false, starts_work_unasked = false, prefers_usm = false;
  bool declares_more_local_memory = false;  // An array may be larger than it takes as an argument.
  bool checks_accesses = false, offers_zero_copy = false, takes_any_size = false;

  // What every driver has, unless a quirk withholds it.
  bool is_exact = true, tells_its_type = true, tells_kernel_limits = true, is_thread_safe = true;
  bool optimises = true, optimises_barriers = true, runs_work_groups = true;
  bool runs_groups_together = true, runs_lone_work_items = true, takes_local_arguments = true;
  bool has_plain_fences = true, builds_unrolled_quickly = true, knows_its_processor = true;
  bool exports_binaries = true, stays_out_of_the_process = true, has_own_linker = true, recomputes_soundly = true;
  bool takes_null_pointers = true, has_cheap_markers = true, counts_whole_cores = true;
  bool has_sound_fma = true, is_the_makers_own = true, tells_largest_work_group = true;
};

// Sets the abilities of a device whose names, type and features have been read.
void apply_quirks(Capabilities& device);

// The ways in which results can differ from CUDA's, and which coclpy cannot prevent.
std::string driver_faults(const Capabilities& device);

// The environment variables that change what some driver makes of a source, one to a line.
std::string driver_build_settings();

}  // namespace coclpy
