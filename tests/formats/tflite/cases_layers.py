"""Convolutions, products, pooling, normalisation and resizing."""

import numpy as np
from formats.tflite.graph import ALL_KINDS, NONE, RELU, RELU6, RELU_N1_TO_1, SAME, VALID, cases, schema

WINDOWS = [
    {"padding": SAME, "stride_h": 1, "stride_w": 1, "fused_activation_function": NONE},
    {"padding": SAME, "stride_h": 2, "stride_w": 3, "fused_activation_function": RELU6},
    {"padding": VALID, "stride_h": 2, "stride_w": 1, "fused_activation_function": RELU},
    {"padding": VALID, "stride_h": 1, "stride_w": 2, "fused_activation_function": RELU_N1_TO_1},
]


def layer(g, name, table, x, weights, channels, before=None, bias_type=None, **options):
    inputs = [x, weights] if before is None else [before, weights, x]
    g.case(name, [*inputs, g.bias(channels, x, weights, bias_type)], g.form(8), table, **options)


@cases(*ALL_KINDS, "hybrid")
def convolutions(g):
    for turn, window in enumerate(WINDOWS):
        dilations = {"dilation_h_factor": 1 + turn // 3, "dilation_w_factor": 1 + 2 * (turn == 0)}
        weights = g.weights(5, 3, 2, 4, axis=0 if turn else None)
        layer(g, "CONV_2D", "Conv2D", g.input(2, 8, 9, 4), weights, 5, **window, **dilations)
        channels = 4 * (1 + turn % 2)
        weights = g.weights(1, 3, 2, channels, axis=3)
        options = {**window, **dilations, "depth_multiplier": channels // 4}
        layer(g, "DEPTHWISE_CONV_2D", "DepthwiseConv2D", g.input(2, 8, 9, 4), weights, channels, **options)
    layer(g, "CONV_2D", "Conv2D", g.input(1, 6, 6, 6), g.weights(4, 3, 3, 3, axis=0), 4, **WINDOWS[0])
    layer(g, "CONV_2D", "Conv2D", g.input(1, 5, 5, 19), g.weights(17, 1, 1, 19, axis=0), 17, **WINDOWS[0])
    if g.kind in ("int8", "hybrid"):
        layer(g, "CONV_2D", "Conv2D", g.input(1, 6, 6, 4), g.weights(4, 3, 3, 4, axis=0, dtype="int4"), 4, **WINDOWS[0])
    if g.kind == "int16":
        narrow = {"bias_type": "int32", "quantized_bias_type": schema.TensorType.INT32, **WINDOWS[0]}
        layer(g, "CONV_2D", "Conv2D", g.input(1, 9, 9, 4), g.weights(8, 3, 3, 4, axis=0), 8, **narrow)


@cases(*ALL_KINDS, "hybrid")
def transposed_convolutions(g):
    for window, size in zip(WINDOWS, [(4, 5), (7, 15), (10, 8), (6, 12)], strict=True):
        weights = g.weights(3, 3, 4, 2, axis=0)
        layer(g, "TRANSPOSE_CONV", "TransposeConv", g.input(2, 4, 5, 2), weights, 3, [2, *size, 3], **window)


@cases("float32")
def volumes(g):
    for window in WINDOWS[1:3]:
        options = {**window, "stride_d": 2, "dilation_w_factor": 2}
        layer(g, "CONV_3D", "Conv3D", g.input(1, 5, 6, 7, 2), g.weights(2, 3, 2, 2, 3), 3, **options)
    for window, size in [(WINDOWS[1], (6, 8, 15)), (WINDOWS[2], (6, 9, 6))]:
        x, weights = g.input(1, 3, 4, 5, 2), g.weights(2, 3, 2, 3, 2)
        layer(g, "CONV_3D_TRANSPOSE", "Conv3D", x, weights, 3, [1, *size, 3], stride_d=2, **window)


@cases(*ALL_KINDS, "hybrid")
def products(g):
    for turn, activation in enumerate([NONE, RELU, RELU6, RELU_N1_TO_1]):
        options = {"keep_num_dims": turn == 1, "asymmetric_quantize_inputs": turn % 2 == 0}
        weights = g.weights(33, 20, axis=0 if turn > 1 else None)
        x = g.input(7, 9, 20)
        layer(g, "FULLY_CONNECTED", "FullyConnected", x, weights, 33, fused_activation_function=activation, **options)
    g.case("FULLY_CONNECTED", [g.input(1, 2, 3, 4), g.weights(5, 24), None], g.form(8), "FullyConnected")
    if g.kind in ("int8", "hybrid"):
        for dtype in ("int4", "int2"):
            layer(g, "FULLY_CONNECTED", "FullyConnected", g.input(3, 16), g.weights(6, 16, axis=0, dtype=dtype), 6)
    if g.kind == "uint8":
        return
    for adj_x, adj_y in [(False, False), (True, False), (False, True), (True, True)]:
        x = g.input(2, 1, *((6, 5) if adj_x else (5, 6)))
        shape = (3, *((4, 6) if adj_y else (6, 4)))
        y = g.weights(*shape[1:]) if g.kind == "hybrid" else g.input(*shape, reach=1)
        g.case(
            "BATCH_MATMUL", [x, y], g.form(8), "BatchMatMul", adj_x=adj_x, adj_y=adj_y, asymmetric_quantize_inputs=adj_x
        )


@cases(*ALL_KINDS)
def pools(g):
    for name in ["AVERAGE_POOL_2D", "MAX_POOL_2D"] + ["L2_POOL_2D"] * (g.kind == "float32"):
        for window in WINDOWS:
            g.case(name, [g.input(2, 7, 8, 5, reach=8)], None, "Pool2D", filter_height=3, filter_width=2, **window)


@cases(*ALL_KINDS)
def normalizations(g):
    def fixed(scale, zero_points):
        return {"dtype": g.dtype, "scale": scale, "zero_point": zero_points[g.dtype]} if g.kind != "float32" else None

    shares = fixed(2**-15 if g.kind == "int16" else 2**-8, {"int8": -128, "uint8": 0, "int16": 0})
    for beta, reach, length in [(1, 4, 10), (0.5, 40, 3), (2, 1, 300), (1, 12, 1)]:
        g.case("SOFTMAX", [g.input(2, 20, length, reach=reach)], shares, "Softmax", beta=beta)
        if g.kind != "int16":
            g.case("LOG_SOFTMAX", [g.input(40, length, reach=reach)], fixed(1 / 16, {"int8": 127, "uint8": 255}))
            g.case("L2_NORMALIZATION", [g.input(40, length)], fixed(1 / 128, {"int8": 0, "uint8": 128}), "L2Norm")
    if g.kind == "int8":
        wide = {"dtype": "int16", "scale": 2**-16, "zero_point": -32768}
        g.case("SOFTMAX", [g.input(20, 10)], wide, "Softmax", beta=1)


@cases("int8", "uint8")
def factors_near_a_tie(g):
    """With these scales, multiplying them in float32 would change a few results."""
    numbers, scales = np.arange(128).astype(g.dtype), (0.974, 0.824, 79.2)
    x, result = g.feed(numbers.reshape(1, 1, 128, 1), scale=scales[0]), {"dtype": g.dtype, "scale": scales[2]}
    weights = g.constant(numbers.reshape(128, 1, 1, 1), g.dtype, scale=scales[1])
    g.case(
        "CONV_2D", [x, weights, g.constant([0] * 128, scale=x.scale * weights.scale)], result, "Conv2D", **WINDOWS[0]
    )
    if g.kind == "int8":
        g.case("BATCH_MATMUL", [x, g.feed(numbers.reshape(1, 128), scale=scales[1])], result, "BatchMatMul")


@cases(*ALL_KINDS)
def resizing(g):
    for name, table in [("RESIZE_BILINEAR", "ResizeBilinear"), ("RESIZE_NEAREST_NEIGHBOR", "ResizeNearestNeighbor")]:
        for options in [{}, {"align_corners": True}, {"half_pixel_centers": True}]:
            for size in [[12, 14], [4, 3], [1, 41]]:
                g.case(name, [g.input(2, 6, 7, 3), size], None, table, **options)
        g.case(name, [g.input(1, 3, 3, 2), g.integers(2, 9, 2)], None, table)
