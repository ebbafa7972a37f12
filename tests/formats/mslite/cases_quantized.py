"""Full int8, quantised weights, and the casts between the forms."""

from dataclasses import replace

import numpy as np
from formats.mslite.case import Case, Old, int8_output, rows, typed
from formats.mslite.cases_layers import channels, window
from formats.mslite.models import Tensor, constant, quantization

from formats.mslite import compression


def int8_case(primitive, operands, attributes, outputs, steps=1, **more):
    return Case(primitive, operands, attributes, outputs, quant_type="QUANT_ALL", tolerance=steps, **more)


def with_bias(draw, x, weights, count):
    scales = [entry["scale"] * x.fields["quantParams"][0]["scale"] for entry in weights.fields["quantParams"]]
    return [x, weights, constant(draw.integers(count, low=-3000, high=3000), quantParams=quantization(scales))]


def int8_layers(draw):
    """These must be exact."""
    output = int8_output(0.04, draw.size(-20, 20))
    for groups, inputs, outputs, scales in [(1, 3, 5, 5), (1, 4, 3, 1), (9, 9, 9, 9), (3, 3, 3, 1)]:
        new, old = window(draw, [3, 2], draw.choice("PAD", "SAME"))
        weights = draw.int8_weights(outputs, 3, 2, inputs // groups, channels=scales, zero_point=3 * (scales == 1))
        operands = with_bias(draw, draw.int8(1, 6, 5, inputs), weights, outputs)
        twin = Old("Conv2D", old | {"group": 1}) if groups == 1 else Old("DepthwiseConv2D", old)
        yield int8_case("Conv2DFusion", operands, new | channels(groups, inputs, outputs), output, 0, old=twin)
    new, _ = window(draw, [3, 2], "VALID")
    operands = with_bias(draw, draw.int8(1, 3, 2, 4), draw.int8_weights(4, 3, 2, 3), 3)
    yield int8_case("Conv2dTransposeFusion", operands, new | channels(1, 4, 3) | {"output_paddings": [0, 0]}, output, 0)
    for scales in (1, 5):
        operands = with_bias(draw, draw.int8(3, 7), draw.int8_weights(5, 7, channels=scales), 5)
        yield int8_case("FullConnection", operands, {"has_bias": True, "activation_type": "RELU"}, output, 0)
        yield int8_case("MatMulFusion", operands, {"transpose_b": True}, output, 0)
        yield int8_case("MatMulFusion", [draw.int8(2, 3, 7), draw.int8_weights(7, 5, channels=scales)], {}, output, 0)
    yield int8_case("MatMulFusion", [draw.int8(2, 3, 7), draw.int8(2, 7, 4)], {}, int8_output(0.08), 0)


def int8_arithmetic(draw):
    x, y, output = draw.int8(1, 3, 4, 5), draw.int8(1, 3, 4, 5, scale=0.03), int8_output(0.035, draw.size(-9, 9))
    for primitive in ("AddFusion", "SubFusion", "MulFusion"):
        yield int8_case(primitive, [x, y], {}, output)
    yield int8_case("AddFusion", [x, draw.int8(5)], {"activation_type": "RELU"}, output)
    # The runtime's tables lack an entry for 127, and its leaky slope starts at the stored 0, not at the zero point.
    y.data = np.minimum(y.data, 126)
    for name in ("RELU", "RELU6", "HSWISH", "TANH"):
        yield int8_case("Activation", [y], {"activation_type": name}, output)
    leaky = {"activation_type": "LEAKY_RELU", "alpha": 0.2}
    yield int8_case("Activation", [draw.int8(2, 9, zero_point=0)], leaky, int8_output(0.025))
    yield int8_case("Activation", [y], {"activation_type": "SIGMOID"}, int8_output(1 / 256, -128))
    yield int8_case("Softmax", [y], {"axis": [-1]}, int8_output(1 / 256, -128))
    for primitive in ("Abs", "Sin", "Cos", "Square"):
        yield int8_case(primitive, [x], {}, output)
    pool = {"kernel_size": [2, 3], "strides": [1, 2], "pad_mode": "SAME"}
    same = [{"dtype": "int8", **x.fields}]
    yield int8_case("AvgPoolFusion", [x], pool, same)
    yield int8_case("MaxPoolFusion", [x], pool, same, 0)
    for mode in ("ReduceMean", "ReduceMax", "ReduceSum"):
        yield int8_case("ReduceFusion", [x, constant([1])], {"mode": mode, "keep_dims": True}, output)
    yield int8_case("Resize", [x], {"method": "LINEAR", "new_height": 5, "new_width": 3}, same)
    yield int8_case("Concat", [x, y], {"axis": 1}, output)
    yield int8_case("Reshape", [x, constant([6, -1])], {}, same, 0)
    yield int8_case("Transpose", [x, constant([0, 3, 1, 2])], {}, same, 0)
    pads = [[0, 0], [1, 0], [0, 1], [0, 0]]
    yield int8_case("PadFusion", [x, constant(pads)], {"paddings": rows(*pads)}, same, 0)
    yield int8_case("Gather", [x, constant([2, 0]), constant([1])], {}, same, 0)
    yield int8_case("L2NormalizeFusion", [x], {"axis": [3]}, int8_output(1 / 128))


def real_weights(weights, axis):
    entries = weights.fields["quantParams"]

    def along(key, default):
        values = np.array([entry.get(key, default) for entry in entries])
        return values.reshape([-1] + [1] * (weights.data.ndim - 1 - axis))

    return constant(
        (weights.data - along("zeroPoint", 0)) * along("scale", 1) * along("varCorr", 1) + along("meanCorr", 0)
    )


def quantized_weights(draw):
    """The packaged runtime dequantises weights for Gather alone, so it runs the other layers on NumPy's floats."""

    def case(primitive, x, weights, axis, attributes):
        stand_in = Case(primitive, [x, real_weights(weights, axis)], attributes)
        return Case(primitive, [x, weights], attributes, quant_type="QUANT_WEIGHT", stand_in=stand_in)

    corrected = {"zero_point": 5, "varCorr": 1.25, "meanCorr": 0.125}
    for channel_count, axis in [(1, 0), (4, 0), (4, 1)]:
        operands = [draw.int8_weights(4, 4, channels=channel_count, **corrected), draw.permutation(4), constant([axis])]
        yield Case("Gather", operands, quant_type="QUANT_WEIGHT")
    new, _ = window(draw, [3, 2], "SAME", stride=[2, 1])
    weights = draw.int8_weights(4, 3, 2, 3, channels=4, **corrected)
    yield case("Conv2DFusion", draw.reals(1, 4, 4, 3), weights, 0, new | channels(1, 3, 4))
    # Square weights, so that the wrong channel axis would fit too.
    operands = [draw.reals(1, 2, 2, 3), draw.int8_weights(3, 3, 2, 3, channels=3)]
    new |= channels(1, 3, 3) | {"output_paddings": [0, 0]}
    yield Case("Conv2dTransposeFusion", operands, new, quant_type="QUANT_WEIGHT")
    for axis in (0, 1):
        weights = draw.int8_weights(5, 5, channels=5)
        yield case("MatMulFusion", draw.reals(3, 5), weights, axis, {"transpose_b": axis == 0})
    wide = constant(draw.integers(4, 5, low=-30000, high=30000), np.int16, quantParams=quantization(1e-4, numBits=16))
    yield case("FullConnection", draw.reals(3, 5), wide, 0, {})
    yield Case("FullConnection", [draw.reals(3, 5), constant(draw.reals(4, 5), np.float16)])


def compressed_weights(draw):
    """The runtime reads what compression.py writes, which proves both; this release lacks Huffman and FSE_INFER."""

    def case(values, stored, parameters, **fields):
        weights = constant(values, values.dtype, **fields, **({"quantParams": parameters} if parameters else {}))
        weights.stored = stored
        return Case("Gather", [weights, np.arange(4, dtype=np.int32), constant([0])], quant_type="QUANT_WEIGHT")

    for bits in (1, 3, 7, 9, 15):
        limit, dtype = 1 << (bits - 1), np.int8 if bits < 8 else np.int16
        values = draw.integers(4, 7, low=-limit, high=limit - 1, dtype=dtype)
        parameters = quantization(1 / limit, 0, numBits=bits)
        yield case(values, compression.bit_packed(values, bits), parameters)
        yield case(values, compression.indexed(values, bits), parameters, weightQuantCompressType="INDEXING")
    zero_points = draw.integers(4, 1, low=-3, high=3, dtype=np.int8)
    values = np.where(draw.integers(4, 9) > 3, draw.integers(4, 9, dtype=np.int8), zero_points)
    parameters = quantization(draw.positive(4), zero_points.ravel())
    yield case(values, compression.sparse(values, zero_points, 8), parameters, weightQuantCompressType="SPARSE")
    values = (draw.integers(4, 40) * draw.integers(4, 40, low=0, high=2)).astype(np.int8)
    parameters = quantization(0.25, 1)
    coded = case(values, compression.huffman(values), parameters, enableHuffmanCode=True)
    yield replace(coded, expected=[(values - 1) * 0.25])
    yield case(values, compression.fse(values.astype(np.int32)), parameters, weightQuantCompressType="FSE_INT")
    reals = values.astype(np.float32) / 7
    yield case(reals, compression.fse(reals), parameters, weightQuantCompressType="FSE")
    late = case(reals, compression.fse(reals), parameters, weightQuantCompressType="FSE_INFER")
    yield replace(late, expected=[reals])
    indices = draw.integers(4, 5, low=-128, high=-123, dtype=np.int8)
    yield case(indices, None, None, quantClusters=draw.reals(6))


def casts(draw):
    def cast(x, source, target, outputs, steps=0):
        twin = Old("QuantDTypeCast", {"srcT": source, "dstT": target})
        return int8_case("QuantDTypeCast", [x], {"src_t": source, "dst_t": target}, outputs, steps, old=twin)

    x = draw.reals(3, 7) * 2
    yield cast(x, 43, 32, int8_output(0.025, 4))
    yield cast(draw.int8(3, 7), 32, 43, typed("float32"), 1e-6)
    unsigned = {"quantParams": quantization(0.02, 120)}
    yield cast(x, 43, 37, [{"dtype": "uint8", **unsigned}])
    yield cast(
        Tensor(draw.integers(9, low=0, high=255, dtype=np.uint8), fields=unsigned), 37, 32, int8_output(0.02, -8)
    )
    yield cast(draw.int8(9), 32, 37, [{"dtype": "uint8", **unsigned}])
    for symmetric in (False, True):
        yield Case(
            "DynamicQuant", [x], {"symmetric": symmetric}, typed("int8"), quant_type="QUANT_DYNAMIC", tolerance=0
        )
    # Worked by hand: -0.1 to 0.55 in 63 steps of 0.65 / 63 moves to start 10 steps below zero.
    step = np.float32(0.65) / 63
    expected = np.clip(np.floor(x / 8 / step + 0.5), -10, 53) * step
    for primitive, shape in [("FakeQuantWithMinMaxVars", []), ("FakeQuantWithMinMaxVarsPerChannel", [7])]:
        operands = [x / 8, constant(np.full(shape, -0.1)), constant(np.full(shape, 0.55))]
        twin = not shape and Old(primitive, {"numBits": 6})
        yield Case(primitive, operands, {"num_bits": 6}, old=twin, expected=[expected])


FAMILIES = [int8_layers, int8_arithmetic, quantized_weights, compressed_weights, casts]
