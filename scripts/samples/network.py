"""The classifier as a list of layers, with its forward and backward passes in NumPy. Images are NHWC."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[np.float32]
Values = dict[str, Array]


@dataclass(frozen=True)
class Layer:
    """`conv` is 3×3 and keeps the size, `pool` is a 2×2 maximum. A layer's output has its name."""

    name: str
    kind: Literal["conv", "add", "pool", "flatten", "dense", "softmax"]
    inputs: tuple[str, ...]
    relu: bool = False

    @property
    def weights(self) -> str:
        return f"{self.name}/weights"

    @property
    def bias(self) -> str:
        return f"{self.name}/bias"


INPUT = "image"
LAYERS = (
    Layer("stem/conv", "conv", (INPUT,), relu=True),
    Layer("block/conv1", "conv", ("stem/conv",), relu=True),
    Layer("block/conv2", "conv", ("block/conv1",)),
    Layer("block/add", "add", ("stem/conv", "block/conv2"), relu=True),
    Layer("head/pool", "pool", ("block/add",)),
    Layer("head/flatten", "flatten", ("head/pool",)),
    Layer("head/dense", "dense", ("head/flatten",)),
    Layer("scores", "softmax", ("head/dense",)),
)
OUTPUT = LAYERS[-1].name
# Convolutions are [out, height, width, in], the dense layer [out, in].
WEIGHT_SHAPES = {
    "stem/conv": (12, 3, 3, 1),
    "block/conv1": (12, 3, 3, 12),
    "block/conv2": (12, 3, 3, 12),
    "head/dense": (10, 192),
}


def initial_parameters(random: np.random.Generator) -> Values:
    parameters = {}
    for layer in LAYERS:
        if shape := WEIGHT_SHAPES.get(layer.name):
            parameters[layer.weights] = random.normal(0, np.sqrt(1 / np.prod(shape[1:])), shape).astype(np.float32)
            parameters[layer.bias] = np.zeros(shape[0], np.float32)
    return parameters


def windows(images: Array) -> Array:
    """[N, H, W, C, 3, 3]"""
    padded = np.pad(images, ((0, 0), (1, 1), (1, 1), (0, 0)))
    return sliding_window_view(sliding_window_view(padded, 3, axis=1), 3, axis=2)


def convolve(images: Array, weights: Array) -> Array:
    return np.tensordot(windows(images), weights, axes=((4, 5, 3), (1, 2, 3)))


def forward(parameters: Values, images: Array) -> Values:
    """The parameters and every layer's output."""
    values = {**parameters, INPUT: images}
    for layer in LAYERS:
        x = values[layer.inputs[0]]
        match layer.kind:
            case "conv":
                y = convolve(x, values[layer.weights]) + values[layer.bias]
            case "add":
                y = x + values[layer.inputs[1]]
            case "pool":
                y = x.reshape(len(x), x.shape[1] // 2, 2, x.shape[2] // 2, 2, -1).max(axis=(2, 4))
            case "flatten":
                y = x.reshape(len(x), -1)
            case "dense":
                y = x @ values[layer.weights].T + values[layer.bias]
            case "softmax":
                powers = np.exp(x - x.max(axis=1, keepdims=True))
                y = powers / powers.sum(axis=1, keepdims=True)
        values[layer.name] = np.maximum(y, 0) if layer.relu else y
    return values


def gradients(values: Values, labels: NDArray[np.int64]) -> Values:
    """Of the mean cross-entropy, for every value of a forward pass."""
    result = {name: np.zeros_like(value) for name, value in values.items()}
    for layer in reversed(LAYERS):
        x, y = values[layer.inputs[0]], values[layer.name]
        dy = result[layer.name] * (y > 0) if layer.relu else result[layer.name]
        match layer.kind:
            case "conv":
                result[layer.weights] = np.tensordot(dy, windows(x), axes=((0, 1, 2), (0, 1, 2))).transpose(0, 2, 3, 1)
                result[layer.bias] = dy.sum(axis=(0, 1, 2))
                dx = convolve(dy, values[layer.weights][:, ::-1, ::-1].transpose(3, 1, 2, 0))
            case "add":
                dx = dy
            case "pool":
                dx = dy.repeat(2, 1).repeat(2, 2) * (x == y.repeat(2, 1).repeat(2, 2))
            case "flatten":
                dx = dy.reshape(x.shape)
            case "dense":
                result[layer.weights], result[layer.bias] = dy.T @ x, dy.sum(axis=0)
                dx = dy @ values[layer.weights]
            case "softmax":
                dx = (y - np.eye(10, dtype=np.float32)[labels]) / len(y)
        for name in layer.inputs:
            result[name] += dx
    return result
