"""Writes the classifier as OpenVINO IR, with OpenVINO's own writer. Images are NCHW there."""

from pathlib import Path

import numpy as np
import openvino as ov
from openvino import opset13 as ops

from samples.network import INPUT, LAYERS, OUTPUT, Array, Layer, Values


def constant(name: str, array: Array) -> ov.Node:
    return ops.constant(np.ascontiguousarray(array), name=name)


def node_of(layer: Layer, inputs: list[ov.Node], values: Values, name: str) -> ov.Node:
    x = inputs[0]
    match layer.kind:
        case "conv":
            weights = constant(layer.weights, values[layer.weights].transpose(0, 3, 1, 2))
            product = ops.convolution(x, weights, [1, 1], [1, 1], [1, 1], [1, 1], name=f"{layer.name}/product")
            return ops.add(product, constant(layer.bias, values[layer.bias][None, :, None, None]), name=name)
        case "add":
            return ops.add(x, inputs[1], name=name)
        case "pool":
            return ov.opset1.max_pool(x, [2, 2], [0, 0], [0, 0], [2, 2], name=name)
        case "flatten":
            channels_last = ops.transpose(x, ops.constant([0, 2, 3, 1], name=f"{name}/order"), name=f"{name}/transpose")
            return ops.reshape(channels_last, ops.constant([0, -1], name=f"{name}/shape"), True, name=name)
        case "dense":
            product = ops.matmul(x, constant(layer.weights, values[layer.weights]), False, True, name=f"{name}/product")
            return ops.add(product, constant(layer.bias, values[layer.bias][None]), name=name)
        case "softmax":
            return ops.softmax(x, 1, name=name)


def write_openvino(values: Values, path: Path) -> None:
    image = ops.parameter(values[INPUT].transpose(0, 3, 1, 2).shape, np.float32, name=INPUT)
    image.set_layout(ov.Layout("NCHW"))
    nodes: dict[str, ov.Node] = {INPUT: image}
    for layer in LAYERS:
        inputs = [nodes[name] for name in layer.inputs]
        node = node_of(layer, inputs, values, f"{layer.name}/linear" if layer.relu else layer.name)
        nodes[layer.name] = ops.relu(node, name=layer.name) if layer.relu else node
    for name, node in nodes.items():
        node.output(0).set_names({name})
    result = ops.result(nodes[OUTPUT], name=f"{OUTPUT}/result")
    ov.save_model(ov.Model([result], [image], "digits"), path, compress_to_fp16=False)
