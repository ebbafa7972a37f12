"""The Merge and Switch of releases 1.1 and 1.2, wired as their converters' source wires them, against NumPy."""

import numpy as np
import pytest
from formats.mslite.case import typed
from formats.mslite.models import constant
from formats.mslite.test_control_flow import TENSOR_LIST, Program, X, result_of
from harness import assert_close, tensorloupe


class Routed(Program):
    """Subgraphs share their tensors with the Partial that runs them, so they are written after the main graph."""

    def __init__(self):
        super().__init__("MSL1")
        self.pending = []

    def route(self, primitive, inputs, outputs, **attributes):
        self.node(f"{primitive}{len(self.root['nodes'])}", primitive, inputs, attributes, ())
        self.root["nodes"][-1]["outputIndex"] = list(outputs)

    def like(self, tensors):
        made = self.parameters(*["float32"] * len(tensors))
        for new, old in zip(made, tensors, strict=True):
            self.root["allTensors"][new]["dataType"] = self.root["allTensors"][old]["dataType"]
        return made

    def partial(self, inputs, outputs, write):
        """`write` gives, for each output, the node's tensor that takes its place, or None for one that is passed on."""
        self.pending.append((inputs, outputs, write))
        self.route("Partial", inputs, outputs, subGraphIndex=len(self.pending))

    def loop(self, first, condition, body, constants=()):
        merged, entering, leaving = (self.like(first) for _ in range(3))
        following = [x if i in constants else self.like([x])[0] for i, x in enumerate(first)]
        self.route("Merge", first + following, merged)
        holds = self.parameters("bool")
        self.partial(merged, holds, condition)
        self.route("Switch", holds + merged, entering + leaving)
        self.partial(entering, following, body)
        return leaving

    def finish(self, inputs, output):
        self.end_model("main", inputs, [output])
        for number, (arguments, outputs, write) in enumerate(self.pending):
            for made, output in zip(write(*arguments), outputs, strict=True):
                for node in self.root["nodes"]:
                    node["outputIndex"] = [output if x == made else x for x in node["outputIndex"]]
            self.subgraph(f"part{number}", arguments, outputs)


@pytest.mark.parametrize("steps", [0, 3])
def test_loop_that_fills_a_tensor_list(steps, tmp_path):
    p = Routed()
    x, count, shape = p.operand("x", X), p.operand("steps", np.array(steps, np.int32)), constant(-1)
    rows = p.op("TensorListReserve", shape, constant(4), elementDType=43)
    p.root["allTensors"][rows]["dataType"] = TENSOR_LIST

    def body(i, count, one, total, rows):
        row = p.op("Square", p.op("TensorListGetItem", p.op("TensorListFromTensor", total, shape), i, shape))
        following = p.op("Add", i, one, dtype="int32")
        return following, None, None, p.op("Add", total, total), p.op("TensorListSetItem", rows, i, row)

    first = [p.operand("zero", constant(0)), count, p.operand("one", constant(1)), x, rows]
    *_, total, rows = p.loop(first, lambda i, count, *_: [p.op("Less", i, count, dtype="bool")], body, (1, 2))
    p.finish([x, count], p.op("Add", total, p.op("TensorListStack", rows, shape)))
    squares = (X * 2 ** np.arange(4)[:, None]) ** 2 * (np.arange(4) < steps)[:, None]
    assert_close(result_of(p, tmp_path), X * 2**steps + squares)
    assert "0 errors" in tensorloupe("check", tmp_path / "model.ms").stdout


@pytest.mark.parametrize("holds", [True, False])
def test_branch_with_an_empty_arm(holds, tmp_path):
    p = Routed()
    x, condition = p.operand("x", X), p.operand("holds", np.array(holds))
    taken, passed, result = p.like([x] * 3)
    p.route("Switch", [condition, x], [taken, passed])
    p.partial([taken], [result], lambda x: [p.op("Sin", x)])
    [merged] = p.node("merge", "Merge", [result, passed], outputs=typed("float32"))
    p.finish([x, condition], p.op("Neg", merged))
    assert_close(result_of(p, tmp_path), -(np.sin(X) if holds else X))
