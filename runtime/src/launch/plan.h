// Chooses how a launch maps to work-items, by the rules of docs/launch-contract.md.
#pragma once

#include "streams/operation.h"

namespace COCLPY_INTERNAL coclpy {

constexpr size_t kSmallestSharedArgument = 16;
// A driver may keep up to this much local memory for itself, or lose it to alignment.
constexpr size_t kLocalSlack = kKiB;

struct LaunchPlan {
  Variant variant;
  size_t local_size[3];
  size_t groups_per_block;
  size_t local_bytes, scratch_bytes;  // For one block.
  size_t batch;                       // The most blocks in one command, if the variant is batched.

  size_t group_size() const { return local_size[0] * local_size[1] * local_size[2]; }
};

LaunchPlan plan_launch(Device& device, const Kernel& kernel, const Bundle& bundle,
                       const LaunchShape& shape, KernelBuilds& builds);

// How many blocks one processor is sure to run together, once the kernel `is_promised`.
size_t resident_blocks(Device& device, const Function& function, const LaunchShape& shape);

// The build options that define a variant's macros.
std::string variant_options(const Variant& variant, const LaunchHistory& history);

// Notes this launch, and adds to `variant` what has always held, if the kernel is worth a build.
void specialise(Variant& variant, Device& device, const Launch& launch, bool is_distinct,
                bool is_retry);
// Counts a launch that has the same facts as the last, unless it is due for another build.
bool count_repeat(LaunchHistory& history, const Launch& launch);
// The contents of the form's `__constant__` variables, as the start of a source.
std::string table_macros(Device& device, const Launch& launch, const Form& form);
void stop_specialising(LaunchHistory& history);

}  // namespace coclpy
