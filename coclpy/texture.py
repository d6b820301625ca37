"""Texture and surface objects, with the call shapes of `cupy.cuda.texture`.

The constants are those of `cupy.cuda.runtime`.
"""

from __future__ import annotations

import ctypes
import struct
import weakref
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from coclpy.native import calls
from coclpy.python import sessions
from coclpy.python.arrays import as_host_array, device_place
from coclpy.python.configuration import as_stream
from coclpy.python.errors import ArgumentError, DeviceMemoryError
from coclpy.python.packing import DeviceObject
from coclpy.python.sessions import Session

cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat = range(3)
cudaResourceTypeArray, cudaResourceTypeLinear, cudaResourceTypePitch2D = 0, 2, 3
cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder = range(4)
cudaFilterModePoint, cudaFilterModeLinear = range(2)
cudaReadModeElementType, cudaReadModeNormalizedFloat = range(2)
cudaArrayDefault, cudaArrayLayered, cudaArraySurfaceLoadStore = 0, 1, 2
cudaArrayCubemap, cudaArrayTextureGather = 4, 8

_ANY_DIRECTION = 4

_unused: list[tuple[Session, str, int]] = []


class _Extent(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_size_t) for name in ("width", "height", "depth"))


def _create(owner: object, session: Session, call: str, release: str, *arguments: object) -> int:
    sessions.refuse_capture(None, f"making a {type(owner).__name__}")
    try:
        with session.as_current():
            handle: int = calls.make(ctypes.c_size_t, call, *arguments)
    except calls.NativeError as error:
        kind = DeviceMemoryError if error.code == calls.OUT_OF_MEMORY else ArgumentError
        raise kind(str(error)) from None
    weakref.finalize(owner, _release, session, release, handle).atexit = False
    return handle


def _release(session: Session, call: str, handle: int) -> None:
    """This waits for the device, which would spoil a capture; then it is left for the next."""
    _unused.append((session, call, handle))
    while _unused and not _unused[-1][0].captures:
        session, call, handle = _unused.pop()
        with session.as_current():
            calls.call(call, handle)


def _pack(layout: str, *values: object) -> bytes:
    try:
        return struct.pack(layout, *values)
    except struct.error as error:
        raise ArgumentError(f"cannot describe a texture with {values}: {error}") from None


class ChannelFormatDescriptor(NamedTuple):
    """The bits of each channel of a texel, and their `cudaChannelFormatKind`."""

    x: int
    y: int
    z: int
    w: int
    f: int

    def get_channel_format(self) -> dict[str, int]:
        return self._asdict()


class CUDAarray:
    """Texels in one to three dimensions, on the current stream's device."""

    def __init__(
        self,
        desc: ChannelFormatDescriptor,
        width: int,
        height: int = 0,
        depth: int = 0,
        flags: int = 0,
    ) -> None:
        self.desc, self.flags = desc, flags
        self.width, self.height, self.depth = width, height, depth
        self.ndim = 3 if depth else 2 if height else 1
        self._session = sessions.session_of(sessions.chosen_queue(None))
        details = _pack("5i", *desc), _Extent(width, height, depth), flags
        self.ptr = _create(self, self._session, "cudaMalloc3DArray", "cudaFreeArray", *details)

    def copy_from(self, in_arr: Any, stream: cl.CommandQueue | None = None) -> None:
        """Fills it from an array of shape `(depth, height, channels * width)`, or its last part."""
        self._copy(in_arr, stream, is_upload=True)

    def copy_to(self, out_arr: Any, stream: cl.CommandQueue | None = None) -> None:
        """Fills an array of that shape."""
        self._copy(out_arr, stream, is_upload=False)

    def _copy(self, given: Any, stream: cl.CommandQueue | None, *, is_upload: bool) -> None:
        sessions.refuse_capture(as_stream(stream), "a CUDAarray's copy")
        array = given if isinstance(given, Array) else as_host_array(given, "a CUDAarray")
        row = self.width * sum(map(bool, self.desc[:4]))
        shape = (self.depth, max(self.height, 1), row)[-self.ndim :]
        dtype = np.dtype(f"{'iuf'[self.desc.f]}{self.desc.x // 8}")
        if (array.shape, array.dtype) != (shape, dtype) or not array.flags.c_contiguous:
            raise ArgumentError(
                f"this CUDAarray takes a C-contiguous array of {dtype} with the shape {shape}; "
                f"got {array.dtype} with {array.shape}"
            )
        if isinstance(array, Array):
            address = _address(array, self._session, is_published=False)
            array.finish()
        elif is_upload or array.flags.writeable:
            address = array.ctypes.data
        else:
            raise ArgumentError("copy_to takes a writable array")
        storage = (ctypes.c_size_t * 5)()
        calls.call("coclpyArrayStorage", self.ptr, storage, ctypes.byref(storage, 32))
        ends = (storage[0], address) if is_upload else (address, storage[0])
        with self._session.as_current():
            calls.call("cudaDeviceSynchronize")
            calls.call("cudaMemcpy", *ends, array.nbytes, _ANY_DIRECTION)
            calls.call("cudaDeviceSynchronize")


def _address(array: Array, session: Session, *, is_published: bool) -> int:
    place = None if isinstance(array.base_data, cl.SVMPointer) else device_place(array, {})
    if place is None or place.region.context != session.context_id:
        raise ArgumentError("a texture's device array must lie in a buffer of its own context")
    return place.publish(session) if is_published else place.address(session)


class ResourceDescriptor:
    """What a texture reads: `cuArr`, or the device array `arr` as a run or as rows of texels."""

    def __init__(
        self,
        restype: int,
        cuArr: CUDAarray | None = None,
        arr: Array | None = None,
        chDesc: ChannelFormatDescriptor | None = None,
        sizeInBytes: int = 0,
        width: int = 0,
        height: int = 0,
        pitchInBytes: int = 0,
    ) -> None:
        self.cuArr, self.arr, self.chDesc = cuArr, arr, chDesc
        if restype == cudaResourceTypeArray and isinstance(cuArr, CUDAarray):
            self._session, self._bytes = cuArr._session, _pack("iP48x", restype, cuArr.ptr)
            return
        is_run = restype == cudaResourceTypeLinear
        is_memory = is_run or restype == cudaResourceTypePitch2D
        if not (is_memory and chDesc and isinstance(arr, Array) and arr.flags.c_contiguous):
            raise ArgumentError(
                "a resource is cudaResourceTypeArray with cuArr, or cudaResourceTypeLinear or "
                "cudaResourceTypePitch2D with chDesc and a C-contiguous device array as arr"
            )
        rows = (height - 1) * pitchInBytes + width * sum(chDesc[:4]) // 8
        if not 0 < (sizeInBytes if is_run else rows) <= arr.nbytes:
            raise ArgumentError(f"the texels must lie within the array's {arr.nbytes} bytes")
        self._session = sessions.session_of(sessions.queue_for(arr))
        sizes = (sizeInBytes, 0, 0) if is_run else (width, height, pitchInBytes)
        address = _address(arr, self._session, is_published=True)
        self._bytes = _pack("iP5i3N", restype, address, *chDesc, *sizes)


class TextureDescriptor:
    """How a texture is sampled."""

    def __init__(
        self,
        addressModes: Sequence[int] | None = None,
        filterMode: int = 0,
        readMode: int = 0,
        sRGB: int | None = None,
        borderColors: Sequence[float] | None = None,
        normalizedCoords: int | None = None,
        maxAnisotropy: int | None = None,
    ) -> None:
        modes = [*(addressModes or ()), 0, 0, 0][:3]
        border = [*(() if borderColors is None else borderColors), 0, 0, 0, 0][:4]
        sampling = *modes, filterMode, readMode, sRGB or 0, *border, normalizedCoords or 0
        self._bytes = _pack("6i4fiI24x", *sampling, maxAnisotropy or 0)


class TextureObject(DeviceObject):
    """The argument for a `cudaTextureObject_t`."""

    def __init__(self, ResDesc: ResourceDescriptor, TexDesc: TextureDescriptor) -> None:
        self.ResDesc, self.TexDesc, self._session = ResDesc, TexDesc, ResDesc._session
        calls = "cudaCreateTextureObject", "cudaDestroyTextureObject"
        self.ptr = _create(self, self._session, *calls, ResDesc._bytes, TexDesc._bytes, None)


class SurfaceObject(DeviceObject):
    """The argument for a `cudaSurfaceObject_t`."""

    def __init__(self, ResDesc: ResourceDescriptor) -> None:
        self.ResDesc, self._session = ResDesc, ResDesc._session
        calls = "cudaCreateSurfaceObject", "cudaDestroySurfaceObject"
        self.ptr = _create(self, self._session, *calls, ResDesc._bytes)
