"""Builds models with the openvino package, and holds our results to those of its CPU runtime.

    @differential
    def test_relu(c):
        c.add(op("Relu", 1, c.input((2, 3))))

A test's cases are the outputs of one model, since starting the command line costs more than running it.
"""

import sys

import numpy as np
import pytest
from harness import FULL, assert_close, run_model, tensorloupe

# Importing openvino imports its converter, which sends usage statistics. This makes that one import fail, as the
# package allows.
sys.modules["openvino.tools.ovc"] = None

import openvino as ov  # noqa: E402
from openvino.utils.node_factory import NodeFactory  # noqa: E402

CORE = ov.Core()
EXACT = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1, "DYNAMIC_QUANTIZATION_GROUP_SIZE": 0}


def compiled(model):
    """From a model, or from the path of one."""
    return CORE.compile_model(model, "CPU", EXACT)


def openvino_outputs(model, inputs):
    """The outputs in the model's order."""
    return [np.array(output) for output in compiled(model)(inputs).to_tuple()]


def reference_outputs(model, inputs):
    """From OpenVINO's plain reference code, which has only some operators."""
    outputs = [ov.Tensor(result.get_element_type(), [0]) for result in model.results]
    assert model.evaluate(outputs, [ov.Tensor(array) for array in inputs.values()])
    return [np.array(output.data) for output in outputs]


def constant(value, dtype=None):
    """Python's floats become float32, and its integers int64."""
    array = np.asarray(value, dtype)
    if array.dtype == np.float64 and dtype is None:
        array = array.astype(np.float32)
    return ov.op.Constant(array)


def as_output(value):
    if isinstance(value, ov.Output):
        return value
    return (value if isinstance(value, ov.Node) else constant(value)).output(0)


def op(name, opset, *inputs, **attributes):
    """A layer of that opset. An input that is no node becomes a constant."""
    return NodeFactory(f"opset{opset}").create(name, [as_output(value) for value in inputs], attributes)


def parameter(shape, dtype=np.float32):
    return ov.op.Parameter(ov.Type(np.dtype(dtype)), ov.PartialShape(list(shape)))


class Cases:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.parameters = []
        self.inputs = {}
        self.results = []
        self.checks = []

    def values(self, shape, dtype=np.float32, low=-2, high=2):
        """Seeded values: reals from low to high, or integers from low to high, both included."""
        if np.dtype(dtype).kind == "f":
            return np.asarray(self.random.uniform(low, high, shape), dtype)
        return np.asarray(self.random.integers(*((0, 2) if dtype is bool else (low, high + 1)), shape), dtype)

    def given(self, array, shape=None):
        """An input of the model with these values. `shape` is what the file states, with -1 for a dynamic size."""
        array = np.asarray(array)
        node = parameter(array.shape if shape is None else shape, array.dtype)
        name = f"input{len(self.parameters)}"
        node.output(0).get_tensor().set_names({name})
        self.parameters.append(node)
        self.inputs[name] = array
        return node

    def input(self, shape, dtype=np.float32, low=-2, high=2):
        return self.given(self.values(shape, dtype, low, high))

    def pick(self, *options):
        return options[self.random.integers(len(options))]

    def add(self, node, compare=assert_close, expected=None):
        """Every output of a node, or one output, is held to the oracle by compare(actual, expected).

        `expected` replaces the oracle's results, for a case that its CPU runtime gets wrong or cannot run.
        """
        outputs = [node] if isinstance(node, ov.Output) else node.outputs()
        for index, output in enumerate(outputs):
            self.results.append(ov.op.Result(output))
            self.checks.append((output.get_node(), compare, None if expected is None else expected[index]))

    def add_by_reference(self, node):
        """For a case in which the CPU runtime departs from the specification and from OpenVINO's reference code."""
        self.add(node, expected=reference_outputs(self.model(node.outputs()), self.inputs))

    def model(self, results=None):
        return ov.Model(self.results if results is None else results, self.parameters, "cases")

    def verify(self, folder):
        """Also requires that `check` finds nothing wrong with what OpenVINO wrote."""
        path = folder / "cases.xml"
        ov.save_model(self.model(), path, compress_to_fp16=False)
        actual = list(run_model(path, self.inputs).values())
        assert len(actual) == len(self.results)
        asked = [result for result, check in zip(self.results, self.checks, strict=True) if check[2] is None]
        answers = iter(openvino_outputs(self.model(asked), self.inputs) if asked else [])
        failures = []
        for ours, (node, compare, expected) in zip(actual, self.checks, strict=True):
            theirs = next(answers) if expected is None else np.asarray(expected)
            try:
                assert ours.dtype == theirs.dtype, f"{ours.dtype} is not {theirs.dtype}"
                compare(ours, theirs)
            except AssertionError as error:
                failures.append(f"{node} {node.get_attributes()} {' '.join(str(error).split())[:200]}")
        assert not failures, "\n".join(failures)
        findings = tensorloupe("check", path).stdout
        assert "0 errors, 0 warnings" in findings, findings


# The functions that `differential` has seen, for the test that no operator lacks a case.
BUILDERS = []


def differential(build):
    """Makes a test, for each seed, of a function that adds cases."""
    BUILDERS.append(build)

    @pytest.mark.parametrize("seed", range(4 if FULL else 1))
    def test(seed, tmp_path):
        cases = Cases(seed)
        build(cases)
        cases.verify(tmp_path)

    return test
