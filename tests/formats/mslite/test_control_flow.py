"""Tail calls, returning calls and tensor lists, against the same computation in NumPy."""

import numpy as np
import pytest
from formats.mslite.case import Draw, typed
from formats.mslite.models import Model, constant
from harness import assert_close, run_model, tensorloupe

TENSOR_LIST = 17
X = Draw(0).reals(4, 3)


class Program(Model):
    def op(self, primitive, *inputs, dtype="float32", **attributes):
        """An input is a tensor's index, or a constant."""
        name = f"{primitive}{len(self.root['nodes'])}"
        inputs = [x if isinstance(x, int) else self.operand(f"{name}.{i}", x) for i, x in enumerate(inputs)]
        return self.node(name, primitive, inputs, attributes, typed(dtype))[0]

    def bind(self, graph, *arguments):
        return self.op("PartialFusion", *arguments, sub_graph_index=graph)

    def end_with_call(self, name, inputs, closure):
        self.subgraph(name, inputs, [self.op("Call", closure)])

    def parameters(self, *dtypes):
        return [self.tensor(f"parameter{len(self.root['allTensors'])}", dtype) for dtype in dtypes]

    def end_model(self, name, inputs, outputs):
        self.root["outputIndex"] = outputs
        self.subgraph(name, inputs, outputs)


def loop(steps, start, step, finish):
    """i = 0; state = start(x); while i < steps: state = step(i++, state, x); return finish(state)"""
    p = Program()
    x, count = p.operand("x", X), p.operand("steps", np.array(steps, np.int32))
    p.end_with_call("main", [x, count], p.bind(1, constant(0), count, start(p, x), x))
    carried = p.parameters("int32", "int32", "float32", "float32")
    goes_on = p.op("Less", *carried[:2], dtype="bool")
    p.end_with_call("condition", carried, p.op("Switch", goes_on, p.bind(2, *carried), p.bind(3, carried[2])))
    i, count, state, x = carried = p.parameters("int32", "int32", "float32", "float32")
    following = p.op("AddFusion", i, constant(1), dtype="int32")
    p.end_with_call("body", carried, p.bind(1, following, count, step(p, i, state, x), x))
    [state] = p.parameters("float32")
    p.end_model("after", [state], [finish(p, state)])
    return p


def sums(steps):
    return loop(steps, lambda p, x: x, lambda p, i, s, x: p.op("AddFusion", s, x), lambda p, s: p.op("Neg", s))


def result_of(program, tmp_path):
    [y] = run_model(program.write(tmp_path / "model"), program.feeds).values()
    return y


@pytest.mark.parametrize("steps", [0, 3, 2000])
def test_loop(steps, tmp_path):
    assert_close(result_of(sums(steps), tmp_path), -X * (steps + 1))


def test_loop_limit(tmp_path):
    np.savez(tmp_path / "in.npz", **sums(10**9).feeds)
    path = sums(0).write(tmp_path / "model")
    assert "100" in tensorloupe("run", path, "--input", tmp_path / "in.npz", "--loop-limit", 100, status=5).stderr


def test_loop_whose_state_grows(tmp_path):
    program = loop(2, lambda p, x: x, lambda p, i, s, x: p.op("Concat", s, x), lambda p, s: p.op("Abs", s))
    assert_close(result_of(program, tmp_path), abs(np.tile(X, [3, 1])))


@pytest.mark.parametrize("entry_shape", [[3], [-1], -1])
def test_tensor_lists(entry_shape, tmp_path):
    shape = constant(entry_shape)

    def step(p, i, state, x):
        row = p.op("TensorListGetItem", p.op("TensorListFromTensor", x, shape), i, shape)
        return p.op("TensorListSetItem", state, i, p.op("Square", row))

    def reserve(p, x):
        return p.op("TensorListReserve", shape, constant(4), element_dtype=43)

    program = loop(3, reserve, step, lambda p, state: p.op("TensorListStack", state, shape))
    for graph, position in [(1, 2), (2, 2), (3, 0)]:
        program.root["allTensors"][program.root["subGraph"][graph]["inputIndices"][position]]["dataType"] = TENSOR_LIST
    assert_close(result_of(program, tmp_path), X * X * [[1], [1], [1], [0]])


@pytest.mark.parametrize("index", [0, 2])
def test_returning_call_of_a_switched_layer(index, tmp_path):
    p = Program()
    x, choice = p.operand("x", X), p.operand("choice", np.array(index, np.int32))
    layer = p.op("SwitchLayer", choice, p.bind(1, x), p.bind(2, x), p.bind(1, p.op("Neg", x)))
    p.end_model("main", [x, choice], [p.op("AddFusion", p.op("Call", layer, is_tail_call=False), x)])
    for primitive in ("Sin", "Abs"):
        inputs = p.parameters("float32")
        p.subgraph(primitive, inputs, [p.op(primitive, *inputs)])
    assert_close(result_of(p, tmp_path), np.sin(X if index == 0 else -X) + X)


def test_recursion_that_returns_is_refused(tmp_path):
    p = Program()
    x = p.operand("x", X)
    p.end_model("main", [x], [p.op("Neg", p.op("Call", p.bind(0, x), is_tail_call=False))])
    assert "recursion" in tensorloupe("run", p.write(tmp_path / "model"), status=4).stderr


def test_tensor_array_is_read_as_it_stands(tmp_path):
    p = Program()
    x, flow = p.operand("x", X), constant(0.0)
    handle = p.op("TensorArray", constant(3), element_shape=[4, 3], data_type=43)
    written = p.op("TensorArrayWrite", handle, constant(2), x, flow)
    first = p.op("TensorArrayRead", handle, constant(2), written)
    written = p.op("TensorArrayWrite", handle, constant(2), p.op("Sin", first), written)
    second, blank = (p.op("TensorArrayRead", handle, constant(index), written) for index in (2, 0))
    p.end_model("main", [x], [p.op("Concat", first, second, blank)])
    assert_close(result_of(p, tmp_path), np.concatenate([X, np.sin(X), 0 * X]))


def test_a_variable_is_read_as_it_stands(tmp_path):
    p = Program()
    x, variable = p.operand("x", X), p.operand("variable", constant(np.ones_like(X)))
    before = p.op("Neg", variable)
    p.op("AssignAdd", variable, x)
    between = p.op("Neg", variable)
    p.op("Assign", variable, p.op("Sin", x))
    p.end_model("main", [x], [p.op("Concat", before, between, variable)])
    assert_close(result_of(p, tmp_path), np.concatenate([0 * X - 1, -1 - X, np.sin(X)]))
