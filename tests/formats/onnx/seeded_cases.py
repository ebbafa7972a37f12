"""Nodes for onnxruntime to judge: the forms of older opsets, and shapes that the node tests do not have.

A family yields nodes for the opset of its Draw. An operand is an array, which becomes an input, or `fixed`.
"""

import itertools
from dataclasses import dataclass

import numpy as np
from formats.onnx.oracle import graph_of
from onnx import TensorProto, helper


@dataclass
class Fixed:
    array: np.ndarray


def fixed(values, dtype=np.int64):
    return Fixed(np.array(values, dtype))


def node(op_type, *operands, outputs=1, **attributes):
    """As a graph. Attributes that are None are left out."""
    names = ["" if operand is None else f"x{i}" for i, operand in enumerate(operands)]
    results = [f"y{i}" for i in range(outputs)]
    given = dict(zip(names, operands, strict=True))
    inputs = {name: value for name, value in given.items() if isinstance(value, np.ndarray)}
    constants = {name: value.array for name, value in given.items() if isinstance(value, Fixed)}
    return graph_of([helper.make_node(op_type, names, results, **attributes)], inputs, results, constants), inputs


class Draw:
    def __init__(self, opset, seed):
        self.opset = opset
        self.rng = np.random.default_rng([opset, seed])

    def reals(self, *shape):
        return np.array(self.rng.normal(size=shape), np.float32)

    def integers(self, dtype, *shape):
        return self.rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)

    def sizes(self, count, low, high):
        return self.rng.integers(low, high + 1, count).tolist()

    def since(self, opset, value):
        return value if self.opset >= opset else None

    def with_list(self, op_type, x, name, values, input_since, **attributes):
        if self.opset >= input_since:
            return node(op_type, x, fixed(values), **attributes)
        return node(op_type, x, **{name: values}, **attributes)

    def scale(self, dtype, low=0.01, high=0.05):
        """A scale and a zero point."""
        return fixed(self.rng.uniform(low, high), np.float32), Fixed(self.integers(dtype) // dtype(4))


def windows(d):
    for rank, auto_pad in itertools.product((1, 2, 3), ("NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID")):
        kernel, groups = d.sizes(rank, 2, 3), d.sizes(1, 1, 3)[0]
        x = d.reals(2, 2 * groups, *d.sizes(rank, 5, 8))
        is_stated = auto_pad == "NOTSET"
        window = {
            "auto_pad": auto_pad,
            "strides": d.sizes(rank, 1, 2),
            "pads": d.sizes(2 * rank, 0, 1) if is_stated else None,
        }
        dilations = d.sizes(rank, 1, 2) if is_stated else None
        bias = d.reals(3 * groups)
        yield node("Conv", x, d.reals(3 * groups, 2, *kernel), bias, group=groups, dilations=dilations, **window)
        extra = [stride - 1 for stride in window["strides"]] if is_stated else None
        weights = d.reals(2 * groups, 3, *kernel)
        yield node("ConvTranspose", x, weights, bias, group=groups, dilations=dilations, output_padding=extra, **window)
        window |= {"kernel_shape": kernel, "ceil_mode": d.since(10, int(is_stated))}
        indices = {"outputs": 2, "storage_order": rank % 2} if d.opset >= 8 else {}
        yield node("MaxPool", x, dilations=d.since(10, dilations), **window, **indices)
        for counts_pads in (0, 1):
            yield node("AveragePool", x, count_include_pad=counts_pads, **window)
        yield node("LpPool", x, p=3, **window | {"ceil_mode": None})
    x = d.reals(1, 2, 4, 5)
    yield node("ConvTranspose", x, d.reals(2, 3, 3, 3), strides=[2, 2], output_shape=[8, 10])
    yield node("GlobalAveragePool", d.reals(2, 3, 1))
    yield node("GlobalMaxPool", d.reals(2, 3, 2, 1, 3))
    regions = fixed([[0, 0, 0, 8, 6], [0, 2, 1, 5, 7]], np.float32)
    if d.opset < 22:
        yield node("MaxRoiPool", x, regions, pooled_shape=[2, 3], spatial_scale=0.5)
    if d.opset >= 9:
        places = fixed(d.rng.permutation(25)[:4].reshape(1, 1, 2, 2))
        yield node("MaxUnpool", d.reals(1, 1, 2, 2), places, fixed([1, 1, 5, 5]), kernel_shape=[2, 2], strides=[2, 2])
    for mode in ("avg", "max") if 10 <= d.opset < 22 else ():
        corners = np.float32(np.sort(d.rng.uniform(-1, 11, (3, 2, 2)), axis=1).reshape(3, 4))
        bins = {"output_height": 2, "output_width": 3, "sampling_ratio": 2, "spatial_scale": 0.5}
        yield node("RoiAlign", d.reals(2, 3, 4, 5), corners, fixed([1, 0, 1]), mode=mode, **bins)


def resizing(d):
    x = d.reals(1, 2, 5, 7)
    for mode in ("nearest", "linear"):
        if d.opset < 9:
            yield node("Upsample", x, mode=mode, scales=[1.0, 1.0, 2.0, 1.5])
        elif d.opset == 9:
            yield node("Upsample", x, fixed([1, 1, 3, 1.5], np.float32), mode=mode)
        elif d.opset == 10:
            yield node("Resize", x, fixed([1, 1, 0.6, 2.5], np.float32), mode=mode)
    if d.opset < 11:
        return
    nothing = fixed([], np.float32) if d.opset < 13 else None
    mappings = ["half_pixel", "pytorch_half_pixel", "asymmetric", "align_corners"]
    for mode, mapping in itertools.product(
        ("nearest", "linear", "cubic"), mappings + ["half_pixel_symmetric"] * (d.opset >= 19)
    ):
        form = {"mode": mode, "coordinate_transformation_mode": mapping}
        yield node("Resize", x, nothing, fixed([1, 1, 0.7, 1.7], np.float32), **form)
        yield node("Resize", x, nothing, nothing, fixed([1, 2, 1, 16]), **form)


def arrangement(d):
    x = d.reals(2, 1, 5, 4)
    yield d.with_list("Squeeze", x, "axes", [1], 13)
    yield d.with_list("Unsqueeze", x, "axes", [5, 0], 13)
    yield d.with_list("Split", x, "split", [1, 0, 4], 13, axis=2, outputs=3)
    yield node("Split", x, axis=3, outputs=2, num_outputs=d.since(18, 2))
    yield node("Squeeze", d.reals(1, 1))
    yield node("Flatten", x, axis=4)
    yield node("Reshape", x, fixed([0, -1, 2]))
    yield node("Concat", x, d.reals(2, 0, 5, 4), x, axis=1)
    yield node("Gather", x, fixed([[-1, 0]], np.int32), axis=2)
    yield node("Tile", x, fixed([1, 3, 0, 2]))
    yield node("DepthToSpace", d.reals(1, 8, 2, 3), blocksize=2, mode=d.since(11, "CRD"))
    for mode in ("constant", "edge", "reflect"):
        yield d.with_list("Pad", x, "pads", [0, 0, -1, 2, 0, 0, 3, 1], 11, mode=mode)
    if d.opset < 10:
        yield node("Slice", x, starts=[1, -3], ends=[2**40, -1], axes=[2, 3])
        yield node("TopK", x, k=2, axis=2, outputs=2)
    else:
        yield node("Slice", x, fixed([-1, 9]), fixed([-(2**63), 0]), fixed([2, -1]), fixed([-2, -1]))
        yield node("TopK", x, fixed([2]), axis=2, outputs=2)
    if d.opset >= 9:
        yield node("Expand", x, fixed([3, 1, 2, 1, 1]))
        yield node("OneHot", fixed([[0, 2], [5, 1]]), fixed([3]), fixed([-1, 2], np.float32), axis=1)
        yield node("Where", x > 0, d.reals(4), d.reals())
        yield node("Compress", x, fixed([False, True, True], bool), axis=2)


def arithmetic(d):
    x = d.reals(2, 3, 1, 4)
    for name in ("Add", "Sub", "Mul", "Div", "Less", "Greater"):
        yield node(name, x, d.reals(5, 1))
    yield node("Pow", np.abs(x), d.reals(4))
    yield node("PRelu", x, d.reals(3, 1, 1))
    yield node("Div", d.integers(np.int32, 6), fixed([7, -7, 3, -3, 1000, 1], np.int32))
    yield node("Clip", x, min=-0.5) if d.opset < 11 else node("Clip", x, fixed(-0.5, np.float32))
    yield node("Cast", x * 50, to=TensorProto.INT8)
    yield node("Dropout", x, ratio=0.3 if d.opset < 12 else None)
    for name in ("Selu", "Elu", "HardSigmoid", "LeakyRelu", "Softplus", "Softsign", "Sigmoid", "Tanh"):
        yield node(name, x * 8)
    for name, axis in itertools.product(("Softmax", "LogSoftmax", "Hardmax"), (None, 0, 2, 3)):
        yield node(name, x, axis=axis)
    for name in ("Sum", "Mean", "Max", "Min", "Prod", "L1", "L2", "LogSum", "LogSumExp", "SumSquare"):
        yield d.with_list(f"Reduce{name}", np.abs(x), "axes", [3, 1], 13 if name == "Sum" else 18, keepdims=0)
        yield node(f"Reduce{name}", np.abs(x))
    yield node("ArgMin", x, axis=1)
    yield node("Gemm", d.reals(5, 3), d.reals(2, 5), d.reals(3, 1), transA=1, transB=1, alpha=0.5, beta=-2.0)
    yield node("MatMul", d.reals(2, 1, 3, 5), d.reals(4, 5, 1))
    yield node("MatMul", d.reals(5), d.reals(2, 5, 3))
    yield node("LRN", d.reals(1, 7, 2, 3), size=5, alpha=0.3)
    yield node("InstanceNormalization", d.reals(2, 3, 7), d.reals(3), d.reals(3))
    yield node("BatchNormalization", d.reals(4, 3), d.reals(3), d.reals(3), d.reals(3), np.abs(d.reals(3)))
    if d.opset < 9:
        yield node("BatchNormalization", x, *(np.abs(d.reals(3, 1, 4)) for _ in range(4)), spatial=0)


def recurrent(d):
    for (name, gates), direction in itertools.product(
        {"RNN": 1, "GRU": 3, "LSTM": 4}.items(), ("reverse", "bidirectional")
    ):
        count = 1 if direction == "reverse" else 2
        weights = [d.reals(count, gates * 3, width) / 2 for width in (2, 3)]
        states = [d.reals(count, 3, 3) for _ in range(2 if name == "LSTM" else 1)]
        operands = [d.reals(4, 3, 2), *weights, d.reals(count, gates * 6), fixed([4, 1, 3], np.int32), *states]
        form = {"hidden_size": 3, "direction": direction, "outputs": 1 + len(states)}
        if name == "LSTM":
            yield node(name, *operands, d.reals(count, 9), **form)
            functions = {"activations": ["HardSigmoid", "Tanh", "Softsign"] * count}
            yield node(
                name, *operands, activation_alpha=[0.3] * count, activation_beta=[0.4] * count, **functions, **form
            )
        else:
            yield node(name, *operands, clip=1.5, linear_before_reset=count - 1 if name == "GRU" else None, **form)


def quantized(d):
    if d.opset < 10:
        return
    for dtype in (np.uint8, np.int8):
        x, weights = d.integers(dtype, 2, 4, 6, 5), d.integers(np.int8, 6, 2, 3, 3)
        scales = fixed(d.rng.uniform(0.002, 0.01, 6), np.float32), fixed([0] * 6, np.int8)
        window = {"group": 2, "pads": [1, 0, 1, 2], "strides": [2, 1]}
        bias = fixed(d.sizes(6, -5000, 5000), np.int32)
        yield node(
            "QLinearConv", x, *d.scale(dtype), Fixed(weights), *scales, *d.scale(dtype, 0.05, 0.1), bias, **window
        )
        matrix = Fixed(d.integers(np.int8, 5, 6))
        yield node("QLinearMatMul", x, *d.scale(dtype), matrix, *scales, *d.scale(dtype, 0.05, 0.1))
        yield node("MatMulInteger", x, matrix, d.scale(dtype)[1], Fixed(d.integers(np.int8, 6)))
        yield node("QuantizeLinear", d.reals(3, 4) * 3, *d.scale(dtype))
        yield node("DequantizeLinear", x, *d.scale(dtype))
    yield node(
        "ConvInteger", d.integers(np.uint8, 1, 4, 5, 5), Fixed(weights.view(np.uint8)), d.scale(np.uint8)[1], **window
    )
    for x in (d.reals(3, 50), np.abs(d.reals(7)), np.zeros(3, np.float32)) if d.opset >= 11 else ():
        yield node("DynamicQuantizeLinear", x, outputs=3)


def onnxruntime_quantized(d):
    def contributed(op_type, *operands, **attributes):
        return node(op_type, *operands, domain="com.microsoft", **attributes)

    for dtype in (np.uint8, np.int8):
        x = d.integers(dtype, 2, 3, 4, 5), *d.scale(dtype)
        other = d.integers(dtype, 3, 1, 5), *d.scale(dtype)
        result = d.scale(dtype, 0.03, 0.1)
        yield contributed("QLinearAdd", *x, *other, *result)
        yield contributed("QLinearMul", *x, *other, *result)
        yield contributed("QLinearLeakyRelu", *x, *result, alpha=0.2)
        yield contributed("QLinearSigmoid", *x, *d.scale(dtype, 0.005, 0.01))
        yield contributed("QLinearConcat", *result, *x, *x, axis=1)
        for is_last in (0, 1):
            yield contributed("QLinearGlobalAveragePool", *x, *result, channels_last=is_last)
            yield contributed(
                "QLinearAveragePool", *x, *result, kernel_shape=[2, 3], pads=[1, 0, 0, 1], channels_last=is_last
            )
        shares = fixed(1 / 256, np.float32), fixed(np.iinfo(dtype).min, dtype)
        yield contributed("QLinearSoftmax", *x, *shares, axis=-1, opset=13)
        left = d.integers(dtype, 3, 7), *d.scale(dtype)
        right = Fixed(d.integers(np.int8, 4, 7)), fixed(0.01, np.float32), fixed(0, np.int8)
        yield contributed("QGemm", *left, *right, fixed(d.sizes(4, -999, 999), np.int32), *result, transB=1)
        yield contributed("QGemm", *left, *right, transB=1, alpha=0.5)


FAMILIES = [windows, resizing, arrangement, arithmetic, recurrent, quantized]
