"""Writes the classifier as Vitis AI's quantiser does: float operators, with a `fix` after each 8-bit value."""

import math
from pathlib import Path

import numpy as np

from samples.network import INPUT, LAYERS, Layer, Values

AttributeValue = bool | int | str | bytes | list[int]


def varint(number: int) -> bytes:
    number %= 1 << 64
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    payload = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(payload)) + payload


def attribute(name: str, value: AttributeValue) -> bytes:
    if isinstance(value, list):
        encoded = field(14, field(1, b"".join(map(varint, value))))
    elif isinstance(value, bytes):
        encoded = field(12, field(1, value))
    else:
        encoded = field({bool: 4, int: 5, str: 11}[type(value)], value)
    return field(3, field(1, name) + field(2, encoded))


class Graph:
    def __init__(self, values: Values, calibration: Values) -> None:
        self.values, self.calibration = values, calibration
        self.nodes: dict[str, bytes] = {}

    def add(self, name: str, kind: str, like: str, operands: dict[str, list[str]], **attributes: AttributeValue) -> str:
        float_type = field(5, 4) + field(6, 32)
        tensor = field(1, name) + field(2, b"".join(map(varint, self.values[like].shape))) + float_type
        arguments = (field(4, field(1, key) + b"".join(field(2, op) for op in ops)) for key, ops in operands.items())
        settings = (attribute(key, value) for key, value in attributes.items())
        self.nodes[name] = b"".join([field(1, name), field(2, kind), *settings, *arguments, field(5, tensor)])
        return name

    def fix(self, name: str) -> str:
        point = math.floor(math.log2(127 / np.abs(self.calibration[name]).max()))
        return self.add(
            f"{name}_fix",
            "fix",
            name,
            {"input": [name]},
            fix_point=point,
            bit_width=8,
            if_signed=True,
            round_mode="DPU_ROUND",
        )

    def source(self, name: str, kind: str, **attributes: AttributeValue) -> str:
        return self.fix(
            self.add(name, kind, name, {}, shape=list(self.values[name].shape), data_type="FLOAT32", **attributes)
        )

    def constant(self, name: str) -> str:
        return self.source(name, "const", data=self.values[name].tobytes())

    def add_layer(self, layer: Layer) -> None:
        operands = {"input": [f"{name}_fix" for name in layer.inputs]}
        settings: dict[str, AttributeValue] = {}
        match layer.kind:
            case "conv":
                operands |= {"weights": [self.constant(layer.weights)], "bias": [self.constant(layer.bias)]}
                settings = {"kernel": [3, 3], "stride": [1, 1], "dilation": [1, 1], "pad_mode": "FLOOR", "pad": [1] * 4}
            case "pool":
                settings = {"kernel": [2, 2], "stride": [2, 2], "pad_mode": "FLOOR", "pad": [0] * 4, "global": False}
            case "flatten":
                settings = {"start_axis": 1, "end_axis": 3}
            case "dense":
                operands = {
                    "input": [*operands["input"], self.constant(layer.weights)],
                    "bias": [self.constant(layer.bias)],
                }
                settings = {"transpose_a": False, "transpose_b": True}
            case "softmax":
                settings = {"axis": 1}
        kind = {"conv": "conv2d", "pool": "maxpool2d", "dense": "matmul"}.get(layer.kind, layer.kind)
        linear = self.add(f"{layer.name}/linear" if layer.relu else layer.name, kind, layer.name, operands, **settings)
        if layer.relu:
            self.add(layer.name, "relu", layer.name, {"input": [linear]})
        if layer.kind != "softmax":
            self.fix(layer.name)


def write_xmodel(values: Values, calibration: Values, path: Path) -> None:
    """The calibration values, of many images, decide the fix points."""
    graph = Graph(values, calibration)
    graph.source(INPUT, "data")
    for layer in LAYERS:
        graph.add_layer(layer)
    root = field(1, "root") + b"".join(field(3, name) for name in graph.nodes)
    path.write_bytes(
        b"".join([field(1, "digits"), *(field(5, node) for node in graph.nodes.values()), field(10, root)])
    )
