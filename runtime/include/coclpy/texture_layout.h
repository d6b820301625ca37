// What a texture or surface object is: the address of this record in device memory.
#pragma once

#include "../texture_types.h"

namespace __coclpy {

// Texels in rows and slices. Layers and a cube's faces are slices.
struct Image {
  unsigned long long address, row_bytes, slice_bytes;
  int size[3];
};

struct Texture {
  enum { max_levels = 18 };

  Image level[max_levels];
  int level_count;
  int channel_count, channel_bytes;
  cudaChannelFormatKind kind;
  int full_scale;   // The integer that reads as 1, or 0 if texels are not normalised.
  float border[4];  // In the texels' own scale.
  // The modes that take effect. Wrapping and mirroring need normalised coordinates.
  cudaTextureAddressMode address_mode[3];
  // As the program gave them.
  cudaTextureDesc sampling;
  cudaResourceDesc resource;
};

}  // namespace __coclpy
