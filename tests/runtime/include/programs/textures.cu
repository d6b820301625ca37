// Textures of each shape, format and mode, surfaces, and the errors that making them can give.
#include "digest.h"

constexpr int count = 256;

template <class T>
void fill(cudaArray_t array) {
  cudaMemcpy3DParms copy = {};
  check(cudaArrayGetInfo(nullptr, &copy.extent, nullptr, array));
  const size_t width = copy.extent.width;
  const size_t height = copy.extent.height += !copy.extent.height;
  std::vector<T> texels(width * height * (copy.extent.depth += !copy.extent.depth));
  for (T& texel : texels) texel = random_word() % 256;
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), width * sizeof(T), width, height);
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  check(cudaMemcpy3D(&copy));
}

template <class T>
cudaResourceDesc array_of(cudaExtent extent, unsigned flags = 0) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaResourceDesc resource = {cudaResourceTypeArray};
  check(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
  fill<T>(resource.res.array.array);
  return resource;
}

cudaResourceDesc mipmap() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
  check(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, {8, 8, 0}, 3));
  for (int level = 0; level < 3; ++level) {
    cudaArray_t array;
    check(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    fill<float>(array);
  }
  return resource;
}

cudaResourceDesc pitched_halves() {
  std::vector<unsigned short> bits(256 * 5);
  for (unsigned short& half : bits) half = random_word() % 0x7c00;
  cudaResourceDesc resource = {cudaResourceTypePitch2D};
  resource.res.pitch2D = {upload(bits), cudaCreateChannelDescHalf2(), 7, 5, 512};
  return resource;
}

cudaTextureDesc sampling(cudaTextureAddressMode mode, bool linear, bool normalised,
                         bool scale = false) {
  cudaTextureDesc made = {
      {mode, mode, mode}, cudaTextureFilterMode(linear), cudaTextureReadMode(scale)};
  made.borderColor[0] = scale ? 1 : 77;
  made.normalizedCoords = normalised;
  made.mipmapFilterMode = made.filterMode;
  made.maxMipmapLevelClamp = 2;
  return made;
}

enum Shape { line, plane, volume, layers, cube, levels, gather, pair, integer };

// One kernel for all, because each kernel costs a build.
__global__ void sample(cudaTextureObject_t texture, Shape shape, float scale, const u32* in,
                       u64* out) {
  const int i = threadIdx.x;
  auto at = [&](int axis) { return (in[axis * count + i] % 30000 - 10000.0f) * scale; };
  const float x = at(0), y = at(1), z = at(2);
  switch (shape) {
    case line: EVALUATE(tex1D<float>(texture, x)) break;
    case plane: EVALUATE(tex2D<float>(texture, x, y)) break;
    case volume: EVALUATE(tex3D<float>(texture, x, y, z)) break;
    case layers: EVALUATE(tex2DLayered<float>(texture, x, y, i % 4)) break;
    case cube: EVALUATE(texCubemap<float>(texture, x, y, z)) break;
    case levels: EVALUATE(tex2DLod<float>(texture, x, y, i % 3 + (i % 7 == 0) * 0.25f)) break;
    case gather: EVALUATE(tex2Dgather<float4>(texture, x, y)) break;
    case pair: EVALUATE(tex2D<float2>(texture, x, y)) break;
    case integer: EVALUATE(tex2D<signed char>(texture, x, y)) break;
  }
}

__global__ void use_surface(cudaSurfaceObject_t surface, u64* out) {
  const int i = threadIdx.x, x = i % 16 - 3, y = i / 16 - 3;
  surf2Dwrite(float(i), surface, 4 * x, y, cudaBoundaryModeZero);
  __syncthreads();
  EVALUATE(surf2Dread<float>(surface, 4 * y, x, cudaBoundaryModeClamp))
  EVALUATE(surf2Dread<float>(surface, 4 * y, x, cudaBoundaryModeZero))
}

void run(const char* name, Shape shape, cudaResourceDesc resource, cudaTextureDesc how) {
  static const u32* in = operands({}, count);
  cudaTextureObject_t texture;
  check(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
  const float scale = how.normalizedCoords ? 1e-4f : 5e-4f;
  report({name}, count, [&](u64* out) { sample<<<1, count>>>(texture, shape, scale, in, out); });
  check(cudaDestroyTextureObject(texture));
}
#define RUN(...) run(#__VA_ARGS__, __VA_ARGS__)

void refuse(cudaResourceDesc resource, cudaTextureDesc how) {
  cudaTextureObject_t texture;
  puts(cudaGetErrorName(cudaCreateTextureObject(&texture, &resource, &how, nullptr)));
}

int main() {
  const auto wrap = cudaAddressModeWrap, clamp = cudaAddressModeClamp;
  const auto mirror = cudaAddressModeMirror, border = cudaAddressModeBorder;
  for (cudaTextureAddressMode mode : {wrap, clamp, mirror, border}) {
    RUN(line, array_of<float>({7, 0, 0}), sampling(mode, true, false));
    RUN(plane, array_of<float>({7, 5, 0}), sampling(mode, false, true));
    RUN(plane, array_of<float>({7, 5, 0}), sampling(mode, true, true));
    RUN(volume, array_of<float>({7, 5, 6}), sampling(mode, true, false));
  }
  RUN(plane, array_of<unsigned char>({7, 5, 0}), sampling(border, true, false, true));
  RUN(plane, array_of<short>({7, 5, 0}), sampling(clamp, true, false, true));
  RUN(plane, array_of<signed char>({7, 5, 0}), sampling(clamp, false, false, true));
  RUN(integer, array_of<signed char>({7, 5, 0}), sampling(clamp, false, false));
  RUN(layers, array_of<float>({7, 5, 3}, cudaArrayLayered), sampling(clamp, true, false));
  RUN(cube, array_of<float>({5, 5, 6}, cudaArrayCubemap), sampling(clamp, false, true));
  RUN(levels, mipmap(), sampling(wrap, false, true));
  RUN(levels, mipmap(), sampling(wrap, true, true));
  RUN(gather, array_of<float>({7, 5, 0}, cudaArrayTextureGather), sampling(clamp, false, false));
  RUN(pair, pitched_halves(), sampling(clamp, false, false));

  const cudaResourceDesc canvas = array_of<float>({7, 5, 0}, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface;
  check(cudaCreateSurfaceObject(&surface, &canvas));
  report({"surface, clamped", "surface, zeros"}, count,
         [&](u64* out) { use_surface<<<1, count>>>(surface, out); });
  float corner[2];
  check(cudaMemcpy2DFromArray(corner, 4, canvas.res.array.array, 24, 3, 4, 2,
                              cudaMemcpyDeviceToHost));
  printf("corner %g %g\n", corner[0], corner[1]);

  puts(cudaGetErrorName(cudaMemcpy2DFromArray(corner, 4, canvas.res.array.array, 24, 4, 4, 2,
                                              cudaMemcpyDeviceToHost)));
  refuse(array_of<int>({4, 0, 0}), sampling(clamp, true, false));
  refuse(canvas, sampling(clamp, false, false, true));
  refuse({cudaResourceTypeArray}, sampling(clamp, false, false));
}
