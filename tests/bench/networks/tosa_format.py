"""TOSA 1.0, in which batch norm, softmax, layer norm and GELU are spelled out."""

import numpy as np
from bench.networks.architectures import EPSILON
from bench.networks.graph import pads_of
from harness import ROOT
from samples.flatbuffer_formats import TosaBlock, byte_list, compile_json

KEEP_NAN = {"nan_mode": "PROPAGATE"}


class Writer:
    def __init__(self, shape):
        self.block = TosaBlock()
        self.block.tensors += [
            {"name": "input", "shape": shape, "type": "FP32"},
            {"name": "shift", "shape": [1], "type": "INT8", "data": [0]},
        ]
        self.block.operator("CONST", "Const", [], "shift")
        self.shapes = {"input": shape}
        self.zero = self.constant([0])

    def named(self, shape):
        name = f"t{len(self.shapes)}"
        self.shapes[name] = shape
        return name

    def constant(self, values):
        return self.block.constant(self.named(np.shape(values)), np.float32(values))

    def op(self, kind, inputs, shape=None, **fields):
        shape = shape or self.shapes[inputs[0]]
        table = kind.title().replace("_", "").replace("2D", "2d").replace("Matmul", "MatMul")
        return self.block.compute(kind, table, inputs, self.named(shape), shape, **fields)

    def binary(self, kind, x, y):
        if not isinstance(y, str):
            y = self.constant(np.reshape(y, (1,) * (len(self.shapes[x]) - 1) + (-1,)))
        return self.op(kind, [x, y, "shift"] if kind == "MUL" else [x, y])

    def reshape(self, x, shape):
        return self.block.reshape(x, self.named(shape), shape)

    def reduce(self, kind, x, axis, **fields):
        shape = self.shapes[x]
        return self.op(kind, [x], (*shape[:axis], 1, *shape[axis + 1 :]), axis=axis, **fields)

    def row_mean(self, x):
        return self.binary("MUL", self.reduce("REDUCE_SUM", x, 1), 1 / self.shapes[x][1])

    def matmul(self, a, b):
        return self.op("MATMUL", [a, b, self.zero, self.zero], (*self.shapes[a][:2], self.shapes[b][2]))

    def conv(self, layer, x):
        weights = layer.weights.transpose(1, 2, 0, 3) if layer.depthwise else layer.weights
        bias = layer.bias if layer.scale is None else np.zeros_like(layer.bias)
        inputs = [x, self.constant(weights), self.constant(bias), self.zero, self.zero]
        pads = pads_of(layer)
        if pads[1] < 0:
            # TOSA has no window that leaves cells over.
            kept = [1, *(side + pads[1] for side in self.shapes[x][1:3]), self.shapes[x][3]]
            bounds = [self.shape_operand(values) for values in ([0] * 4, kept)]
            inputs[0], pads = self.op("SLICE", [x, *bounds], tuple(kept)), [0] * 4
        window = {"pad": pads, "stride": [layer.stride] * 2, "dilation": [1, 1], "acc_type": "FP32"}
        y = self.op("DEPTHWISE_CONV2D" if layer.depthwise else "CONV2D", inputs, layer.shape, **window)
        return y if layer.scale is None else self.binary("ADD", self.binary("MUL", y, layer.scale), layer.bias)

    def shape_operand(self, values):
        name = self.named(())
        self.block.shapes.append({"name": name, "rank": len(values), "data": byte_list(values, "<i8")})
        return self.block.operator("CONST_SHAPE", "ConstShape", [], name)

    def layer(self, layer, x, *others):
        match layer.kind:
            case "conv":
                return self.conv(layer, x)
            case "max_pool":
                return self.op(
                    "MAX_POOL2D", [x], layer.shape, kernel=[3, 3], stride=[2, 2], pad=pads_of(layer), **KEEP_NAN
                )
            case "add":
                return self.binary("ADD", x, *others)
            case "matmul":
                return self.matmul(x, *others)
            case "concat":
                return self.op("CONCAT", [x, *others], layer.shape, axis=3)
            case "mean":
                window = {"kernel": self.shapes[x][1:3], "stride": [1, 1], "pad": [0] * 4, "acc_type": "FP32"}
                return self.reshape(
                    self.op("AVG_POOL2D", [x, self.zero, self.zero], (1, 1, *layer.shape), **window), layer.shape
                )
            case "dense":
                product = self.matmul(self.reshape(x, (1, *self.shapes[x])), self.constant(layer.weights.T[None]))
                return self.binary("ADD", self.reshape(product, layer.shape), layer.bias)
            case "layer_norm":
                centered = self.binary("SUB", x, self.row_mean(x))
                factor = self.op(
                    "RSQRT", [self.binary("ADD", self.row_mean(self.binary("MUL", centered, centered)), EPSILON)]
                )
                return self.binary(
                    "ADD", self.binary("MUL", self.binary("MUL", centered, factor), layer.scale), layer.bias
                )
            case "reshape":
                return self.reshape(x, layer.shape)
            case "transpose":
                return self.op("TRANSPOSE", [x], layer.shape, perms=layer.order)
            case "scale":
                return self.binary("MUL", x, layer.factor)
            case "softmax":
                powers = self.op("EXP", [self.binary("SUB", x, self.reduce("REDUCE_MAX", x, 2, **KEEP_NAN))])
                return self.binary("MUL", powers, self.op("RECIPROCAL", [self.reduce("REDUCE_SUM", powers, 2)]))
            case "gelu":
                gate = self.binary("ADD", self.op("ERF", [self.binary("MUL", x, 0.5**0.5)]), 1)
                return self.binary("MUL", self.binary("MUL", x, 0.5), gate)


def write_tosa(graph, path):
    writer = Writer(graph.input.shape)
    names = {"input": "input"}
    for layer in graph.layers:
        y = writer.layer(layer, *(names[source.name] for source in layer.inputs))
        if top := layer.fields.get("top"):
            y = writer.op("CLAMP", [y], min_val=byte_list(0), max_val=byte_list(top), **KEEP_NAN)
        names[layer.name] = y
    main = {"name": "main", **vars(writer.block), "inputs": ["input"], "outputs": [y]}
    model = {
        "version": {"_major": 1, "_minor": 0, "_patch": 0, "_draft": False},
        "regions": [{"name": "main", "blocks": [main]}],
    }
    compile_json(model, ROOT / "schemas" / "tosa_1.fbs", path)
