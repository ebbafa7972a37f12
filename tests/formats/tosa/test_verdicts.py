"""An invalid graph and an unpredictable result are told apart as the reference model tells them."""

import json
from dataclasses import replace

import numpy as np
import pytest
from formats.tosa.elementwise_cases import mapped, paired
from formats.tosa.graph import Block, Op, Tensor, constant, given, sizes, write
from harness import inspect, tensorloupe

from formats.tosa import oracle

LOWEST, HIGHEST = -(2**31), 2**31 - 1


def ones(*shape, dtype="FP32"):
    return given(dtype, np.ones(shape))


def ints(*values):
    return given("INT32", values)


def shaped(op_type, inputs, shape, dtype=None, **attributes):
    return Op(op_type, inputs, [Tensor(dtype or inputs[0].dtype, shape)], attributes)


def conv(shape=(1, 2, 2, 2), bias=2, zero_point=0, **changes):
    operands = [ones(1, 4, 4, 1), ones(2, 3, 3, 1), ones(bias), constant("FP32", [zero_point]), constant("FP32", [0])]
    attributes = {"pad": [0] * 4, "stride": [1, 1], "dilation": [1, 1], "local_bound": False, "acc_type": "FP32"}
    return shaped("CONV2D", operands, shape, **attributes | changes)


def max_pool(shape, kernel, stride, pad):
    x = ones(1, 2, 2, 1)
    return shaped("MAX_POOL2D", [x], shape, kernel=kernel, stride=stride, pad=pad, nan_mode="PROPAGATE")


def rescale(x, multiplier=1, shift=30, target="INT8", input_zp=0, **changes):
    attributes = {"scale32": True, "rounding_mode": "SINGLE_ROUND", "per_channel": False}
    attributes |= {"input_unsigned": False, "output_unsigned": False} | changes
    factors = constant("INT32" if attributes["scale32"] else "INT16", [multiplier]), constant("INT8", [shift])
    points = constant(x.dtype, [input_zp]), constant(target, [0])
    return mapped("RESCALE", x, *factors, *points, dtype=target, attributes=attributes)


def resize(x, shape, scale, border=(0, 0), dtype=None):
    return shaped("RESIZE", [x, sizes(scale), sizes([0, 0]), sizes(border)], shape, dtype, mode="BILINEAR")


def clamp(low, high):
    attributes = {"min_val": constant("FP32", low), "max_val": constant("FP32", high), "nan_mode": "PROPAGATE"}
    return mapped("CLAMP", ones(2), attributes=attributes)


# Each with a part of our message.
INVALID = [
    (paired("ADD", ones(2, dtype="INT8"), ones(2, dtype="INT8")), "has no ADD from (INT8, INT8)"),
    (paired("ADD", ones(2), ones(2, dtype="FP16")), "has no ADD"),
    (paired("ADD", ones(2, 2), ones(2)), "rank"),
    (shaped("ADD", [ones(2), ones(3)], (3,)), "3"),
    (shaped("ADD", [ones(2), ones(2)], (3,)), "stated as"),
    (paired("MUL", ones(2), ones(2), constant("INT8", 0)), "list of one"),
    (mapped("CAST", ones(2), dtype="INT48"), "has no CAST"),
    (conv(stride=[2, 1], shape=(1, 1, 2, 2)), "stride"),
    (conv(pad=[-1, 0, 0, 0], shape=(1, 1, 2, 2)), "pad"),
    (conv(dilation=[0, 1]), "dilation"),
    (conv(bias=3), "bias"),
    (conv(zero_point=1), "input_zp must be 0"),
    (conv(acc_type="FP16"), "acc_type FP16"),
    (max_pool((1, 3, 1, 1), [2, 2], [1, 1], [2, 0, 0, 0]), "not smaller than the kernel"),
    (max_pool((1, 1, 1, 1), [2, 2], [0, 1], [0] * 4), "stride"),
    (shaped("REDUCE_SUM", [ones(2, 2)], (2, 1), axis=-1), "axis is -1"),
    (shaped("RESHAPE", [ones(2, 3, 4), sizes([5, 5])], (5, 5)), "5×5"),
    (shaped("SLICE", [ones(4), sizes([2]), sizes([3])], (3,)), "ends at 5"),
    (shaped("PAD", [ones(4), sizes([-1, 0]), constant("FP32", [0])], (3,)), "padding"),
    (shaped("TRANSPOSE", [ones(2, 2)], (2, 2), perms=[0, 0]), "0"),
    (clamp(6, 0), "not in order"),
    (clamp(np.nan, 0), "not in order"),
    (rescale(ints(1), input_zp=1), "input_zp must be 0"),
    (rescale(ints(1), scale32=False, rounding_mode="DOUBLE_ROUND"), "double rounding"),
    (rescale(ints(1), output_unsigned=True), "has no RESCALE"),
    (rescale(given("INT48", [1])), "int48"),
    (resize(ones(1, 2, 2, 1), (1, 4, 2, 1), [1, 1, 1, 1], border=[2, 0]), "border"),
    (resize(ones(1, 2, 2, 1, dtype="INT8"), (1, 2, 2, 1), [1, 1, 1, 1]), "BILINEAR"),
    (Op("RFFT2D", [ones(1, 3, 2)], [Tensor("FP32", (1, 3, 2)) for _ in "ri"], {"local_bound": False}), "power of two"),
]
UNPREDICTABLE = {
    "sum": paired("ADD", ints(HIGHEST), ints(1)),
    "difference": paired("SUB", ints(LOWEST), ints(1)),
    "magnitude": mapped("ABS", ints(LOWEST)),
    "negation": mapped("NEGATE", ints(LOWEST), constant("INT32", [0]), constant("INT32", [0])),
    "division by zero": paired("INTDIV", ints(1), ints(0)),
    "quotient": paired("INTDIV", ints(LOWEST), ints(-1)),
    "left shift": paired("LOGICAL_LEFT_SHIFT", given("INT8", [1]), given("INT8", [8])),
    "right shift": paired("ARITHMETIC_RIGHT_SHIFT", ints(1), ints(-1), attributes={"round": False}),
    "shifted product": paired("MUL", ints(HIGHEST), ints(HIGHEST), constant("INT8", [1])),
    "negative base": paired("POW", given("FP32", [-2]), given("FP32", [2])),
    "reduced sum": shaped("REDUCE_SUM", [ints(HIGHEST, 1)], (1,), axis=0),
    "index": shaped("GATHER", [ones(1, 2, 1), ints([-1])], (1, 1, 1)),
    "second write": shaped("SCATTER", [ones(1, 2, 1), ints([1, 1]), ones(1, 2, 1)], (1, 2, 1)),
    "small shift": rescale(ints(0), shift=1),
    "negative multiplier": rescale(ints(0), multiplier=-1),
    "value for shift": rescale(ints(512), shift=10),
    "slope": mapped("TABLE", given("INT16", [-32768]), constant("INT16", [-30000] + [30000] * 512), dtype="INT32"),
    "NaN to integer": mapped("CAST", given("FP32", [np.nan]), dtype="INT32"),
}


def test_invalid_graphs(tmp_path):
    accepted = [str(op) for op, _ in INVALID if oracle.verdict(tmp_path, [Block([op])]) == "valid"]
    assert not accepted
    # One bad node spoils only itself, so one file holds them all.
    model = write(tmp_path / "model.tosa", [Block([conv(), *(op for op, _ in INVALID)])])
    findings = json.loads(tensorloupe("check", model, "--json", status=1).stdout)["diagnostics"]
    errors = {finding["node"]: finding["message"] for finding in findings if finding["severity"] == "error"}
    assert len(errors) == len(INVALID)
    for op, part in INVALID:
        assert part in errors[op.outputs[0].name]
    assert "invalid: " in tensorloupe("run", model, status=3).stderr


@pytest.mark.parametrize("name", UNPREDICTABLE)
def test_unpredictable_results(tmp_path, name):
    block = Block([UNPREDICTABLE[name]])
    # The specification says this of NaN in its text, and not in the pseudocode that the reference model follows.
    assert oracle.verdict(tmp_path, [block]) == "unpredictable" or name == "NaN to integer"
    np.savez(tmp_path / "inputs.npz", **block.feeds())
    done = tensorloupe("run", write(tmp_path / "model.tosa", [block]), "--input", tmp_path / "inputs.npz", status=None)
    assert done.returncode != 0
    assert done.stderr.startswith("unpredictable")


def test_one_message_lists_what_is_unsupported(tmp_path):
    custom = shaped("CUSTOM", [ones(2)], (2,), operator_name="f", domain_name="d", implementation_attrs=[1])
    rows = shaped("ROW_GATHER", [ones(1, 2, 1), ints([0]), constant("INT32", [1])], (1, 1, 1))
    message = tensorloupe("run", write(tmp_path / "model.tosa", [Block([custom, rows])], minor=1), status=4).stderr
    assert "CUSTOM" in message
    assert "ROW_GATHER" in message


def with_input(op, index):
    op.inputs[index] = replace(op.inputs[index], is_constant=False)
    return op


@pytest.mark.parametrize(
    ("op", "profiles", "extensions", "level"),
    [
        (paired("ADD", ints(1), ints(1)), "PRO-INT or PRO-FP", None, "8K"),
        (mapped("ABS", ones(1, 1, 1, 1, 1, 1, 1)), "PRO-FP", None, "none"),
        (mapped("CAST", ones(1, dtype="BF16"), dtype="FP8E5M2"), "PRO-FP", "EXT-BF16, EXT-FP8E5M2", "8K"),
        (rescale(ints(1), rounding_mode="DOUBLE_ROUND"), "PRO-INT", "EXT-DOUBLEROUND", "8K"),
        (with_input(rescale(ints(1)), 1), "PRO-INT", "EXT-DYNAMIC", "8K"),
        (
            resize(ones(1, 2, 2, 1, dtype="INT16"), (1, 258, 2, 1), [257, 1, 1, 1], dtype="INT48"),
            "PRO-INT",
            "EXT-INT16",
            "none",
        ),
        (max_pool((1, 1, 1, 1), [2, 2], [8193, 1], [0] * 4), "PRO-FP", None, "none"),
    ],
)
def test_needs(tmp_path, op, profiles, extensions, level):
    metadata = inspect(write(tmp_path / "model.tosa", [Block([op])]))["metadata"]
    assert (metadata["profiles"], metadata.get("extensions"), metadata["level"]) == (profiles, extensions, level)
