// Lets the device's own texture units sample a CUDA array, through an image that is a copy of it.
#pragma once

#include "coclpy/texture_layout.h"
#include "memory/memory.h"
#include "streams/stream.h"

namespace COCLPY_INTERNAL coclpy {

constexpr size_t kMaxImageArguments = 8;

// Every array has one of these, and an image once a kernel samples it.
struct ArrayImage {
  void note_write(Stream& stream);

  std::shared_ptr<_cl_mem> image;
  bool is_stale = true;
  bool is_refused = false;      // Kernels may write the array, or the driver has no such image.
  std::vector<Marker> pending;  // Writes to the array and to the image.
};

// A texture object that a texture unit can serve.
struct ImageTexture {
  // Null unless the hardware would give what CUDA does.
  static std::shared_ptr<ImageTexture> of(const Device& device, const __coclpy::Texture& texture);

  // The image, up to date for what comes next in `stream`, or null.
  cl::Buffer open(Stream& stream) const;

  std::weak_ptr<ArrayImage> array;
  Address texels;
  size_t size[3];
  int axes, channels;
  cl::Uint channel_type;
  std::string sampler;  // In OpenCL C.
};

// The images of the textures among a launch's parameters.
struct BoundImages {
  void find(Stream& stream, std::string_view parameters);

  std::vector<std::pair<cl::Buffer, Address>> arguments;  // Each with its texture object.
  std::string macro;
};

}  // namespace coclpy
