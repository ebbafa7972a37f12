import numpy as np
from formats.openvino.oracle import constant, differential, op, ov

SHAPES = [(), (0, 3), (7,), (2, 3, 5), (1, 3, 1, 9)]
BROADCASTS = [
    ((), ()),
    ((2, 0), (1,)),
    ((2, 3, 5), (5,)),
    ((3, 1), (2, 1, 7)),
    ((), (9,)),
    ((2, 3, 4, 5), (1, 3, 1, 1)),
]


@differential
def test_functions_of_reals(c):
    domains = {
        (
            -3,
            3,
        ): "Abs Asinh Atan Ceiling Cos Cosh Erf Exp Floor HSigmoid HSwish Identity Mish Negative Relu Sigmoid Sign "
        "Sin Sinh SoftPlus SoftSign Swish Tanh",
        (-0.9, 0.9): "Acos Asin Atanh Tan",
        (1, 9): "Acosh Log Sqrt",
    }
    for (low, high), names in domains.items():
        for name in names.split():
            for shape in (c.pick(*SHAPES), (3, 11)):
                c.add(op(name, 16, c.input(shape, low=low, high=high)))


@differential
def test_activations(c):
    x = c.input((2, 3, 4, 3), low=-4, high=4)
    c.add(op("Clamp", 1, x, min=-0.5, max=1.25))
    c.add(op("Clamp", 1, c.input((9,), np.int32, -5, 5), min=-2.5, max=3.5))
    c.add(op("Elu", 1, x, alpha=0.7))
    c.add(op("Gelu", 2, x))
    for mode in ("ERF", "TANH"):
        c.add(op("Gelu", 7, x, approximation_mode=mode))
    c.add(op("HardSigmoid", 1, x, 0.3, 0.4))
    c.add(op("Selu", 1, x, [1.6], [1.05]))
    c.add(op("Swish", 4, x, 1.7))
    # Three slopes fit both the channels and the last axis; the channels win.
    for slope in ((1,), (3,), (3, 1, 1), (1, 3, 1, 1)):
        c.add(op("PRelu", 1, x, c.values(slope)))
    c.add(op("PRelu", 1, c.input((2, 5)), c.values((5,))))
    for mode in ("half_to_even", "half_away_from_zero"):
        c.add(op("Round", 5, c.given(np.arange(-12, 12, dtype=np.float32) / 4), mode=mode))


@differential
def test_arithmetic(c):
    names = "Add Subtract Multiply Maximum Minimum SquaredDifference Equal NotEqual Less LessEqual Greater GreaterEqual"
    for name in names.split():
        for dtype in (np.float32, np.int32, c.pick(np.int64, np.float32)):
            c.add(op(name, 1, *(c.input(shape, dtype) for shape in c.pick(*BROADCASTS))))
        c.add(op(name, 1, c.input((3, 5)), c.input((3, 5)), auto_broadcast="none"))
    for dtype in (np.float32, np.int32):
        dividends = c.input((4, 9), dtype, -20, 20)
        divisors = c.given(c.values((9,), dtype, 1, 6) * np.resize([1, -1], 9).astype(dtype))
        c.add_by_reference(op("Divide", 1, dividends, divisors))
        for name in ("Mod", "FloorMod"):
            c.add(op(name, 1, dividends, divisors))
        c.add(op("Divide", 1, dividends, divisors, m_pythondiv=False))
    c.add(op("Power", 1, c.input((4, 9), low=0.1), c.input((9,))))
    c.add(op("Power", 1, c.input((4, 9)), 3.0))
    for name in ("Abs", "Negative", "Sign", "Relu"):
        c.add(op(name, 1, c.input((9,), np.int32)))


@differential
def test_logic(c):
    for name in ("LogicalAnd", "LogicalOr", "LogicalXor", "Xor"):
        c.add(op(name, 1, c.input((4, 5), bool), c.input((5,), bool)))
    c.add(op("LogicalNot", 1, c.input((7,), bool)))
    c.add(op("Select", 1, c.input((3, 1), bool), c.input((2, 1, 5)), c.input((2, 3, 5))))
    for dtype, low, high in ((np.int32, -999, 999), (np.uint8, 0, 255), (bool, 0, 1)):
        for name in ("BitwiseAnd", "BitwiseOr", "BitwiseXor"):
            c.add(op(name, 13, c.input((3, 5), dtype, low, high), c.input((5,), dtype, low, high)))
        c.add(op("BitwiseNot", 13, c.input((7,), dtype, low, high)))
    for name in ("BitwiseLeftShift", "BitwiseRightShift"):
        c.add(op(name, 15, c.input((3, 5), np.int32, -999, 999), c.input((5,), np.int32, 0, 9)))
    special = c.given(np.array([0, 1, np.inf, -np.inf, np.nan], np.float32))
    for name in ("IsFinite", "IsNaN", "IsInf"):
        c.add(op(name, 10, special))
    c.add(op("IsInf", 10, special, detect_negative=False))
    c.add(op("IsInf", 10, special, detect_positive=False))


@differential
def test_conversions(c):
    x = c.input((3, 7), low=0, high=100)
    for target in ("i8", "u8", "i16", "i32", "i64", "f16", "f64"):
        c.add(op("Convert", 1, x, destination_type=target))
    for target in ("i8", "u8", "i16", "u16", "u32"):
        c.add(op("Convert", 1, c.input((37,), low=-1e5, high=1e5), destination_type=target))
    c.add(op("Convert", 1, c.input((9,), low=-9, high=9), destination_type="i32"))
    c.add(op("Convert", 1, c.input((9,), np.int32), destination_type="boolean"))
    for dtype in (bool, np.int8, np.int64, np.float16):
        c.add(op("Convert", 1, c.input((9,), dtype), destination_type="f32"))
    c.add(op("ConvertLike", 1, x, c.input((1,), np.int32)))
    c.add(op("ConvertPromoteTypes", 14, c.input((3,), np.int8), x, promote_unsafe=True))


@differential
def test_fake_quantization(c):
    x = c.input((2, 3, 4, 5), low=-3, high=3)
    for levels, shape in ((256, ()), (255, (1, 3, 1, 1)), (16, (1, 1, 1, 1)), (2, (1, 3, 1, 1))):
        ranges = [c.values(shape, low=low, high=low + 1) for low in (-2, 1, -5, 4)]
        c.add(op("FakeQuantize", 1, x, *ranges, levels=levels))
    ties = c.given(np.arange(-2, 12, dtype=np.float32).reshape(1, -1) / 2)
    c.add(op("FakeQuantize", 1, ties, 0.0, 4.0, 0.0, 4.0, levels=5))
    c.add_by_reference(op("FakeQuantize", 1, x, 0.5, 0.5, -1.0, 1.0, levels=2))
    for target in ("f8e4m3", "f8e5m2"):
        c.add(op("FakeConvert", 13, x, 200.0, destination_type=target))
        c.add(op("FakeConvert", 13, x, c.values((3, 1, 1), low=1), c.values((3, 1, 1)), destination_type=target))


@differential
def test_compressed_weights(c):
    x = c.input((3, 16))
    ranges = {
        "u1": (0, 1),
        "u2": (0, 3),
        "u3": (0, 7),
        "u4": (0, 15),
        "i4": (-8, 7),
        "u6": (0, 63),
        "u8": (0, 255),
        "i8": (-128, 127),
    }
    packed = [(name, c.values((80,), np.int64, *bounds)) for name, bounds in ranges.items()]
    packed += [(name, c.values((80,), low=-1, high=1)) for name in ("f16", "bf16", "nf4", "f8e4m3", "f8e5m2", "f4e2m1")]
    packed.append(("f8e8m0", c.values((80,), low=0.1, high=9)))
    for name, values in packed:
        stored = ov.op.Constant(getattr(ov.Type, name), ov.Shape([5, 16]), values.tolist())
        weights = op("Subtract", 1, op("Convert", 1, stored, destination_type="f32"), c.values((5, 1)))
        c.add(op("MatMul", 1, x, op("Multiply", 1, weights, c.values((5, 1))), transpose_b=True))


@differential
def test_quantised_products_do_not_saturate(c):
    x = op("FakeQuantize", 1, c.given(np.full((1, 2), 255, np.float32)), 0.0, 255.0, 0.0, 255.0, levels=256)
    weights = op("Convert", 1, constant([[127], [127]], np.int8), destination_type="f32")
    # On processors without VNNI, OpenVINO itself gives 32767.
    c.add(op("MatMul", 1, x, weights), expected=[np.float32([[64770]])])
