"""A network as a list of layers, in no file format. Images are NHWC and weights [out, height, width, in]."""

from dataclasses import dataclass, field

import numpy as np


@dataclass
class Layer:
    name: str
    kind: str
    inputs: list
    shape: tuple
    fields: dict = field(default_factory=dict)

    def __getattr__(self, key):
        return self.fields[key]


class Graph:
    def __init__(self, shape):
        self.random = np.random.default_rng(0)
        self.input = Layer("input", "input", [], shape)
        self.layers = []

    def add_layer(self, kind, inputs, shape=None, **fields):
        self.layers.append(Layer(f"{kind}_{len(self.layers)}", kind, inputs, shape or inputs[0].shape, fields))
        return self.layers[-1]

    def normal(self, shape, deviation, mean=0):
        return (self.random.standard_normal(shape, np.float32) * deviation + mean).astype(np.float32)

    def conv(self, x, channels, kernel, stride=1, pad=None, depthwise=False, norm=True, top=np.inf):
        """With a batch norm or a bias, and a clamp from 0 to `top` unless that is None."""
        pad = kernel // 2 if pad is None else pad
        depth = 1 if depthwise else x.shape[3]
        side = (x.shape[1] + 2 * pad - kernel) // stride + 1
        return self.add_layer(
            "conv",
            [x],
            (1, side, side, channels),
            weights=self.normal((channels, kernel, kernel, depth), np.sqrt(1.5 / (kernel * kernel * depth))),
            scale=self.normal(channels, 0.1, 1) if norm else None,
            bias=self.normal(channels, 0.1),
            kernel=kernel,
            stride=stride,
            pad=pad,
            depthwise=depthwise,
            top=top,
        )

    def max_pool(self, x, pad):
        side = (x.shape[1] + 2 * pad - 3) // 2 + 1
        return self.add_layer("max_pool", [x], (1, side, side, x.shape[3]), kernel=3, stride=2, pad=pad)

    def add(self, a, b, top=None):
        return self.add_layer("add", [a, b], top=top)

    def concat(self, a, b):
        return self.add_layer("concat", [a, b], (*a.shape[:3], a.shape[3] + b.shape[3]))

    def mean(self, x):
        return self.add_layer("mean", [x], (1, x.shape[3]))

    def dense(self, x, width):
        weights = self.normal((width, x.shape[-1]), np.sqrt(1 / x.shape[-1]))
        return self.add_layer("dense", [x], (x.shape[0], width), weights=weights, bias=self.normal(width, 0.1))

    def layer_norm(self, x):
        width = x.shape[-1]
        return self.add_layer("layer_norm", [x], scale=self.normal(width, 0.1, 1), bias=self.normal(width, 0.1))

    def reshape(self, x, shape):
        return self.add_layer("reshape", [x], shape)

    def transpose(self, x, order):
        return self.add_layer("transpose", [x], tuple(x.shape[axis] for axis in order), order=order)

    def matmul(self, a, b):
        return self.add_layer("matmul", [a, b], (*a.shape[:-1], b.shape[-1]))


def folded_weights(conv):
    return conv.weights if conv.scale is None else conv.weights * conv.scale[:, None, None, None]


def fix_point_of(values):
    """The most binary places with which they fit a byte."""
    return int(np.floor(np.log2(127 / np.abs(values).max())))


def round_weights(graph):
    """To bytes times a power of two. On activations of that form too, every sum is exact in any order."""

    def rounded(values):
        factor = 2.0 ** fix_point_of(values)
        return np.rint(values * factor) / factor

    for layer in graph.layers:
        if layer.kind == "conv":
            layer.fields |= {"weights": rounded(folded_weights(layer)), "scale": None, "bias": rounded(layer.bias)}


def pads_of(layer):
    """Before and after on each axis, without what no window reaches."""
    after = (layer.shape[1] - 1) * layer.stride + layer.kernel - layer.pad - layer.inputs[0].shape[1]
    return [layer.pad, after] * 2
