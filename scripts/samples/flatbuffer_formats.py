"""Writes the classifier as TOSA 1.0 and as MindSpore Lite, through their JSON forms and flatc."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from samples.network import INPUT, LAYERS, OUTPUT, Array, Layer, Values

Json = dict[str, Any]


def compile_json(model: Json, schema: Path, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "model.json")
        text.write_text(json.dumps(model))
        subprocess.run(["flatc", "--binary", "--no-warnings", "-o", folder, schema, text], check=True)
        text.unlink()
        path.write_bytes(next(Path(folder).iterdir()).read_bytes())


def byte_list(values: ArrayLike, dtype: str = "<f4") -> list[int]:
    return list(np.asarray(values, dtype).tobytes())


class TosaBlock:
    def __init__(self) -> None:
        self.operators: list[Json] = []
        self.tensors: list[Json] = []
        self.shapes: list[Json] = []

    def operator(self, op: str, table: str, inputs: list[str], name: str, **fields: Any) -> str:
        attribute = {"attribute_type": f"{table}Attribute", "attribute": fields}
        self.operators.append({"op": op, **attribute, "inputs": inputs, "outputs": [name]})
        return name

    def compute(self, op: str, table: str, inputs: list[str], name: str, shape: tuple[int, ...], **fields: Any) -> str:
        self.tensors.append({"name": name, "shape": shape, "type": "FP32"})
        return self.operator(op, table, inputs, name, **fields)

    def constant(self, name: str, array: Array) -> str:
        self.tensors.append({"name": name, "shape": array.shape, "type": "FP32", "data": byte_list(array)})
        return self.operator("CONST", "Const", [], name)

    def reshape(self, x: str, name: str, shape: tuple[int, ...]) -> str:
        self.shapes.append({"name": f"{name}/shape", "rank": len(shape), "data": byte_list(shape, "<i8")})
        target = self.operator("CONST_SHAPE", "ConstShape", [], f"{name}/shape")
        return self.compute("RESHAPE", "Reshape", [x, target], name, shape)

    def convolve(self, layer: Layer, x: str, weights: Array, bias: Array, name: str, shape: tuple[int, ...]) -> str:
        zero = self.constant(f"{layer.name}/zero_point", np.zeros(1, np.float32))
        inputs = [x, self.constant(layer.weights, weights), self.constant(layer.bias, bias), zero, zero]
        window = {"pad": [weights.shape[1] // 2] * 4, "stride": [1, 1], "dilation": [1, 1]}
        return self.compute("CONV2D", "Conv2d", inputs, name, shape, **window, acc_type="FP32")

    def softmax(self, x: str, name: str, shape: tuple[int, ...]) -> None:
        largest = self.compute("REDUCE_MAX", "ReduceMax", [x], "softmax/max", (1, 1), axis=1, nan_mode="PROPAGATE")
        shifted = self.compute("SUB", "Sub", [x, largest], "softmax/sub", shape)
        powers = self.compute("EXP", "Exp", [shifted], "softmax/exp", shape)
        total = self.compute("REDUCE_SUM", "ReduceSum", [powers], "softmax/sum", (1, 1), axis=1)
        inverse = self.compute("RECIPROCAL", "Reciprocal", [total], "softmax/reciprocal", (1, 1))
        self.tensors.append({"name": "softmax/shift", "shape": [1], "type": "INT8", "data": [0]})
        self.compute("MUL", "Mul", [powers, inverse, self.operator("CONST", "Const", [], "softmax/shift")], name, shape)

    def add(self, layer: Layer, values: Values) -> None:
        x, shape = layer.inputs[0], values[layer.name].shape
        name = f"{layer.name}/linear" if layer.relu else layer.name
        match layer.kind:
            case "conv":
                self.convolve(layer, x, values[layer.weights], values[layer.bias], name, shape)
            case "add":
                self.compute("ADD", "Add", list(layer.inputs), name, shape)
            case "pool":
                window = {"kernel": [2, 2], "stride": [2, 2], "pad": [0] * 4}
                self.compute("MAX_POOL2D", "MaxPool2d", [x], name, shape, **window, nan_mode="PROPAGATE")
            case "flatten":
                self.reshape(x, name, (1, 1, *shape))
            case "dense":
                # TOSA 1.0 spells a dense layer as a 1×1 convolution.
                weights = values[layer.weights][:, None, None]
                self.reshape(
                    self.convolve(layer, x, weights, values[layer.bias], f"{name}/conv", (1, 1, *shape)), name, shape
                )
            case "softmax":
                self.softmax(x, name, shape)
        if layer.relu:
            bounds = {"min_val": byte_list(0), "max_val": byte_list(np.finfo(np.float32).max)}
            self.compute("CLAMP", "Clamp", [name], layer.name, shape, **bounds, nan_mode="PROPAGATE")


def write_tosa(values: Values, schemas: Path, path: Path) -> None:
    block = TosaBlock()
    block.tensors.append({"name": INPUT, "shape": values[INPUT].shape, "type": "FP32"})
    for layer in LAYERS:
        block.add(layer, values)
    main = {"name": "main", **vars(block), "inputs": [INPUT], "outputs": [OUTPUT]}
    version = {"_major": 1, "_minor": 0, "_patch": 0, "_draft": False}
    compile_json({"version": version, "regions": [{"name": "main", "blocks": [main]}]}, schemas / "tosa_1.fbs", path)


def mslite_primitive(layer: Layer, values: Values) -> tuple[str, Json]:
    activation = {"activation_type": "RELU" if layer.relu else "NO_ACTIVATION"}
    match layer.kind:
        case "conv":
            outputs, _, _, inputs = values[layer.weights].shape
            window = {
                "kernel_size": [3, 3],
                "stride": [1, 1],
                "dilation": [1, 1],
                "pad_mode": "SAME",
                "pad_list": [1] * 4,
            }
            channels = {"group": 1, "in_channel": inputs, "out_channel": outputs}
            return "Conv2DFusion", {"format": "NHWC", **window, **channels, **activation}
        case "add":
            return "AddFusion", activation
        case "pool":
            window = {"kernel_size": [2, 2], "strides": [2, 2], "pad": [0] * 4, "pad_mode": "VALID"}
            return "MaxPoolFusion", {"format": "NHWC", **window}
        case "flatten":
            return "Flatten", {}
        case "dense":
            return "FullConnection", {"has_bias": True}
        case "softmax":
            return "Softmax", {"axis": [1]}


def write_mslite(values: Values, schemas: Path, path: Path) -> None:
    float32, constant, computed = 43, 0, 2
    index = {name: position for position, name in enumerate(values)}
    tensors = {
        name: {"name": name, "nodeType": computed, "dataType": float32, "dims": value.shape, "format": "NHWC"}
        for name, value in values.items()
    }
    nodes = []
    for layer in LAYERS:
        parameters = [name for name in (layer.weights, layer.bias) if name in values]
        for name in parameters:
            tensors[name] |= {"nodeType": constant, "data": byte_list(values[name])}
        kind, fields = mslite_primitive(layer, values)
        operands = {
            "inputIndex": [index[name] for name in (*layer.inputs, *parameters)],
            "outputIndex": [index[layer.name]],
        }
        nodes.append({"name": layer.name, "primitive": {"value_type": kind, "value": fields}, **operands})
    inputs, outputs = [index[INPUT]], [index[OUTPUT]]
    members = {"nodeIndices": list(range(len(nodes))), "tensorIndices": list(index.values())}
    graph = {"name": "main", "inputIndices": inputs, "outputIndices": outputs, **members}
    model = {"name": "digits", "version": "2.0.0", "fmkType": 3, "inputIndex": inputs, "outputIndex": outputs}
    compile_json(
        model | {"nodes": nodes, "allTensors": list(tensors.values()), "subGraph": [graph]},
        schemas / "mslite.fbs",
        path,
    )
