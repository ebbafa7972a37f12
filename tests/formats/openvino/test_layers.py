import itertools

import numpy as np
from formats.openvino.oracle import differential, op, ov

AUTO_PADS = ("explicit", "same_upper", "same_lower", "valid")


def sizes(c, rank, low, high):
    return c.values((rank,), np.int64, low, high).tolist()


def window(c, rank, auto_pad="explicit", widest_pad=2):
    return {
        "strides": sizes(c, rank, 1, 3),
        "dilations": sizes(c, rank, 1, 2),
        "pads_begin": sizes(c, rank, 0, widest_pad),
        "pads_end": sizes(c, rank, 0, widest_pad),
        "auto_pad": auto_pad,
    }


@differential
def test_convolutions(c):
    for rank, auto_pad in itertools.product((1, 2, 3), AUTO_PADS):
        x = c.input((2, 6, *sizes(c, rank, 5, 8)))
        c.add(op("Convolution", 1, x, c.values((5, 6, *sizes(c, rank, 1, 3))), **window(c, rank, auto_pad)))
        groups = c.pick((6, 1, 1), (6, 2, 1), (2, 5, 3))
        c.add(op("GroupConvolution", 1, x, c.values((*groups, *sizes(c, rank, 1, 3))), **window(c, rank, auto_pad)))
    dynamic = c.given(c.values((2, 3, 7, 9)), (-1, 3, -1, -1))
    c.add(op("Convolution", 1, dynamic, c.input((4, 3, 3, 2)), **window(c, 2, "same_upper")))


@differential
def test_transposed_convolutions(c):
    filters = {"ConvolutionBackpropData": (4, 3), "GroupConvolutionBackpropData": (2, 2, 3)}
    for (name, channels), auto_pad, rank in itertools.product(filters.items(), AUTO_PADS, (1, 2, 2)):
        x = c.input((2, 4, *sizes(c, rank, 3, 5)))
        weights = c.values((*channels, *sizes(c, rank, 3, 4)))
        settings = window(c, rank, auto_pad, widest_pad=1)
        extra = [c.pick(*range(stride)) for stride in settings["strides"]]
        plain = op(name, 1, x, weights, output_padding=extra, **settings)
        c.add(plain)
        if auto_pad.startswith("same"):
            wanted = [size - c.pick(1, 2, 3) for size in list(plain.shape)[2:]]
            c.add(op(name, 1, x, weights, wanted, output_padding=extra, **settings))


@differential
def test_other_convolutions(c):
    for pad_value in (-1.0, 0.0, 1.0):
        bits = ov.op.Constant(ov.Type.u1, ov.Shape([4, 8, 3, 2]), c.values((192,), np.int64, 0, 1).tolist())
        x = op("FakeQuantize", 1, c.input((1, 8, 7, 6)), 0.0, 0.0, 0.0, 1.0, levels=2)
        settings = {**window(c, 2, widest_pad=1), "dilations": [1, 1]}
        c.add(op("BinaryConvolution", 1, x, bits, mode="xnor-popcount", pad_value=pad_value, **settings))
    for opset, blends, has_mask in ((1, False, False), (8, False, True), (8, True, True)):
        x, weights, settings = c.input((2, 4, 7, 6)), c.values((6, 2, 3, 2)), window(c, 2, widest_pad=1)
        _, _, *cells = op("Convolution", 1, x, c.values((1, 4, 3, 2)), **settings).shape
        mask = [c.input((2, 12, *cells))] if has_mask else []
        if opset == 8:
            settings["bilinear_interpolation_pad"] = blends
        offsets = c.input((2, 24, *cells))
        c.add(op("DeformableConvolution", opset, x, offsets, weights, *mask, group=2, deformable_group=2, **settings))
    for auto_pad in AUTO_PADS[1:]:
        x = c.input((2, 3, 9, 8))
        c.add(op("ExtractImagePatches", 3, x, sizes=[3, 2], strides=[2, 3], rates=[1, 2], auto_pad=auto_pad))
    for batch in ((), (2,)):
        settings = window(c, 2)
        del settings["auto_pad"]
        _, _, rows, columns = op("Convolution", 1, c.input((1, 1, 8, 7)), c.values((1, 1, 3, 2)), **settings).shape
        c.add(op("Col2Im", 15, c.input((*batch, 12, rows * columns)), [8, 7], [3, 2], **settings))


@differential
def test_pooling(c):
    for rank, auto_pad, rounding in itertools.product((1, 2, 3), AUTO_PADS, ("floor", "ceil")):
        x = c.input((2, 3, *sizes(c, rank, 6, 9)))
        settings = {**window(c, rank, auto_pad, widest_pad=1), "kernel": [3] * rank, "rounding_type": rounding}
        settings["strides"] = sizes(c, rank, 1, 2)
        c.add(op("MaxPool", 8, x, **settings, axis=c.pick(0, 1, 2), index_element_type=c.pick("i32", "i64")))
        c.add(op("AvgPool", 16, x, **settings, **{"exclude-pad": True}))
        del settings["dilations"]
        settings["kernel"][-1] = 4
        c.add(op("MaxPool", 1, x, **settings))
        for excludes in (True, False):
            c.add(op("AvgPool", 1, x, **settings, **{"exclude-pad": excludes}))
    # Rounding up would start a last window in the pads.
    overhang = {
        "kernel": [2, 3],
        "strides": [2, 2],
        "pads_begin": [1, 0],
        "pads_end": [1, 0],
        "rounding_type": "ceil_torch",
    }
    x = c.input((1, 2, 5, 6))
    c.add(op("MaxPool", 14, x, dilations=[1, 1], **overhang))
    for excludes in (True, False):
        c.add(op("AvgPool", 14, x, **overhang, **{"exclude-pad": excludes}))
    c.add(op("MaxPool", 1, c.input((1, 2, 5, 6), np.int8, -99, 99), **{**overhang, "rounding_type": "floor"}))
    # Windows that miss the input.
    sparse = {"kernel": [1, 2], "strides": [3, 4], "pads_begin": [0, 0], "pads_end": [0, 0], "rounding_type": "ceil"}
    for auto_pad in ("explicit", "same_upper", "same_lower"):
        c.add(op("MaxPool", 1, c.input((1, 2, 5, 7)), **sparse, auto_pad=auto_pad), np.testing.assert_array_equal)
    c.add(op("AvgPool", 1, c.input((1, 2, 5, 7)), **sparse, auto_pad="same_upper", **{"exclude-pad": False}))
    for rank in (1, 2, 3):
        operands = c.input((2, 3, *sizes(c, rank, 4, 9))), sizes(c, rank, 1, 5)
        c.add(op("AdaptiveAvgPool", 8, *operands))
        c.add(op("AdaptiveMaxPool", 8, *operands, index_element_type="i32"))


@differential
def test_matrix_products(c):
    pairs = [((5,), (5,)), ((5,), (2, 5, 3)), ((2, 3, 5), (5,)), ((2, 1, 7, 5), (3, 5, 9)), ((0, 5), (5, 3))]
    for left, right in pairs:
        c.add(op("MatMul", 1, c.input(left), c.input(right)))
    c.add(op("MatMul", 1, c.input((2, 5, 3)), c.values((7, 5)), transpose_a=True, transpose_b=True))
    c.add(op("MatMul", 1, c.input((3, 5), np.int32), c.input((5, 2), np.int32)))
    for equation, shapes in {
        "ij,jk->ik": [(3, 5), (5, 2)],
        "bhqd,bhkd->bhqk": [(2, 3, 4, 5), (2, 3, 6, 5)],
        "a...b,b...": [(2, 3, 4), (4, 3)],
        "kii->ki": [(2, 3, 3)],
        "ab,bc,cd->da": [(2, 3), (3, 4), (4, 5)],
    }.items():
        c.add(op("Einsum", 7, *map(c.input, shapes), equation=equation))


@differential
def test_attention(c):
    def attend(*extra, causal=False):
        operands = c.input((2, 3, 5, 8)), c.input((2, 3, 5, 8)), c.input((2, 3, 5, 8))
        c.add(op("ScaledDotProductAttention", 13, *operands, *extra, causal=causal))

    attend()
    attend(causal=True)
    attend(c.input((2, 1, 5, 5)))
    attend(c.given(c.values((1, 1, 5, 5), bool) | np.eye(5, dtype=bool)), 0.3)
    attend(0.0, 0.7)
    attend(c.input((2, 1, 5, 5)), 0.5, c.input((1, 3, 1, 1)))
    c.add(op("ScaledDotProductAttention", 13, c.input((2, 3, 4)), c.input((1, 7, 4)), c.input((1, 7, 6)), causal=False))


@differential
def test_reductions(c):
    for axes, keep in (([1], False), ([-1, 0], True), ([0, 1, 2], False), (2, True)):
        for name in ("Sum", "Prod", "Mean", "Max", "Min", "L1", "L2"):
            c.add(op(f"Reduce{name}", 4, c.input((2, 3, 5)), axes, keep_dims=keep))
        for name in ("Sum", "Prod", "Max", "Min"):
            c.add(op(f"Reduce{name}", 1, c.input((2, 3, 2), np.int32), axes, keep_dims=keep))
        for name in ("And", "Or"):
            c.add(op(f"ReduceLogical{name}", 1, c.input((2, 3, 2), bool), axes, keep_dims=keep))
    c.add_by_reference(op("ReduceSum", 1, c.input((2, 3)), np.zeros(0, np.int64)))
    c.add_by_reference(op("ReduceSum", 1, c.input((2, 0)), [1]))
    for exclusive, reverse in itertools.product((False, True), repeat=2):
        c.add(op("CumSum", 3, c.input((3, 4, 5)), c.pick(0, 1, -1), exclusive=exclusive, reverse=reverse))
    c.add(op("CumSum", 3, c.input((4, 3), np.int32), 0))
    for opset, mode, order in itertools.product((1, 3, 11), ("max", "min"), ("value", "index")):
        c.add(op("TopK", opset, c.input((4, 7, 5)), 3, axis=c.pick(0, 1, -1), mode=mode, sort=order))
    c.add(
        op(
            "TopK",
            11,
            c.input((3, 9), np.int32),
            5,
            axis=1,
            mode="max",
            sort="value",
            stable=True,
            index_element_type="i64",
        )
    )
    for name, opset, axis in (("Softmax", 1, 1), ("Softmax", 8, -1), ("Softmax", 8, 0), ("LogSoftmax", 5, -2)):
        c.add(op(name, opset, c.input((3, 4, 5), low=-30, high=30), axis=axis))


@differential
def test_normalizations(c):
    x = c.input((2, 6, 4, 5))
    gamma, beta, mean, variance = (c.values((6,), low=0.5) for _ in range(4))
    c.add(op("BatchNormInference", 1, gamma, beta, x, mean, variance, epsilon=0.1))
    c.add(op("BatchNormInference", 5, x, gamma, beta, mean, variance, epsilon=0.1))
    c.add(op("GroupNormalization", 12, x, gamma, beta, num_groups=3, epsilon=0.1))
    c.add(op("GRN", 1, x, bias=0.3))
    for across, scales in itertools.product((False, True), repeat=2):
        c.add(op("MVN", 2, x, eps=0.1, across_channels=across, normalize_variance=scales))
    for axes, mode in itertools.product(([-1], [2, 3], [1], [1, 2, 3]), ("INSIDE_SQRT", "OUTSIDE_SQRT")):
        c.add(op("MVN", 6, x, axes, eps=0.1, eps_mode=mode, normalize_variance=True))
    c.add(op("MVN", 6, x, [0, 2], eps=0.1, eps_mode="INSIDE_SQRT", normalize_variance=False))
    for axes, mode in itertools.product(([1], [1, 2, 3], [-1], np.zeros(0, np.int64)), ("add", "max")):
        c.add(op("NormalizeL2", 1, x, axes, eps=6.0, eps_mode=mode))
    for axes, size in (([1], 3), ([1], 5), ([2, 3], 3)):
        c.add(op("LRN", 1, x, axes, alpha=0.5, beta=0.75, bias=2.0, size=size))
