"""timm's ResNet-18 as an ONNX model, for the converters that start from one."""

import onnx
from onnx import TensorProto, helper, numpy_helper


def network(weights):
    nodes = []

    def add(op_type, *inputs, **attributes):
        nodes.append(helper.make_node(op_type, inputs, [f"value_{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def layer(x, conv, norm, stride):
        size = weights[f"{conv}.weight"].shape[-1]
        x = add("Conv", x, f"{conv}.weight", kernel_shape=[size] * 2, strides=[stride] * 2, pads=[size // 2] * 4)
        return add("BatchNormalization", x, *(f"{norm}.{p}" for p in ["weight", "bias", "running_mean", "running_var"]))

    x = add("MaxPool", add("Relu", layer("x", "conv1", "bn1", 2)), kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for name in [f"layer{stage}.{block}" for stage in range(1, 5) for block in range(2)]:
        stride = 2 if f"{name}.downsample.0.weight" in weights else 1
        y = layer(add("Relu", layer(x, f"{name}.conv1", f"{name}.bn1", stride)), f"{name}.conv2", f"{name}.bn2", 1)
        x = add(
            "Relu", add("Add", y, layer(x, f"{name}.downsample.0", f"{name}.downsample.1", 2) if stride == 2 else x)
        )
    scores = add("Gemm", add("Flatten", add("GlobalAveragePool", x)), "fc.weight", "fc.bias", transB=1)

    ends = [
        [helper.make_tensor_value_info(n, TensorProto.FLOAT, s)]
        for n, s in [("x", [1, 3, 224, 224]), (scores, [1, 1000])]
    ]
    constants = [numpy_helper.from_array(value, name) for name, value in weights.items() if value.ndim > 0]
    graph = helper.make_graph(nodes, "main", *ends, constants)
    return onnx.shape_inference.infer_shapes(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)]))
