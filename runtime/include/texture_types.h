/* Arrays, texture objects and surface objects: their types and the host's calls. */
#ifndef __TEXTURE_TYPES_H__
#define __TEXTURE_TYPES_H__

#include "driver_types.h"

typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;
typedef struct cudaMipmappedArray* cudaMipmappedArray_t;
typedef const struct cudaMipmappedArray* cudaMipmappedArray_const_t;

#define cudaArrayDefault 0x00
#define cudaArrayLayered 0x01
#define cudaArraySurfaceLoadStore 0x02
#define cudaArrayCubemap 0x04
#define cudaArrayTextureGather 0x08

#define cudaTextureType1D 0x01
#define cudaTextureType2D 0x02
#define cudaTextureType3D 0x03
#define cudaTextureTypeCubemap 0x0c
#define cudaTextureType1DLayered 0xf1
#define cudaTextureType2DLayered 0xf2
#define cudaTextureTypeCubemapLayered 0xfc

enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned,
  cudaChannelFormatKindUnsigned,
  cudaChannelFormatKindFloat,
  cudaChannelFormatKindNone
};

enum cudaResourceType {
  cudaResourceTypeArray,
  cudaResourceTypeMipmappedArray,
  cudaResourceTypeLinear,
  cudaResourceTypePitch2D
};

enum cudaTextureAddressMode {
  cudaAddressModeWrap,
  cudaAddressModeClamp,
  cudaAddressModeMirror,
  cudaAddressModeBorder
};

enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };

struct cudaChannelFormatDesc {
  int x, y, z, w;
  enum cudaChannelFormatKind f;
};

struct cudaResourceDesc {
  enum cudaResourceType resType;
  union {
    struct {
      cudaArray_t array;
    } array;
    struct {
      cudaMipmappedArray_t mipmap;
    } mipmap;
    struct {
      void* devPtr;
      struct cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void* devPtr;
      struct cudaChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
};

struct cudaTextureDesc {
  enum cudaTextureAddressMode addressMode[3];
  enum cudaTextureFilterMode filterMode;
  enum cudaTextureReadMode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
  unsigned maxAnisotropy;
  enum cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization, seamlessCubemap;
};

/* Views are not supported, so the only one to pass is null. */
struct cudaResourceViewDesc;

COCLPY_API struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                              enum cudaChannelFormatKind kind);

/* Arrays */
COCLPY_API cudaError_t cudaMallocArray(cudaArray_t* array,
                                       const struct cudaChannelFormatDesc* format, size_t width,
                                       size_t height COCLPY_DEFAULT(0),
                                       unsigned flags COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaMalloc3DArray(cudaArray_t* array,
                                         const struct cudaChannelFormatDesc* format,
                                         struct cudaExtent extent,
                                         unsigned flags COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaFreeArray(cudaArray_t array);
COCLPY_API cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc* format,
                                          cudaArray_const_t array);
COCLPY_API cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc* format,
                                        struct cudaExtent* extent, unsigned* flags,
                                        cudaArray_t array);
COCLPY_API cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap,
                                                const struct cudaChannelFormatDesc* format,
                                                struct cudaExtent extent, unsigned levels,
                                                unsigned flags COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array,
                                                  cudaMipmappedArray_const_t mipmap,
                                                  unsigned level);
COCLPY_API cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap);

/* Copies. `x` and `width` are in bytes. */
COCLPY_API cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from,
                                           size_t pitch, size_t width, size_t height,
                                           enum cudaMemcpyKind kind);
COCLPY_API cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y,
                                                const void* from, size_t pitch, size_t width,
                                                size_t height, enum cudaMemcpyKind kind,
                                                cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from,
                                             size_t x, size_t y, size_t width, size_t height,
                                             enum cudaMemcpyKind kind);
COCLPY_API cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from,
                                                  size_t x, size_t y, size_t width, size_t height,
                                                  enum cudaMemcpyKind kind,
                                                  cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaMemcpy2DArrayToArray(
    cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t fromX, size_t fromY,
    size_t width, size_t height, enum cudaMemcpyKind kind COCLPY_DEFAULT(cudaMemcpyDeviceToDevice));
COCLPY_API cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from,
                                         size_t size, enum cudaMemcpyKind kind);
COCLPY_API cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                              size_t size, enum cudaMemcpyKind kind,
                                              cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y,
                                           size_t size, enum cudaMemcpyKind kind);
COCLPY_API cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x,
                                                size_t y, size_t size, enum cudaMemcpyKind kind,
                                                cudaStream_t stream COCLPY_DEFAULT(0));
COCLPY_API cudaError_t cudaMemcpyArrayToArray(
    cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t fromX, size_t fromY,
    size_t size, enum cudaMemcpyKind kind COCLPY_DEFAULT(cudaMemcpyDeviceToDevice));

/* Objects */
COCLPY_API cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture,
                                               const struct cudaResourceDesc* resource,
                                               const struct cudaTextureDesc* sampling,
                                               const struct cudaResourceViewDesc* view);
COCLPY_API cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
COCLPY_API cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc* resource,
                                                        cudaTextureObject_t texture);
COCLPY_API cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc* sampling,
                                                       cudaTextureObject_t texture);
COCLPY_API cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                               const struct cudaResourceDesc* resource);
COCLPY_API cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface);
COCLPY_API cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc* resource,
                                                        cudaSurfaceObject_t surface);

#endif
