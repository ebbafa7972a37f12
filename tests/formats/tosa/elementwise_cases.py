"""One round of cases: each elementwise operator in each of its types."""

import numpy as np
from formats.tosa.draw import BITS, FP8, INTEGERS, REALS
from formats.tosa.graph import Op, Tensor, constant, is_real

from formats.tosa import bounds

# SIN, COS and POW are held to less than the specification allows.
REAL_FUNCTIONS = {
    "ABS": None,
    "CEIL": None,
    "FLOOR": None,
    "COS": bounds.ulps(4),
    "SIN": bounds.ulps(4),
    "ERF": bounds.ulps(5),
    "EXP": bounds.exp,
    "LOG": bounds.log,
    "RECIPROCAL": bounds.ulps(1),
    "RSQRT": bounds.ulps(2),
    "SIGMOID": bounds.sigmoid,
    "TANH": bounds.tanh,
}
HALF_OF_INT32 = (-(2**30), 2**30 - 1)


def mapped(op_type, x, *more, dtype=None, **options):
    return Op(op_type, [x, *more], [Tensor(dtype or x.dtype, x.shape)], **options)


def paired(op_type, x, y, *more, dtype=None, **options):
    return Op(op_type, [x, y, *more], [Tensor(dtype or x.dtype, np.broadcast_shapes(x.shape, y.shape))], **options)


def pair(draw, dtype, first=(), second=None):
    (left, right), _ = draw.broadcast_shapes(2)
    if is_real(dtype) and not first:
        return draw.with_specials(dtype, left), draw.with_specials(dtype, right)
    return draw.tensor(dtype, left, *first), draw.maybe_constant(draw.tensor(dtype, right, *(second or first)))


def unary(draw):
    for dtype in REALS:
        for op_type, bound in REAL_FUNCTIONS.items():
            yield mapped(op_type, draw.with_specials(dtype, draw.shape()), bound=bound)
    yield mapped("ABS", draw.tensor("INT32", draw.shape(), 1 - 2**31))
    yield mapped("CLZ", draw.tensor("INT32", draw.shape(), specials=[0, 1, -1, 255, 2**20]))
    yield mapped("LOGICAL_NOT", draw.tensor("BOOL", draw.shape()))
    for dtype in INTEGERS:
        yield mapped("BITWISE_NOT", draw.tensor(dtype, draw.shape()))
    for dtype in INTEGERS + REALS:
        x = draw.tensor(dtype, draw.shape(), specials=[-(2**15)] if dtype == "INT16" else ())
        yield mapped("NEGATE", x, draw.zero_point(dtype), draw.zero_point(dtype))
    for dtype in ["INT8", "INT16", *REALS]:
        low, high = (constant(dtype, value) for value in np.sort(draw.tensor(dtype, 2).data.astype(np.float64)))
        attributes = {"min_val": low, "max_val": high, **draw.nan_mode()}
        yield mapped("CLAMP", draw.with_specials(dtype, draw.shape()), attributes=attributes)
    yield mapped("TABLE", draw.tensor("INT8", draw.shape()), draw.maybe_constant(draw.tensor("INT8", 256)))
    table = draw.maybe_constant(draw.tensor("INT16", 513, -(2**14), 2**14 - 1))
    yield mapped("TABLE", draw.tensor("INT16", draw.shape(), specials=[-32768, 32767]), table, dtype="INT32")


def binary(draw):
    for dtype in ["INT32", *REALS]:
        bound = bounds.ulps(0.5) if is_real(dtype) else None
        for op_type in ["ADD", "SUB"]:
            yield paired(op_type, *pair(draw, dtype, () if bound else HALF_OF_INT32), bound=bound)
        for op_type in ["MAXIMUM", "MINIMUM"]:
            yield paired(op_type, *pair(draw, dtype), attributes=draw.nan_mode())
        for op_type in ["EQUAL", "GREATER", "GREATER_EQUAL"]:
            yield paired(op_type, *pair(draw, dtype, () if bound else (-2, 2)), dtype="BOOL")
    for dtype in REALS:
        yield paired("MUL", *pair(draw, dtype), constant("INT8", [0]), bound=bounds.ulps(0.5))
        yield paired("POW", *pair(draw, dtype, (0.1, 5), (-3, 3)), bound=bounds.ulps(2))
    for dtype in INTEGERS:
        for op_type in ["BITWISE_AND", "BITWISE_OR", "BITWISE_XOR"]:
            yield paired(op_type, *pair(draw, dtype))
        shifts = (0, BITS[dtype] - 1)
        for op_type in ["LOGICAL_LEFT_SHIFT", "LOGICAL_RIGHT_SHIFT"]:
            yield paired(op_type, *pair(draw, dtype, (), shifts))
        for rounds in [False, True]:
            yield paired("ARITHMETIC_RIGHT_SHIFT", *pair(draw, dtype, (), shifts), attributes={"round": rounds})
        yield paired("MUL", *pair(draw, dtype), draw.maybe_constant(constant("INT8", [0])), dtype="INT32")
    for shift, values in [(draw.number(32, 62), ()), (draw.number(1, 31), (-(2**15), 2**15))]:
        yield paired("MUL", *pair(draw, "INT32", values), draw.maybe_constant(constant("INT8", [shift])))
    yield paired("INTDIV", *pair(draw, "INT32", HALF_OF_INT32, draw.choice([(1, 1000), (-1000, -1)])))
    for op_type in ["LOGICAL_AND", "LOGICAL_OR", "LOGICAL_XOR"]:
        yield paired(op_type, *pair(draw, "BOOL"))
    for dtype in ["BOOL", *INTEGERS, *REALS]:
        (first, *others), whole = draw.broadcast_shapes(3)
        operands = [draw.tensor("BOOL", first), *(draw.with_specials(dtype, shape) for shape in others)]
        yield Op("SELECT", operands, [Tensor(dtype, whole)])


def casts(draw):
    pairs = [(a, b) for a in ["BOOL", *INTEGERS] for b in ["BOOL", *INTEGERS] if a != b]
    for a, b in [(a, b) for a in INTEGERS + FP8 for b in REALS] + [("FP16", "FP32"), ("BF16", "FP32")]:
        pairs += [(a, b), (b, a)]
    for source, target in pairs:
        specials = [0, 1]
        if source in REALS:
            specials = [0.5, 1.5, -2.5, 127.5, -128.5, 464, 480, 40000, -3e9, 3e9, 1e-3, np.inf, -np.inf]
            specials += [np.nan] if is_real(target) else []
        yield mapped("CAST", draw.tensor(source, (3, 37), specials=specials), dtype=target)


def rescale(draw, source, target, input_unsigned=False, output_unsigned=False):
    scale32 = source != "INT48" and draw.flag()
    shape = draw.shape(1)
    per_channel = draw.flag()
    channels = shape[-1] if per_channel else 1
    multiplier_type = "INT32" if scale32 else "INT16"
    # Results of about the size of the target, and values with fewer bits than the shift.
    value_bits = min(BITS[source], 40)
    shift = max(value_bits + BITS[multiplier_type] - min(BITS[target], 24) - 2, min(value_bits + 2, 32) * scale32, 2)

    def zero_point(dtype, is_unsigned):
        return (
            constant(dtype, [draw.choice([0, -32768])]) if is_unsigned and dtype == "INT16" else draw.zero_point(dtype)
        )

    return mapped(
        "RESCALE",
        draw.tensor(source, shape, -(2 ** (value_bits - 1)), 2 ** (value_bits - 1) - 1),
        draw.maybe_constant(draw.tensor(multiplier_type, channels, 0, specials=[2 ** (BITS[multiplier_type] - 2)])),
        draw.maybe_constant(draw.tensor("INT8", channels, shift, shift + 3)),
        zero_point(source, input_unsigned),
        zero_point(target, output_unsigned),
        dtype=target,
        attributes={
            "scale32": scale32,
            "rounding_mode": draw.choice(["SINGLE_ROUND", "INEXACT_ROUND", *["DOUBLE_ROUND"] * 2 * scale32]),
            "per_channel": per_channel,
            "input_unsigned": input_unsigned,
            "output_unsigned": output_unsigned,
        },
    )


def rescales(draw):
    for source in [*INTEGERS, "INT48"]:
        for target in INTEGERS:
            yield rescale(draw, source, target)
    for source in INTEGERS[:2]:
        for target in INTEGERS[:2]:
            yield rescale(draw, source, target, input_unsigned=True)
            yield rescale(draw, source, target, output_unsigned=True)
    # Where the two roundings differ: exact quarters.
    for mode in ["SINGLE_ROUND", "DOUBLE_ROUND"]:
        op = rescale(draw, "INT32", "INT32")
        op.inputs[:3] = (
            draw.tensor("INT32", op.inputs[0].shape, -99, 99),
            constant("INT32", [2**30]),
            constant("INT8", [32]),
        )
        op.attributes |= {"scale32": True, "rounding_mode": mode, "per_channel": False}
        yield op
