// Repeats a launch with the arguments that the driver already has.
#pragma once

#include <array>
#include <memory>

#include "launch/bundle.h"

namespace COCLPY_INTERNAL coclpy {

class BuiltKernel;
struct Device;
struct KernelBuilds;
struct Launch;
class Stream;

struct Replay {
  // What the arguments were worked out from, besides the launch itself.
  using Surroundings = std::array<uint64_t, 4>;
  static Surroundings surroundings_of(Device& device);

  void enqueue(const Launch& launch, Stream& stream) const;

  Surroundings surroundings = {};
  cl::Kernel kernel = nullptr;
  std::array<size_t, 3> global_size = {}, local_size = {};
  bool is_reporting = false;
};

// A graph's node gets a kernel object to itself, once its surroundings have settled.
struct NodeReplay : Replay {
  // False if the launch has to be worked out.
  bool run(const Launch& launch, Stream& stream);

  unsigned steady_runs = 0;
  std::shared_ptr<BuiltKernel> own = {};
};

// A kernel's latest launch. The next often differs from it in a few numbers at most.
struct LatestLaunch : Replay {
  bool run(const Launch& launch, Stream& stream, KernelBuilds& builds);

  const Form* form = nullptr;
  dim3 grid, block;
  size_t shared_bytes = 0;
  std::string parameters;
};

}  // namespace coclpy
