"""What Python has from the runtime: graphs, textures and surfaces."""

import numpy as np
import pytest

import coclpy
from coclpy import texture as tex

pytestmark = pytest.mark.usefixtures("python_device")

SOURCE = """
__global__ void step(int *x, int by) { x[threadIdx.x] = 2 * x[threadIdx.x] + by; }
__global__ void sample(cudaTextureObject_t image, float *out) {
  out[threadIdx.x] = tex2D<float>(image, threadIdx.x + 1.0f, 1.5f);
}
__global__ void fetch(cudaTextureObject_t run, float *out) {
  out[threadIdx.x] = tex1Dfetch<float>(run, 3 - threadIdx.x);
}
__global__ void paint(cudaSurfaceObject_t image) {
  surf2Dwrite(float(threadIdx.x + 10 * threadIdx.y), image, 4 * threadIdx.x, threadIdx.y);
}
"""
FLOATS = tex.ChannelFormatDescriptor(32, 0, 0, 0, tex.cudaChannelFormatKindFloat)


@pytest.fixture
def module():
    return coclpy.jit(SOURCE)


def test_a_graph_repeats_its_launches_in_order(module):
    x, stream = coclpy.zeros(4, np.int32), coclpy.Stream()
    with stream:
        stream.begin_capture()
        module.step[1, 4](x, 1)
        module.step[1, 4](x, 0)
        graph = stream.end_capture()
    assert not x.get().any()
    graph.launch()
    graph.launch(stream)
    assert x.get().tolist() == [10] * 4


def test_host_work_cannot_be_captured(module):
    stream = coclpy.Stream()
    stream.begin_capture()
    with pytest.raises(coclpy.ArgumentError, match="cannot be captured"):
        module.step[1, 4, stream](np.zeros(4, np.int32), 1)
    stream.end_capture()


def test_a_filtered_texture(module):
    array, out = tex.CUDAarray(FLOATS, 4, 2), np.zeros(4, np.float32)
    array.copy_from(np.arange(8, dtype=np.float32).reshape(2, 4))
    sampling = tex.TextureDescriptor([tex.cudaAddressModeClamp] * 2, tex.cudaFilterModeLinear)
    resource = tex.ResourceDescriptor(tex.cudaResourceTypeArray, cuArr=array)
    module.sample[1, 4](tex.TextureObject(resource, sampling), out)
    assert out.tolist() == [4.5, 5.5, 6.5, 7]


def test_a_texture_over_a_device_array(module):
    run, out = coclpy.to_device(np.float32([1, 2, 3, 4])), np.zeros(4, np.float32)
    resource = tex.ResourceDescriptor(
        tex.cudaResourceTypeLinear, arr=run, chDesc=FLOATS, sizeInBytes=16
    )
    module.fetch[1, 4](tex.TextureObject(resource, tex.TextureDescriptor()), out)
    assert out.tolist() == [4, 3, 2, 1]


def test_a_surface(module):
    array = tex.CUDAarray(FLOATS, 3, 2, flags=tex.cudaArraySurfaceLoadStore)
    resource = tex.ResourceDescriptor(tex.cudaResourceTypeArray, cuArr=array)
    module.paint[1, (3, 2)](tex.SurfaceObject(resource))
    out = coclpy.empty((2, 3), np.float32)
    array.copy_to(out)
    assert out.get().tolist() == [[0, 1, 2], [10, 11, 12]]
