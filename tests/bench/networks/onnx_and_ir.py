"""Channels first, with batch norms and activations as nodes of their own, as PyTorch exports them."""

import numpy as np
import onnx
from bench.networks.architectures import EPSILON
from formats.openvino.oracle import CORE, op, ov
from onnx import helper, numpy_helper


def channels_first(shape):
    return (shape[0], shape[3], *shape[1:3]) if len(shape) == 4 else shape


def onnx_of(graph):
    """Returns the model, and the name of each layer's result."""
    nodes, constants = [], []

    def node(kind, *inputs, **attributes):
        names = [x if isinstance(x, str) else constant(x) for x in inputs]
        nodes.append(
            helper.make_node(kind, names, [f"t{len(nodes)}"], f"{layer.name}/{kind}_{len(nodes)}", **attributes)
        )
        return nodes[-1].output[0]

    def constant(array):
        constants.append(numpy_helper.from_array(np.asarray(array), f"c{len(constants)}"))
        return constants[-1].name

    names = {"input": "input"}
    for layer in graph.layers:
        x, *others = (names[source.name] for source in layer.inputs)
        if "kernel" in layer.fields:
            window = {"kernel_shape": [layer.kernel] * 2, "strides": [layer.stride] * 2, "pads": [layer.pad] * 4}
        match layer.kind:
            case "conv":
                group = layer.shape[3] if layer.depthwise else 1
                bias = [layer.bias] if layer.scale is None else []
                y = node("Conv", x, layer.weights.transpose(0, 3, 1, 2), *bias, group=group, **window)
                if not bias:
                    mean = np.zeros_like(layer.bias)
                    y = node(
                        "BatchNormalization", y, layer.scale, layer.bias, mean, mean + 1 - EPSILON, epsilon=EPSILON
                    )
            case "max_pool":
                y = node("MaxPool", x, **window)
            case "add" | "matmul":
                y = node("Add" if layer.kind == "add" else "MatMul", x, *others)
            case "concat":
                y = node("Concat", x, *others, axis=1)
            case "mean":
                y = node("Flatten", node("GlobalAveragePool", x))
            case "dense":
                y = node("Add", node("MatMul", x, layer.weights.T), layer.bias)
            case "layer_norm":
                y = node("LayerNormalization", x, layer.scale, layer.bias, epsilon=EPSILON)
            case "reshape":
                y = node("Reshape", x, layer.shape)
            case "transpose":
                y = node("Transpose", x, perm=layer.order)
            case "scale":
                y = node("Mul", x, np.float32(layer.factor))
            case "softmax" | "gelu":
                y = node(layer.kind.title(), x)
        if top := layer.fields.get("top"):
            y = node("Relu", y) if top == np.inf else node("Clip", y, np.float32(0), np.float32(top))
        names[layer.name] = y
    ends = [
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, channels_first(end.shape))]
        for name, end in (("input", graph.input), (y, layer))
    ]
    body = helper.make_graph(nodes, "network", *ends, constants)
    return helper.make_model(body, opset_imports=[helper.make_opsetid("", 20)], ir_version=9), names


def write_onnx(graph, path):
    onnx.save(onnx_of(graph)[0], path)


def write_ir(graph, path, fix_points=None):
    """With fix points, a FakeQuantize follows the input, each convolution and each sum, as a quantiser leaves them."""
    source, names = onnx_of(graph)
    model = CORE.read_model(source.SerializeToString())
    outputs = {name: node.output(0) for node in model.get_ordered_ops() for name in node.output(0).get_names()}
    for layer in [graph.input, *graph.layers] if fix_points else []:
        if layer.kind in ("input", "conv", "add"):
            output = outputs[names[layer.name]]
            readers = output.get_target_inputs()
            # 256 steps, not 255, keep the arithmetic exact: otherwise no two runtimes agree on a deep network.
            bound = 128 * 2.0 ** -fix_points[layer.name]
            quantized = op("FakeQuantize", 1, output, -bound, bound, -bound, bound, levels=257)
            for reader in readers:
                reader.replace_source_output(quantized.output(0))
    ov.save_model(model, path, compress_to_fp16=False)
