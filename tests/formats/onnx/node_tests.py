"""The node tests that ship in PyPI's onnx."""

import functools
import warnings

import numpy as np
import onnx
from formats.onnx.oracle import joined, nodes_of, our_outputs
from onnx import numpy_helper


@functools.cache
def all_cases():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from onnx.backend.test.case.node import collect_testcases

        return collect_testcases()


def operators_of(case):
    return {node.op_type for node in nodes_of(case.model.graph)}


def opsets_of(case):
    return tuple(sorted((entry.domain, entry.version) for entry in case.model.opset_import))


def array_of(value):
    """A sequence is stacked."""
    return numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else np.asarray(value)


def widened(array):
    """As a .npy file holds it."""
    if array.dtype == object:
        return array.astype(str)
    if array.dtype.type.__module__ == "numpy":
        return array
    name = array.dtype.name
    return array.astype(np.uint8 if name.startswith("uint") else np.int8 if name.startswith("int") else np.float32)


def inputs_of(case, prefix=""):
    values = zip(case.model.graph.input, case.data_sets[0][0], strict=True)
    return {prefix + info.name: widened(array_of(value)) for info, value in values}


def fault_of(case, outputs, prefix=""):
    """By the tolerances of onnx's own runner. None if the case passes."""
    assert len(case.data_sets) == 1
    for info, value in zip(case.model.graph.output, case.data_sets[0][1], strict=True):
        actual, expected = outputs[prefix + info.name], widened(array_of(value))
        if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
            return f"{info.name} is {actual.dtype} {actual.shape}, not {expected.dtype} {expected.shape}"
        rtol = max(case.rtol, 2**-6) if array_of(value).dtype.name == "bfloat16" else case.rtol
        is_real = expected.dtype.kind == "f"
        # These expect the rounding noise of a float32 transform, 2e-7, where the exact result is zero.
        atol = 1e-6 if case.name.startswith("test_dft_inverse") else case.atol
        agrees = np.isclose(actual, expected, rtol, atol, equal_nan=True) if is_real else actual == expected
        if not agrees.all():
            return f"{info.name} has {actual[~agrees][:3]}, not {expected[~agrees][:3]}"
    return None


def faults_together(cases):
    """Runs cases of the same opsets as one model. Gives what is wrong, by the name of the case."""
    inputs = {name: array for case in cases for name, array in inputs_of(case, f"{case.name}.").items()}
    outputs = our_outputs(joined({case.name: case.model for case in cases}), inputs)
    return {case.name: fault for case in cases if (fault := fault_of(case, outputs, f"{case.name}."))}
