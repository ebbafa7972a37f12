"""One round of cases: each operator that moves, reduces or filters elements, in each of its types."""

import numpy as np
from formats.tosa.draw import FP8, INTEGERS, REALS
from formats.tosa.graph import Op, Tensor, constant, is_real, sizes

from formats.tosa import bounds

# Input, weight, output and accumulator.
CONVOLUTION_TYPES = [
    ("INT8", "INT8", "INT32", "INT32"),
    ("INT8", "INT4", "INT32", "INT32"),
    ("INT16", "INT8", "INT48", "INT48"),
    ("FP8E4M3", "FP8E4M3", "FP16", "FP16"),
    ("FP8E5M2", "FP8E5M2", "FP16", "FP16"),
    ("FP16", "FP16", "FP16", "FP16"),
    ("FP16", "FP16", "FP16", "FP32"),
    ("BF16", "BF16", "BF16", "FP32"),
    ("FP32", "FP32", "FP32", "FP32"),
]
# Input, and the output of a matrix product or the accumulator of an average.
SUM_TYPES = [("INT8", "INT32"), *((t, "FP16") for t in [*FP8, "FP16"]), *((t, "FP32") for t in REALS)]


def with_size(shape, axis, size):
    return (*shape[:axis], *size, *shape[axis + 1 :])


def movements(draw):
    for dtype in ["BOOL", *INTEGERS, *REALS, *FP8]:
        x = draw.with_specials(dtype, draw.shape(1))
        shape = np.array(x.shape)
        rank = len(shape)
        axis = draw.number(0, rank - 1)

        def moved(op_type, more, result, x=x, **attributes):
            return Op(op_type, [x, *more], [Tensor(x.dtype, tuple(map(int, result)))], attributes)

        others = [draw.tensor(dtype, with_size(x.shape, axis, [n])) for n in draw.numbers(1, 4, draw.number(0, 3))]
        joined = sum(t.shape[axis] for t in [x, *others])
        yield moved("CONCAT", others, with_size(x.shape, axis, [joined]), axis=axis)
        pads = np.array(draw.numbers(0, 2, 2 * rank))
        value = constant(dtype, draw.tensor(dtype, 1).data)
        yield moved("PAD", [sizes(pads), value], shape + pads[::2] + pads[1::2])
        flat = draw.choice([[shape.prod()], [1, *shape[::-1]]])
        yield moved("RESHAPE", [sizes(flat)], flat)
        yield moved("REVERSE", [], shape, axis=axis)
        start = np.array([draw.number(0, size - 1) for size in shape])
        size = [draw.number(1, rest) for rest in shape - start]
        yield moved("SLICE", [sizes(start), sizes(size)], size)
        multiples = draw.numbers(1, 2, rank)
        yield moved("TILE", [sizes(multiples)], shape * multiples)
        order = draw.rng.permutation(rank).tolist()
        yield moved("TRANSPOSE", [], shape[order], perms=order)
        yield moved("IDENTITY", [], shape)
    yield Op("RESHAPE", [draw.tensor("FP32", (1, 1)), sizes([])], [Tensor("FP32", ())])
    for dtype in ["INT4", "INT48"]:
        yield Op("IDENTITY", [constant(dtype, draw.tensor(dtype, 7).data)], [Tensor(dtype, (7,))])
    for dtype in INTEGERS + REALS + FP8:
        batch, rows, channels = draw.number(1, 3), draw.number(1, 6), draw.number(1, 9)
        values = draw.tensor(dtype, (batch, rows, channels))
        yield Op(
            "GATHER", [values, draw.tensor("INT32", (batch, 7), 0, rows - 1)], [Tensor(dtype, (batch, 7, channels))]
        )
        count = draw.number(1, rows)
        indices = draw.maybe_constant(constant("INT32", [draw.rng.permutation(rows)[:count] for _ in range(batch)]))
        yield Op(
            "SCATTER", [values, indices, draw.tensor(dtype, (batch, count, channels))], [Tensor(dtype, values.shape)]
        )


def reductions(draw):
    def reduced(op_type, x, bound=None, **attributes):
        axis = draw.number(0, len(x.shape) - 1)
        result = Tensor(x.dtype, with_size(x.shape, axis, [1]))
        if op_type == "ARGMAX":
            result = Tensor("INT32", with_size(x.shape, axis, []))
        return Op(op_type, [x], [result], {"axis": axis, **attributes}, bound and bound(x.shape[axis]))

    for dtype in ["INT8", "INT16", *REALS, *FP8]:
        yield reduced("ARGMAX", draw.with_specials(dtype, draw.shape(1)), **draw.nan_mode())
    for op_type in ["REDUCE_ALL", "REDUCE_ANY"]:
        yield reduced(op_type, draw.tensor("BOOL", draw.shape(1)))
    for dtype in INTEGERS + REALS:
        for op_type in ["REDUCE_MAX", "REDUCE_MIN"]:
            yield reduced(op_type, draw.with_specials(dtype, draw.shape(1)), **draw.nan_mode())
    yield reduced("REDUCE_SUM", draw.tensor("INT32", draw.shape(1), -(2**25), 2**25))
    for dtype in REALS:
        yield reduced("REDUCE_SUM", draw.tensor(dtype, draw.shape(1)), bounds.dot_product)
        yield reduced("REDUCE_PRODUCT", draw.tensor(dtype, draw.shape(1), 0.7, 1.3), bounds.product)


def window(draw, axes, is_pool=False):
    """Input sizes, output sizes, kernel, and a pad, stride and dilation that divide exactly."""
    kernel, stride = draw.numbers(1, 4, axes), draw.numbers(1, 3, axes)
    dilation = [1] * axes if is_pool else draw.numbers(1, 2, axes)
    pad = [draw.number(0, size - 1 if is_pool else 2) for size in kernel for _ in range(2)]
    inputs, outputs = [], []
    for axis in range(axes):
        least = (kernel[axis] - 1) * dilation[axis] + 1 - pad[2 * axis] - pad[2 * axis + 1]
        steps = draw.number(0, 4) + max(-((least - 1) // stride[axis]), 0)
        inputs.append(least + steps * stride[axis])
        outputs.append(steps + 1)
    return inputs, outputs, kernel, {"pad": pad, "stride": stride, "dilation": dilation}


def convolution(draw, op_type, types, x_shape, weight_shape, y_shape, attributes):
    source, weight, target, accumulator = types
    limits = () if is_real(target) else (-(2**20), 2**20)
    bias = draw.tensor(target, draw.choice([1, y_shape[-1], y_shape[-1]]), *limits)
    weights = draw.tensor(weight, weight_shape)
    weights.is_constant = bias.is_constant = draw.number(0, 3) > 0
    length = np.prod(weight_shape) // y_shape[-1] + 1
    return Op(
        op_type,
        [draw.tensor(source, x_shape), weights, bias, draw.zero_point(source), draw.zero_point(weight)],
        [Tensor(target, tuple(y_shape))],
        {**attributes, "local_bound": draw.flag(), "acc_type": accumulator},
        bounds.dot_product(length) if is_real(target) else None,
    )


def convolutions(draw):
    for types in CONVOLUTION_TYPES:
        batch, channels, filters = draw.number(1, 2), draw.choice([1, 3, 5, 9]), draw.choice([1, 2, 7, 10, 17])
        for op_type, axes in [("CONV2D", 2), ("CONV3D", 3)]:
            inputs, outputs, kernel, attributes = window(draw, axes)
            shapes = (batch, *inputs, channels), (filters, *kernel, channels), (batch, *outputs, filters)
            yield convolution(draw, op_type, types, *shapes, attributes)
        # Releases before 1.0 write this one as FULLY_CONNECTED.
        shapes = (3, 1, 1, channels), (filters, 1, 1, channels), (3, 1, 1, filters)
        yield convolution(draw, "CONV2D", types, *shapes, {"pad": [0] * 4, "stride": [1, 1], "dilation": [1, 1]})

        inputs, outputs, kernel, attributes = window(draw, 2)
        copies = draw.number(1, 3)
        shapes = (batch, *inputs, channels), (*kernel, channels, copies), (batch, *outputs, channels * copies)
        yield convolution(draw, "DEPTHWISE_CONV2D", types, *shapes, attributes)

        inputs, stride = np.array(draw.numbers(4, 6, 2)), draw.numbers(1, 3, 2)
        pad = [draw.number(1 - size, 2) for size in kernel for _ in range(2)]
        outputs = ((inputs - 1) * stride + kernel + pad[::2] + pad[1::2]).tolist()
        shapes = (batch, *inputs.tolist(), channels), (filters, *kernel, channels), (batch, *outputs, filters)
        yield convolution(draw, "TRANSPOSE_CONV2D", types, *shapes, {"out_pad": pad, "stride": stride})
    for source, target in [*SUM_TYPES, ("INT16", "INT48")]:
        batch, rows, length, columns = draw.number(1, 3), *draw.numbers(1, 19, 3)
        right = draw.maybe_constant(draw.tensor(source, (batch, length, columns)))
        operands = [draw.tensor(source, (batch, rows, length)), right, draw.zero_point(source), draw.zero_point(source)]
        bound = bounds.dot_product(length) if is_real(target) else None
        yield Op("MATMUL", operands, [Tensor(target, (batch, rows, columns))], bound=bound)


def pool(draw, op_type, dtype, more, attributes):
    inputs, outputs, kernel, steps = window(draw, 2, is_pool=True)
    batch, channels = draw.number(1, 2), draw.choice([1, 3, 4, 13])
    is_average = op_type == "AVG_POOL2D"
    x = (draw.tensor if is_average else draw.with_specials)(dtype, (batch, *inputs, channels))
    return Op(
        op_type,
        [x, *more],
        [Tensor(dtype, (batch, *outputs, channels))],
        {"kernel": kernel, "stride": steps["stride"], "pad": steps["pad"], **attributes},
        bounds.dot_product(np.prod(kernel)) if is_average and is_real(dtype) else None,
    )


def resize(draw, source, target, mode):
    inputs, outputs, scale, offset, border = draw.numbers(2, 6, 2), [], [], [], []
    for size in inputs:
        whole, step = draw.number(2, 8), draw.number(1, 5)
        first, last = draw.number(-whole, whole - 1), draw.number(0, whole - 1)
        steps, rest = divmod((size - 1) * whole - first + last, step)
        outputs.append(steps + 1)
        scale += [whole, step]
        offset.append(first)
        border.append(last - rest)
    operands = [draw.tensor(source, (2, *inputs, 3)), sizes(scale), sizes(offset), sizes(border)]
    bound = bounds.resize if is_real(source) and mode == "BILINEAR" else None
    return Op("RESIZE", operands, [Tensor(target, (2, *outputs, 3))], {"mode": mode}, bound)


def images(draw):
    for dtype, accumulator in [*SUM_TYPES, ("INT16", "INT32")]:
        yield pool(
            draw, "AVG_POOL2D", dtype, [draw.zero_point(dtype), draw.zero_point(dtype)], {"acc_type": accumulator}
        )
        yield pool(draw, "MAX_POOL2D", dtype, [], draw.nan_mode())
    for source, target in [("INT8", "INT32"), ("INT16", "INT48"), *zip(REALS, REALS, strict=True)]:
        yield resize(draw, source, source, "NEAREST")
        yield resize(draw, source, target, "BILINEAR")
    shape = (2, draw.choice([1, 2, 8]), draw.choice([1, 4, 16]))
    parts = [draw.tensor("FP32", shape) for _ in range(2)]
    for inverse in [False, True]:
        results = [Tensor("FP32", shape) for _ in parts]
        yield Op("FFT2D", parts, results, {"inverse": inverse, "local_bound": draw.flag()}, bounds.fourier)
    results = [Tensor("FP32", (*shape[:2], shape[2] // 2 + 1)) for _ in parts]
    yield Op("RFFT2D", parts[:1], results, {"local_bound": draw.flag()}, bounds.fourier)


def adaptive_pools(draw):
    for op in images(draw):
        if "POOL" in op.type:
            op.type += "_ADAPTIVE"
            op.inputs += [sizes(op.attributes.pop(name)) for name in ["kernel", "stride", "pad"]]
            yield op
