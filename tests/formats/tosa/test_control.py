"""Branches, loops and variables."""

import numpy as np
import pytest
from formats.tosa.elementwise_cases import paired
from formats.tosa.graph import Block, Op, Tensor, constant, given, write
from harness import inspect, run_model, tensorloupe

from formats.tosa import early, oracle


def like(tensors):
    return [Tensor(t.dtype, t.shape) for t in tensors]


def graph_of(name, op_type, operands):
    inputs = like(operands)
    return Block([paired(op_type, *inputs)], inputs, name=name)


def branch(condition, operands):
    op = Op("COND_IF", [condition, *operands], like(operands[:1]), {"then_graph": "sum", "else_graph": "difference"})
    return op, [graph_of("sum", "ADD", operands), graph_of("difference", "SUB", operands)]


def loop(steps, x, step_ops):
    """`step_ops` gives the operators that make the next x from the counter and x; the last one's result is taken."""
    carried = [given("INT32", steps), x]
    tested, stepped = like(carried), like(carried)
    test = Block([paired("GREATER", tested[0], constant("INT32", 0), dtype="BOOL")], tested, name="test")
    ops = [paired("SUB", stepped[0], constant("INT32", 1)), *step_ops(*stepped)]
    body = Block(ops, stepped, [ops[0].outputs[0], ops[-1].outputs[0]], "body")
    return Op("WHILE_LOOP", carried, like(carried), {"cond_graph": "test", "body_graph": "body"}), [test, body]


def check_against_oracle(folder, blocks):
    expected = oracle.results(folder, blocks)
    model = write(folder / "model.tosa", blocks)
    for outputs in [run_model(model, blocks[0].feeds()), run_model(*early.write(folder, blocks, "tosa_0_80"))]:
        assert {k: v.tolist() for k, v in outputs.items()} == {k: v.tolist() for k, v in expected.items()}
    tensorloupe("check", model)
    return model


@pytest.mark.parametrize("condition", [False, True])
def test_branch(tmp_path, condition):
    op, graphs = branch(given("BOOL", [condition]), [given("FP32", [1, 2, 3]), given("FP32", [10, 20, 40])])
    model = check_against_oracle(tmp_path, [Block([op]), *graphs])
    assert [graph["name"] for graph in inspect(model)["graphs"]] == ["main", "sum", "difference"]


@pytest.mark.parametrize("steps", [0, 5])
def test_loop_with_a_branch_inside(tmp_path, steps):
    inner = []

    def step(counter, x):
        is_large = paired("GREATER", counter, constant("INT32", 2), dtype="BOOL")
        op, graphs = branch(is_large.outputs[0], [x, constant("INT32", [1, 10])])
        inner.extend(graphs)
        return [is_large, op]

    op, graphs = loop(steps, given("INT32", [100, 200]), step)
    check_against_oracle(tmp_path, [Block([op]), *graphs, *inner])


def variable():
    return given("FP32", [1, 2], is_variable=True)


def read(state):
    return Op("VARIABLE_READ", [state], like([state]))


def test_a_variable_is_read_and_written_in_order(tmp_path):
    state = variable()
    before, after = read(state), read(state)
    total = paired("ADD", before.outputs[0], given("FP32", [10, 20]))
    ops = [Op("VARIABLE", [], []), before, total, Op("VARIABLE_WRITE", total.outputs, [state]), after]
    block = Block(ops, outputs=before.outputs + after.outputs)
    model = write(tmp_path / "model.tosa", [block])
    assert [v.tolist() for v in run_model(model, block.feeds()).values()] == [[1, 2], [11, 22]]
    assert "EXT-VARIABLE" in tensorloupe("check", model).stdout


def test_a_write_inside_a_loop_is_seen_after_it(tmp_path):
    state = variable()

    def step(_, x):
        current = read(state)
        total = paired("ADD", current.outputs[0], x)
        return [current, total, Op("VARIABLE_WRITE", total.outputs, [state]), Op("IDENTITY", [x], like([x]))]

    before, after = read(state), read(state)
    op, graphs = loop(3, given("FP32", [10, 20]), step)
    block = Block([before, op, after], outputs=before.outputs + after.outputs)
    outputs = run_model(write(tmp_path / "model.tosa", [block, *graphs]), block.feeds())
    assert [v.tolist() for v in outputs.values()] == [[1, 2], [31, 62]]


def test_a_variable_with_no_value_is_unpredictable(tmp_path):
    model = write(tmp_path / "model.tosa", [Block([read(Tensor("FP32", (2,), is_variable=True))])])
    assert tensorloupe("run", model, status=None).stderr.startswith("unpredictable")


def test_a_branch_that_runs_itself_is_refused(tmp_path):
    def calling(name, condition):
        attributes = {"then_graph": "again", "else_graph": "again"}
        return Block([Op("COND_IF", [condition, condition], like([condition]), attributes)], [condition], name=name)

    model = write(tmp_path / "model.tosa", [calling(name, given("BOOL", np.True_)) for name in ["main", "again"]])
    assert "nested" in tensorloupe("run", model, status=5).stderr


def test_branches_that_double_at_each_level_are_refused(tmp_path):
    def level(depth):
        condition = given("BOOL", np.True_)
        attributes = dict.fromkeys(["then_graph", "else_graph"], f"level{depth + 1}")
        op = Op("COND_IF", [condition, condition], like([condition]), attributes)
        last = Op("LOGICAL_NOT", [condition], like([condition]))
        return Block([last if depth == 40 else op], [condition], name=f"level{depth}" if depth else "main")

    model = write(tmp_path / "model.tosa", [level(depth) for depth in range(41)])
    assert "32 times the model" in tensorloupe("run", model, status=5).stderr
