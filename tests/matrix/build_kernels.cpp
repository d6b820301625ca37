// Has the chosen device build kernels of a bundle, in the form that a launch would pick.
//
//   build_kernels build|launch BUNDLE SYMBOL...
//
// A launch passes zeros, so it suits only a pretended GPU, which executes nothing.
#include <fstream>
#include <sstream>

#include "launch/plan.h"
#include "streams/operation.h"

using namespace coclpy;

void try_kernel(const Module& module, const Kernel& kernel, bool launches) {
  Device& device = current_device();
  const LaunchShape shape = {2, unsigned(std::min<size_t>(kernel.max_threads, 256)), 0};
  KernelBuilds builds;
  const Variant variant = plan_launch(device, kernel, module.bundle, shape, builds).variant;
  printf("%s %s\n", variant.form->kind == FormKind::Segmented ? "segmented" : "whole", kernel.name.c_str());
  if (launches && !kernel.has_children())
    return run(device.default_stream(), Launch(&kernel, shape, std::string(kernel.parameter_bytes, 0)));
  const Build build = plan_build(device, kernel.name, variant.form->entry,
                                 module.bundle.text(variant.form->chunks), variant_options(variant, {}), true);
  require(finish_build(device, build).kernel, cudaErrorNoKernelImageForDevice);
}

int main(int count, char** words) {
  std::ostringstream bytes;
  bytes << std::ifstream(words[2]).rdbuf();
  const cudaError_t error = api([&] {
    const auto module = add_module(read_bundle(bytes.str().c_str()));
    for (int i = 3; i < count; ++i) {
      const Kernel& kernel = module->bundle.kernels[module->kernel_numbers.at(words[i])];
      add_function(module, kernel.symbol, &kernel);
      try_kernel(*module, kernel, std::string_view(words[1]) == "launch");
    }
  });
  fflush(stdout);
  _Exit(error != cudaSuccess);  // A pretended GPU never finishes its work.
}
