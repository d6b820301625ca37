#include "memory/images.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "runtime.h"

namespace coclpy {
namespace {

// Zero for texels that are not read as floats.
cl::Uint channel_type_of(const __coclpy::Texture& texture) {
  const bool is_short = texture.channel_bytes == 2;
  if (texture.kind == cudaChannelFormatKindFloat) return is_short ? cl::kHalf : cl::kFloat;
  if (!texture.full_scale) return 0;
  if (texture.kind == cudaChannelFormatKindSigned) return is_short ? cl::kSnorm16 : cl::kSnorm8;
  return is_short ? cl::kUnorm16 : cl::kUnorm8;
}

// Empty if OpenCL has none like it.
std::string sampler_of(const __coclpy::Texture& texture, int axes) {
  constexpr const char* kModes[] = {"REPEAT", "CLAMP_TO_EDGE", "MIRRORED_REPEAT", "CLAMP"};
  const cudaTextureAddressMode* modes = texture.address_mode;
  const auto is_coloured = [](float part) { return part != 0 || std::signbit(part); };
  if (size_t(modes[0]) >= std::size(kModes) || std::count(modes, modes + axes, modes[0]) != axes ||
      std::any_of(texture.border, texture.border + 4, is_coloured))
    return {};
  const bool filters = texture.sampling.filterMode == cudaFilterModeLinear;
  return std::string("CLK_ADDRESS_") + kModes[modes[0]] + " | CLK_FILTER_" +
         (filters ? "LINEAR" : "NEAREST") + " | CLK_NORMALIZED_COORDS_" +
         (texture.sampling.normalizedCoords ? "TRUE" : "FALSE");
}

cl::Buffer create_image(const Device& device, const ImageTexture& texture) {
  const cl::Uint format[] = {texture.channels == 1   ? cl::kRed
                             : texture.channels == 2 ? cl::kRedGreen
                                                     : cl::kRedGreenBlueAlpha,
                             texture.channel_type};
  const auto [width, height, depth] = texture.size;
  cl::Status status;
  if (texture.axes == 2)
    return device.api.CreateImage2D(device.context, cl::kMemoryReadOnly, format, width, height, 0,
                                    nullptr, &status);
  return device.api.CreateImage3D(device.context, cl::kMemoryReadOnly, format, width, height, depth,
                                  0, 0, nullptr, &status);
}

}  // namespace

void ArrayImage::note_write(Stream& stream) {
  if (is_refused) return;
  erase_if(pending, [](const Marker& marker) { return marker.has_ended(); });
  pending.push_back(stream.mark());
  is_stale = true;
}

std::shared_ptr<ImageTexture> ImageTexture::of(const Device& device,
                                               const __coclpy::Texture& texture) {
  const __coclpy::Image& level = texture.level[0];
  const Allocation* allocation = find_allocation(level.address);
  if (texture.resource.resType != cudaResourceTypeArray || !allocation || !allocation->image ||
      allocation->device != &device)
    return {};
  const int axes = level.size[2] > 1 ? 3 : 2;
  ImageTexture made = {allocation->image, level.address, {}, axes, texture.channel_count,
                       channel_type_of(texture), sampler_of(texture, axes)};
  std::copy_n(level.size, 3, made.size);
  if (!made.channel_type || made.sampler.empty()) return {};
  return std::make_shared<ImageTexture>(made);
}

cl::Buffer ImageTexture::open(Stream& stream) const {
  const std::shared_ptr<ArrayImage> copy = array.lock();
  if (!copy || copy->is_refused) return nullptr;
  const cl::Api& api = stream.device.api;
  if (!copy->image)
    if (const cl::Buffer created = create_image(stream.device, *this))
      copy->image.reset(created, api.ReleaseMemObject);
  erase_if(copy->pending, [](const Marker& marker) { return marker.has_ended(); });
  for (const Marker& marker : copy->pending) stream.wait_on_device(marker);
  if (!copy->is_stale) return copy->image.get();
  Slab& slab = *find_allocation(texels)->slab;
  const size_t origin[3] = {};
  copy->is_refused = !copy->image || !slab.buffer() ||
                     api.EnqueueCopyBufferToImage(stream.queue(), slab.buffer(), copy->image.get(),
                                                  texels - slab.base, origin, size, 0, nullptr, nullptr);
  if (copy->is_refused) return nullptr;
  copy->pending = {stream.mark()};
  copy->is_stale = false;
  return copy->image.get();
}

void BoundImages::find(Stream& stream, std::string_view parameters) {
  for (size_t at = 0; at + sizeof(Address) <= parameters.size(); at += sizeof(Address)) {
    Address object;
    memcpy(&object, &parameters[at], sizeof object);
    const Allocation* record = find_allocation(object);
    if (!record || !record->texture || record->address != object || record->device != &stream.device ||
        arguments.size() == kMaxImageArguments)
      continue;
    const ImageTexture& texture = *record->texture;
    const cl::Buffer image = texture.open(stream);
    if (!image) continue;
    macro += " use(" + std::to_string(arguments.size()) + ", " + std::to_string(texture.axes) + ", " +
             std::to_string(texture.channels) + ", " + texture.sampler + ", object, detail)";
    arguments.emplace_back(image, object);
  }
  if (!macro.empty()) macro = "#define COCLPY_IMAGES(use, object, detail)" + macro + "\n";
}

}  // namespace coclpy
