"""Vitis AI's float operators, with or without the `fix` that its quantiser puts after each layer and each weight."""

import numpy as np
from bench.networks.graph import fix_point_of, folded_weights
from formats.xmodel.cases import Network, fixed_point

from formats.xmodel import wire


def write_xmodel(graph, path, image, fixes=False):
    """Returns NumPy's output for the image, and the fix points that the image calibrated, by layer."""
    net, points = Network(), {}

    def fixed(x, name=None):
        if not fixes:
            return x
        points[name] = fix_point_of(net.values[x])
        return net.add("fix", x, fixed_point(points[name]))

    def constant(array):
        return fixed(net.hold(array, "const"))

    names = {"input": fixed(net.hold(image, "data"), "input")}
    for layer in graph.layers:
        x, *others = (names[source.name] for source in layer.inputs)
        if "kernel" in layer.fields:
            sizes = {"kernel": [layer.kernel] * 2, "stride": [layer.stride] * 2, "pad": [layer.pad] * 4}
            window = sizes | {"pad_mode": "FLOOR"}
        match layer.kind:
            case "conv":
                weights = folded_weights(layer).transpose(3, 1, 2, 0) if layer.depthwise else folded_weights(layer)
                kind = "depthwise-conv2d" if layer.depthwise else "conv2d"
                y = net.add(kind, x, window, weights=constant(weights), bias=constant(layer.bias))
            case "max_pool":
                y = net.add("maxpool2d", x, window)
            case "add":
                y = net.add("add", [x, *others])
            case "concat":
                y = net.add("concat", [x, *others], {"axis": 3})
            case "mean":
                y = net.add("reduction_mean", x, {"axis": [1, 2], "keep_dims": False})
            case "dense":
                sides = {"transpose_a": False, "transpose_b": True}
                y = net.add("matmul", [x, constant(layer.weights)], sides, bias=constant(layer.bias))
        if top := layer.fields.get("top"):
            y = net.add("relu" if top == np.inf else "relu6", y)
        # A mean is rounded, so a `fix` after it could fall either way.
        names[layer.name] = y if layer.kind in ("mean", "dense") else fixed(y, layer.name)
    path.write_bytes(wire.write(net.ops, {"return_ops": [names[layer.name]]}))
    return net.values[names[layer.name]], points
