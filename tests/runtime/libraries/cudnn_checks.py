"""Compares cuDNN with NumPy: `cudnn_checks.py float32|float64 LIBRARY...`"""

import sys
from ctypes import c_double, c_size_t
from itertools import product

import numpy as np
from foreign import Cuda, DeviceArray
from numpy.lib.stride_tricks import sliding_window_view

NCHW, NHWC = 0, 1
BAD_PARAM = (3, 2000)  # In cuDNN 8 and 9.

random = np.random.default_rng(2)


class Tensor:
    def __init__(self, dnn, values, layout=NCHW, kind="Tensor"):
        self._axes = (0, 1, 2, 3) if layout == NCHW else (0, 2, 3, 1)
        self.values = values.astype(dnn.dtype)
        self.device = DeviceArray(dnn.cuda, self.values.transpose(self._axes).copy())
        settings = (layout, dnn.type) if kind == "Tensor" else (dnn.type, layout)
        self.descriptor = dnn.describe(kind, "4d", *settings, *values.shape)

    def get(self):
        return self.device.get().transpose(np.argsort(self._axes))


class Dnn:
    def __init__(self, cuda, dtype):
        self.cuda, self.dtype, self.type = cuda, np.dtype(dtype), int(dtype == "float64")
        self.handle = cuda.create("cudnnCreate")
        self.workspace = (DeviceArray(cuda, np.zeros(1 << 20, complex)), c_size_t(1 << 24))

    def describe(self, kind, rank, *settings):
        descriptor = self.cuda.create(f"cudnnCreate{kind}Descriptor")
        getattr(self.cuda, f"cudnnSet{kind}{rank}Descriptor")(descriptor, *settings)
        return descriptor

    def random(self, shape, *options):
        return Tensor(self, random.uniform(-2, 2, shape), *options)

    def expect(self, name, options, inputs, wanted, *layout):
        """Calls an operation with beta 0 over NaN, and then with other factors."""
        flat = [
            part
            for item in inputs
            for part in ((item.descriptor, item.device) if isinstance(item, Tensor) else [item])
        ]
        old = random.uniform(-1, 1, wanted.shape)
        for alpha, beta, start in ((1, 0, old * np.nan), (0.5, -2, old)):
            out = Tensor(self, start, *layout)
            factors = np.array([alpha, beta], self.dtype)
            arguments = (*options, factors, *flat, factors[1:], out.descriptor, out.device)
            getattr(self.cuda, f"cudnn{name}")(self.handle, *arguments)
            self.cuda.expect(name, out.get(), alpha * wanted + beta * old)


def windows(x, size, pad, stride, dilation=(1, 1), outside=0):
    """Indexed by image, channel, output row, output column, window row and window column."""
    padded = np.pad(x, ((0, 0), (0, 0), (pad[0],) * 2, (pad[1],) * 2), constant_values=outside)
    span = [(extent - 1) * step + 1 for extent, step in zip(size, dilation, strict=True)]
    view = sliding_window_view(padded, span, (2, 3))
    return view[:, :, :: stride[0], :: stride[1], :: dilation[0], :: dilation[1]]


def scatter(gradients, x, *window):
    """The transpose of `windows`."""
    places = windows(np.arange(x.size).reshape(x.shape), *window, outside=x.size)
    return np.bincount(places.ravel(), gradients.ravel(), x.size + 1)[:-1].reshape(x.shape)


def check_convolution(dnn):
    windows_to_try = (((3, 3), (1, 1), (1, 1), (1, 1)), ((2, 3), (2, 0), (2, 3), (2, 1)))
    for window, groups, layout, correlates in product(windows_to_try, (1, 2), (NCHW, NHWC), (0, 1)):
        size, pad, stride, dilation = window
        x, w = (
            dnn.random((3, 4, 9, 11), layout),
            dnn.random((10, 4 // groups, *size), layout, "Filter"),
        )
        convolution = dnn.describe(
            "Convolution", "2d", *pad, *stride, *dilation, correlates, dnn.type
        )
        dnn.cuda.cudnnSetConvolutionGroupCount(convolution, groups)
        dnn.cuda.cudnnSetConvolutionMathType(convolution, 3)
        shape = np.zeros((4, 1), np.int32)
        dnn.cuda.cudnnGetConvolution2dForwardOutputDim(
            convolution, x.descriptor, w.descriptor, *shape
        )
        dy, tail = dnn.random(shape.ravel(), layout), (convolution, 0, *dnn.workspace)

        flip = np.s_[...] if correlates else np.s_[..., ::-1, ::-1]
        patches = np.stack(np.split(windows(x.values, *window), groups, 1))
        weights, grads = (
            np.stack(np.split(w.values[flip], groups)),
            np.stack(np.split(dy.values, groups, 1)),
        )
        y = np.concatenate(np.einsum("gnchwij,gkcij->gnkhw", patches, weights), 1)
        dx = scatter(
            np.concatenate(np.einsum("gnkhw,gkcij->gnchwij", grads, weights), 1), x.values, *window
        )
        dw = np.concatenate(np.einsum("gnchwij,gnkhw->gkcij", patches, grads))[flip]
        dnn.expect("ConvolutionForward", [], [x, w, *tail], y, layout)
        dnn.expect("ConvolutionBackwardData", [], [w, dy, *tail], dx, layout)
        dnn.expect("ConvolutionBackwardFilter", [], [x, dy, *tail], dw, layout, "Filter")
    dnn.expect("ConvolutionBackwardBias", [], [dy], dy.values.sum((0, 2, 3), keepdims=True))
    dnn.cuda.cudnnSetConvolutionGroupCount(convolution, 3)
    assert (
        dnn.cuda.status(
            "cudnnGetConvolution2dForwardOutputDim", convolution, x.descriptor, w.descriptor, *shape
        )
        in BAD_PARAM
    )


def check_pooling(dnn):
    windows_to_try = (((2, 2), (0, 0), (2, 2)), ((3, 2), (1, 1), (2, 1)))
    for window, mode, layout in product(windows_to_try, range(4), (NCHW, NHWC)):
        x = dnn.random((2, 3, 7, 8), layout)
        pooling = dnn.describe("Pooling", "2d", mode, 0, *(n for pair in window for n in pair))
        patches = windows(x.values, *window, outside=-9)
        largest, inside = patches == patches.max((4, 5), keepdims=True), patches > -9
        counted = (largest, patches < 9, inside, largest)[mode]
        shares = counted * inside / counted.sum((4, 5), keepdims=True)
        y = (patches * shares).sum((4, 5))
        dy = dnn.random(y.shape, layout)
        dx = scatter(shares * dy.values[..., None, None], x.values, *window)
        dnn.expect("PoolingForward", [pooling], [x], y, layout)
        dnn.expect("PoolingBackward", [pooling], [Tensor(dnn, y, layout), dy, x], dx, layout)


def expect_with_gradient(dnn, name, options, function, backward_takes_x):
    """The gradient comes from central differences of `function`, in extended precision."""
    x, dy = dnn.random((2, 5, 3, 2)), dnn.random((2, 5, 3, 2))
    point, step = x.values.astype(np.longdouble), 2.0**-14
    nudges = np.eye(point.size).reshape(-1, *point.shape) * step

    def slope(nudge):
        near, far = (function(point + k * nudge) - function(point - k * nudge) for k in (1, 2))
        return ((8 * near - far) * dy.values).sum() / (12 * step)

    y, dx = function(point), np.reshape([slope(nudge) for nudge in nudges], point.shape)
    dnn.expect(name + "Forward", options, [x], y)
    dnn.expect(name + "Backward", options, [Tensor(dnn, y), dy, *[x] * backward_takes_x], dx)


def check_activation(dnn):
    functions = (
        lambda x: 1 / (1 + np.exp(-x)),
        lambda x: np.maximum(x, 0),
        np.tanh,
        lambda x: np.clip(x, 0, 0.75),
        lambda x: np.where(x > 0, x, 0.75 * np.expm1(x)),
    )
    for mode, function in enumerate(functions):
        activation = dnn.describe("Activation", "", mode, 0, c_double(0.75))
        expect_with_gradient(dnn, "Activation", [activation], function, True)


def check_softmax(dnn):
    for algorithm, (mode, axes) in product(range(3), enumerate(((1, 2, 3), 1))):

        def softmax(x, algorithm=algorithm, axes=axes):
            shares = np.exp(x) / np.exp(x).sum(axes, keepdims=True)
            return np.log(shares) if algorithm == 2 else shares

        expect_with_gradient(dnn, "Softmax", [algorithm, mode], softmax, False)


def check_tensors(dnn):
    shape = (2, 3, 4, 5)
    for size in ((1, 3, 1, 1), (1, 3, 4, 5), shape):
        x = dnn.random(size)
        dnn.expect("AddTensor", [], [x], np.broadcast_to(x.values, shape))
    dnn.expect("TransformTensor", [], [x], x.values, NHWC)
    for name, wanted in (("cudnnScaleTensor", x.values * 3), ("cudnnSetTensor", np.full(shape, 3))):
        getattr(dnn.cuda, name)(dnn.handle, x.descriptor, x.device, np.array(3, dnn.dtype))
        dnn.cuda.expect(name, x.get(), wanted)


def main(dtype, *libraries):
    dnn = Dnn(Cuda(libraries), dtype)
    for check in (check_tensors, check_activation, check_softmax, check_pooling, check_convolution):
        check(dnn)
    print(dnn.cuda.checks, "results match")


if __name__ == "__main__":
    main(*sys.argv[1:])
