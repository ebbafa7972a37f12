"""Every operator, in every type, against the reference model: as 1.0, and rewritten in the earlier layouts."""

import itertools
import json
import re
from dataclasses import replace

import numpy as np
import pytest
from formats.tosa.draw import Draw
from formats.tosa.graph import Block, Op, Tensor, constant, given, is_real, sizes, write
from harness import FULL, ROOT, inspect, run_model, tensorloupe

from formats.tosa import bounds, early, elementwise_cases, oracle, tensor_cases

FAMILIES = [
    elementwise_cases.unary,
    elementwise_cases.binary,
    elementwise_cases.casts,
    elementwise_cases.rescales,
    tensor_cases.movements,
    tensor_cases.reductions,
    tensor_cases.convolutions,
    tensor_cases.images,
]
ROUNDS = 2
SEEDS = range(6 if FULL else 1)


def cases_of(family, seed):
    draw = Draw(seed)
    return [op for _ in range(ROUNDS) for op in family(draw)]


def magnitudes(tensor):
    return np.abs(tensor.data) if tensor.data is not None and is_real(tensor.dtype) else tensor.data


def made_exact(op):
    """INEXACT_ROUND is a tolerance around SINGLE_ROUND, and the reference model makes use of it."""
    is_inexact = op.attributes.get("rounding_mode") == "INEXACT_ROUND"
    return replace(op, attributes=op.attributes | {"rounding_mode": "SINGLE_ROUND"}) if is_inexact else op


class Expected:
    def __init__(self, folder, ops, minor=0):
        exact = [Block([made_exact(op) for op in ops if op.bound is None])]
        bounded = [Block([op for op in ops if op.bound is not None])]
        self.values = oracle.results(folder, exact, minor)
        if bounded[0].ops:
            self.values |= oracle.results(folder, bounded, minor, is_precise=True)
            self.magnitudes = oracle.results(folder, bounded, minor, is_precise=True, stored_data=magnitudes)

    def is_met(self, op, actual, name):
        expected = self.values[name]
        if op.bound is None:
            return np.array_equal(actual.reshape(expected.shape), expected, equal_nan=True)
        return bounds.holds(op, actual.reshape(expected.shape), expected, self.magnitudes[name])

    def check(self, ops, outputs):
        wrong = [str(op) for op in ops if not all(self.is_met(op, outputs[t.name], t.name) for t in op.outputs)]
        assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.__name__)
def test_family(tmp_path, family, seed):
    ops = cases_of(family, seed)
    expected = Expected(tmp_path, ops)
    block = Block(ops)
    model = write(tmp_path / "model.tosa", [block])
    outputs = run_model(model, block.feeds())
    assert [value.shape for value in outputs.values()] == [t.shape for t in block.outputs]
    expected.check(ops, outputs)
    tensorloupe("check", model)

    for layout in early.LAYOUTS:
        older = [op for op in ops if early.can_express(op, layout)]
        model, feeds = early.write(tmp_path, [Block(older)], layout)
        expected.check(older, run_model(model, feeds))
        tensorloupe("check", model.with_suffix(".json"))
        if FULL or layout == "tosa_0_80":
            assert inspect(model)["graphs"] == inspect(model.with_suffix(".json"))["graphs"]


def additions_of_1_1(draw):
    yield from tensor_cases.adaptive_pools(draw)
    for op_type in ["ADD", "SUB", "MAXIMUM", "BITWISE_XOR"]:
        operands = elementwise_cases.pair(draw, "INT64", (-(2**61), 2**61))
        yield elementwise_cases.paired(op_type, *operands, attributes=draw.nan_mode() if op_type == "MAXIMUM" else {})
    for source, target in [("INT32", "INT64"), ("INT64", "INT32"), ("BOOL", "FP32"), ("FP32", "BOOL")]:
        yield elementwise_cases.mapped("CAST", draw.tensor(source, (19,), specials=[0]), dtype=target)


def test_additions_of_1_1(tmp_path):
    block = Block(cases_of(additions_of_1_1, 0))
    outputs = run_model(write(tmp_path / "model.tosa", [block], minor=1), block.feeds())
    Expected(tmp_path, block.ops, minor=1).check(block.ops, outputs)


A, B = np.array([7, 8, 1]), np.array([2, 8, 3])
X = given("FP32", np.zeros((2, 5)))
# Operands, attributes and result.
SHAPE_CASES = {
    "ADD_SHAPE": ([A, B], {}, A + B),
    "SUB_SHAPE": ([A + B, B], {}, A),
    "MUL_SHAPE": ([A, B], {}, A * B),
    "DIV_SHAPE": ([A, B], {}, A // B),
    "DIV_FLOOR_SHAPE": ([A, B], {}, A // B),
    "DIV_CEIL_SHAPE": ([A, B], {}, np.ceil(A / B)),
    "MOD_SHAPE": ([A, B], {}, A % B),
    "MAX_SHAPE": ([A, B], {}, np.maximum(A, B)),
    "MIN_SHAPE": ([A, B], {}, np.minimum(A, B)),
    "EXP2_SHAPE": ([A], {}, 2**A),
    "LOG2_CEIL_SHAPE": ([A], {}, np.ceil(np.log2(A))),
    "LOG2_FLOOR_SHAPE": ([A], {}, np.floor(np.log2(A))),
    "CONCAT_SHAPE": ([A, B], {}, np.concatenate([A, B])),
    "SLICE_SHAPE": ([A, constant("INT32", [1]), constant("INT32", [2])], {}, A[1:3]),
    "DIM": ([X], {"axis": 1}, [5]),
    "ASSERT_EQUAL_SHAPE": ([A, np.array([1, 8, 4])], {"allow_broadcast": True}, None),
}


def shape_block(op_types):
    ops = []
    for op_type in op_types:
        operands, attributes, result = SHAPE_CASES[op_type]
        outputs = [] if result is None else [Tensor("SHAPE", (len(result),), name=op_type)]
        ops.append(Op(op_type, [x if isinstance(x, Tensor) else sizes(x) for x in operands], outputs, attributes))
    return Block(ops)


def test_shape_operators(tmp_path):
    block = shape_block([name for name in SHAPE_CASES if name != "DIV_SHAPE"])
    older = shape_block(["ADD_SHAPE", "SUB_SHAPE", "MUL_SHAPE", "DIV_SHAPE", "CONCAT_SHAPE", "DIM"])
    for outputs, source in [
        (run_model(write(tmp_path / "model.tosa", [block], minor=1), block.feeds()), block),
        (run_model(*early.write(tmp_path, [older], "tosa_0_100")), older),
    ]:
        assert {k: v.tolist() for k, v in outputs.items()} == {
            t.name: list(SHAPE_CASES[t.name][2]) for t in source.outputs
        }


def test_every_runnable_operator_has_a_case():
    ops = [op for family in [*FAMILIES, additions_of_1_1] for op in family(Draw(0))]
    covered = {op.type for op in ops} | {early.rewritten(op, "tosa_0_80")[0].type for op in ops} | set(SHAPE_CASES)
    # Every model here has constants; test_control.py has the rest.
    covered |= {"CONST", "CONST_SHAPE", "COND_IF", "WHILE_LOOP", "VARIABLE", "VARIABLE_READ", "VARIABLE_WRITE"}
    operators = json.loads(tensorloupe("ops", "tosa", "--json").stdout)["operators"]
    assert {entry["name"] for entry in operators if entry["runs"]} == covered


def type_columns(op, signature):
    """The case's type for each letter of the signature, in the letters' order."""
    inputs, outputs, accumulator = re.fullmatch(r"(.*)-> (.*?)(?: in (.))?", signature.replace("!", "")).groups()
    columns = {accumulator: op.attributes.get("acc_type")}
    for letters, tensors in ((inputs, op.inputs), (outputs, op.outputs)):
        columns |= {letter: tensor.dtype for letter, tensor in zip(letters.split(), tensors, strict=False)}
    return tuple(columns[letter] for letter in "abcd" if letter in columns)


def test_every_combination_of_types_has_a_case():
    """Of 1.0, in both profiles and all extensions, as the catalog lists them."""
    ops = [op for family in FAMILIES for op in cases_of(family, 0)]
    rows = []
    for path in (ROOT / "schemas" / "catalog" / "tosa").glob("*.json"):
        for entry in json.loads(path.read_text()).get("operators", []):
            facts, own = entry.get("facts", {}), [op for op in ops if op.type == entry["name"]]
            if not own or path.stem == "operators_0":
                continue
            covered = {type_columns(op, facts["signature"]) for op in own}
            for row in facts.get("types", []):
                choices = (column.split("|") for column in row.partition(" = ")[0].split())
                rows += [(entry["name"], types, types in covered) for types in itertools.product(*choices)]
    assert len(rows) > 300
    assert [row for row in rows if not row[-1]] == []
