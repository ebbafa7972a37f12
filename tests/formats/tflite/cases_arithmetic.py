"""Elementwise operators, changes of type, and reductions."""

import numpy as np
from formats.tflite.graph import ALL_KINDS, NONE, QUANTIZED, RELU, RELU6, RELU_N1_TO_1, cases, form_of, schema

SHAPES = [((3, 40, 5), (3, 40, 5)), ((2, 1, 30, 5), (4, 1, 5)), ((200,), ()), ((1, 6), (30, 1))]
COMPARISONS = ["EQUAL", "NOT_EQUAL", "LESS", "LESS_EQUAL", "GREATER", "GREATER_EQUAL"]
REDUCED_AXES = [([1, 2], True), ([-1], False), ([2, 0, 2], False), ([0, 1, 2, 3], False)]


@cases(*ALL_KINDS)
def binary(g):
    for (a, b), activation in zip(SHAPES, [NONE, RELU, RELU6, RELU_N1_TO_1], strict=True):
        for name in ["ADD", "SUB", "MUL", "DIV"]:
            inputs = [g.input(*a), g.input(*b, reach=3, low=0.5 if name == "DIV" else None)]
            if name == "DIV":
                # The runtime's shift leaves its word for a quotient of much less than a step.
                inputs[0] = g.input(*a, low=1)
            g.case(name, inputs, g.form(6), name.title(), fused_activation_function=activation)
        x = g.input(*a)
        for name in ["MAXIMUM", "MINIMUM"]:
            g.case(name, [x, g.input(*b, like=x)])
        if g.kind in ("float32", "int8"):
            g.case("SQUARED_DIFFERENCE", [g.input(*a), g.input(*b)], g.form(30))
    for shape in [(5,), (3, 40, 5)]:
        g.case(
            "PRELU",
            [g.input(3, 40, 5), g.input(*shape, reach=1, dtype="int8" if g.kind == "int16" else None)],
            g.form(),
        )
    if g.kind == "int16":
        forms = [{"dtype": "int16", "scale": 2.0**exponent} for exponent in (-12, -15)]
        inputs = [g.feed(g.random.integers(-32768, 32768, 200).astype("int16"), **form) for form in forms]
        for name in ["ADD", "SUB"]:
            g.case(name, inputs, forms[0], name.title())


@cases("float32", "int8", "uint8")
def comparisons(g):
    for name in COMPARISONS:
        x = g.input(50, 1, reach=0.5)
        g.case(name, [x, g.input(20, reach=0.4)], "bool")
        g.case(name, [x, x], "bool")


@cases("float32")
def plain_arithmetic(g):
    for name in ["ADD", "SUB", "MUL", "DIV"]:
        g.case(
            name, [g.integers(-50, 50, 4, 9), g.integers(1, 9, 9)], None, name.title(), fused_activation_function=RELU6
        )
    divisors = [3, -4, 7, -1]
    for name in ["FLOOR_DIV", "FLOOR_MOD"]:
        g.case(name, [g.input(9, 4, reach=30), g.constant(divisors, "float32")])
        for dtype in ["int32", "int16", "int8"]:
            g.case(name, [g.integers(-50, 50, 9, 4, dtype=dtype), g.constant(divisors, dtype)])
    for name in COMPARISONS:
        g.case(name, [g.integers(0, 4, 9, 1, dtype="int64"), g.integers(0, 4, 5, dtype="int64")], "bool")
    g.case("POW", [g.input(4, 5, low=0.1), g.input(5, reach=2)])
    g.case("POW", [g.integers(-5, 5, 20), g.integers(0, 5, 20)])
    g.case("ADD_N", [g.input(3, 4) for _ in range(3)])
    for name in ["ATAN2", "STABLEHLO_ADD", "STABLEHLO_MULTIPLY", "STABLEHLO_MAXIMUM", "STABLEHLO_MINIMUM"]:
        g.case(name, [g.input(4, 5), g.input(4, 5)])
    for name in ["LOGICAL_AND", "LOGICAL_OR"]:
        g.case(name, [g.integers(0, 2, 6, 1, dtype="bool"), g.integers(0, 2, 5, dtype="bool")])
    g.case("LOGICAL_NOT", [g.integers(0, 2, 9, dtype="bool")])
    for dtype in ["int8", "uint8", "int32"]:
        g.case("BITWISE_XOR", [g.integers(-99, 99, 30, dtype=dtype), g.integers(-99, 99, 30, dtype=dtype)])
        g.case("RIGHT_SHIFT", [g.integers(-99, 99, 30, dtype=dtype), g.integers(0, 7, 30, dtype=dtype)])
    for name in ["NEG", "SIGN", "SQUARE", "SIN", "COS", "FLOOR", "CEIL"]:
        g.case(name, [g.input(30)])
    g.case("ROUND", [g.feed(np.arange(-4, 4, 0.25, "float32"))])
    g.case("BUCKETIZE", [g.feed(np.arange(-2, 3, 0.5, "float32"))], "int32", "Bucketize", boundaries=[-1, 0.25, 2])
    g.case("FAKE_QUANT", [g.input(200)], None, "FakeQuant", min=-1.3, max=3.1, num_bits=5)
    for source, target in [("float32", "int32"), ("float32", "bool"), ("int32", "uint8"), ("int64", "float32")]:
        g.case("CAST", [g.input(30, reach=300, dtype=source)], target)
    g.case("CAST", [g.integers(0, 2, 9, dtype="bool")], "float32")


def every_value(g, reach):
    """All values of an 8-bit type; seeded ones of the others."""
    if g.kind not in ("int8", "uint8"):
        return g.input(3000, reach=reach)
    return g.feed(np.arange(256).astype(g.dtype), **g.form(reach))


@cases(*ALL_KINDS)
def activations(g):
    is_wide = g.kind == "int16"
    for reach in [0.7, 3, 8, 40]:
        for name in ["RELU", "RELU6"] + ["RELU_0_TO_1", "RELU_N1_TO_1", "HARD_SWISH"] * (not is_wide):
            g.case(name, [every_value(g, reach)], g.form(reach))
        for alpha in [0.2, -1.5]:
            g.case("LEAKY_RELU", [every_value(g, reach)], g.form(reach), "LeakyRelu", alpha=alpha)
        for approximate in [False, True]:
            g.case("GELU", [every_value(g, reach)], g.form(reach), "Gelu", approximate=approximate)
        if g.kind in ("float32", "int8"):
            g.case("ELU", [every_value(g, reach)], g.form(reach))
    inputs = [every_value(g, reach) for reach in [0.7, 3, 8, 40]]
    if is_wide:
        inputs += [g.feed(g.feeds[f"input_{inputs[0].index}"], scale=scale) for scale in (2**-12, 2**-11)]
    lowest = {"int8": -128}.get(g.kind, 0)
    for x in inputs:
        for name, scale, zero_point in [("LOGISTIC", 2**-8, lowest), ("TANH", 2**-7, lowest + 128)]:
            form = {"scale": 2**-15} if is_wide else {"scale": scale, "zero_point": zero_point}
            g.case(name, [x], None if g.kind == "float32" else {"dtype": g.dtype, **form})


@cases("float32", "int8", "int16")
def functions(g):
    for reach in [0.5, 3]:
        g.case("ABS", [every_value(g, reach)], g.form(reach))
        g.case("EXP", [every_value(g, reach)], g.form(10))
        for name in ["LOG", "SQRT", "RSQRT"]:
            g.case(name, [g.input(500, reach=reach, low=0.01 * (g.kind == "float32"))], g.form(5))


@cases(*QUANTIZED)
def conversions(g):
    g.case("QUANTIZE", [g.input(500, dtype="float32", reach=5)], g.form())
    ties = g.feed(np.arange(-4, 4, 0.25, "float32"))
    g.case("QUANTIZE", [ties], {**g.form(), "scale": 0.5})
    g.case("DEQUANTIZE", [every_value(g, 4)], "float32")
    for target in ["int8", "int16"] + ["uint8"] * (g.kind != "int16"):
        g.case("QUANTIZE", [every_value(g, 4)], g.form(3, target))
    if g.kind == "int8":
        g.case(
            "QUANTIZE",
            [g.input(4, 3, 5, dtype="float32")],
            {"dtype": "int8", "scale": [0.02, 0.03, 0.05], "axis": 1, "shape": (4, 3, 5)},
        )
        for dtype in ["int8", "int4"]:
            g.case("DEQUANTIZE", [g.weights(4, 3, 6, axis=1, dtype=dtype)], "float32")
        g.case("DEQUANTIZE", [g.constant(g.random.normal(size=20), "float16")], "float32")


@cases(*ALL_KINDS)
def reductions(g):
    for axes, keep_dims in REDUCED_AXES:
        x = g.input(2, 7, 5, 6)
        for name, form in [
            ("MEAN", g.form(2)),
            ("MEAN", None),
            ("SUM", g.form(30)),
            ("REDUCE_MAX", None),
            ("REDUCE_MIN", None),
        ]:
            g.case(name, [x, axes], form, "Reducer", keep_dims=keep_dims)
    if g.kind != "uint8":
        for axes in [[1], [2, 0]]:
            g.case(
                "REDUCE_PROD",
                [g.input(2, 3, 2, 9, reach=2), axes],
                {**g.form(4), "shape": (2, 2, 9) if axes == [1] else (3, 9)},
                "Reducer",
            )
    if g.kind != "int16":
        for name, dtype in [("ARG_MAX", "int64"), ("ARG_MIN", "int32")]:
            number = getattr(schema.TensorType, dtype.upper())
            for axis in [0, -1]:
                g.case(name, [g.input(40, 3, 50), [axis]], dtype, name.title().replace("_", ""), output_type=number)
    x = g.input(3, 90)
    g.case("TOPK_V2", [x, 20], [form_of(x), "int32"])


@cases("float32")
def plain_reductions(g):
    for name in ["REDUCE_ALL", "REDUCE_ANY"]:
        g.case(name, [g.integers(0, 2, 9, 2, dtype="bool"), [1]], None, "Reducer")
    for name in ["MEAN", "SUM", "REDUCE_PROD"]:
        g.case(name, [g.integers(-9, 9, 8, 3), [1]], None, "Reducer")
    for exclusive, reverse in [(False, False), (True, False), (True, True)]:
        g.case("CUMSUM", [g.input(3, 5, 2), -2], None, "Cumsum", exclusive=exclusive, reverse=reverse)
    g.case("SEGMENT_SUM", [g.input(6, 3), [0, 0, 1, 2, 2, 2]])
    for name in ["SUM", "PROD", "MAX", "MIN"]:
        for x in [g.input(6, 3), g.integers(-9, 9, 6, 3)]:
            g.case("UNSORTED_SEGMENT_" + name, [x, [3, 0, -1, 3, 1, 0], [5]])


@cases("float32")
def signals(g):
    for lengths in [[4, 8], [1, 16], [8, 4]]:
        spectrum = g.op("RFFT2D", [g.input(2, 1 if lengths[0] == 1 else 5, 7), lengths], "complex64")
        for name in ["REAL", "IMAG"]:
            g.case(name, [spectrum], "float32")
        wider = g.op("EXPAND_DIMS", [g.op("RESHAPE", [spectrum, [2, -1]]), -1])
        g.case("COMPLEX_ABS", [g.op("SQUEEZE", [wider], None, "Squeeze", squeeze_dims=[-1])], "float32")
