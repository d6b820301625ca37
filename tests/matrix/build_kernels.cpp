// Builds each OpenCL C file on the device that the settings choose, with the runtime's own options.
#include <fstream>
#include <sstream>

#include "runtime.h"

int main(int count, char** files) {
  using namespace coclpy;
  return api([&] {
    Device& device = current_device();
    for (int i = 1; i + 1 < count; i += 2) {
      std::ostringstream text;
      text << std::ifstream(files[i + 1]).rdbuf();
      const Build build = plan_build(device, files[i], files[i], text.str(), "", true);
      require(finish_build(device, build).kernel, cudaErrorNoKernelImageForDevice);
    }
  });
}
