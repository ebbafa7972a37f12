"""The specification's bounds on the errors of real results.

A bound takes the operator, its float64 result, and its float64 result for the magnitudes of its operands.
"""

import ml_dtypes
import numpy as np
from formats.tosa.graph import NUMPY_TYPES


def facts(op):
    return ml_dtypes.finfo(NUMPY_TYPES[op.outputs[0].dtype])


def unit(op):
    return float(facts(op).eps)


def operand(op, index=0):
    return op.inputs[index].data.astype(np.float64)


def size(op, exact):
    return np.maximum(np.abs(exact), float(facts(op).smallest_normal))


def ulps(count):
    return lambda op, exact, _: count * unit(op) * 2.0 ** np.floor(np.log2(size(op, exact)))


def exp_steps(op):
    return (3 if op.outputs[0].dtype == "FP32" else 1) + 2 * np.abs(operand(op))


def exp(op, exact, _):
    return exp_steps(op) * unit(op) * size(op, exact)


def sigmoid(op, exact, _):
    return 2 * (1 + np.abs(operand(op))) * unit(op) * size(op, exact)


def log(op, exact, _):
    return unit(op) * np.maximum(5 * size(op, exact), 0.5)


def tanh(op, exact, _):
    return unit(op) * np.maximum(4 * exp_steps(op) * size(op, exact), 0.5)


def product(count):
    return lambda op, exact, _: size(op, exact) * ((1 + unit(op) / 2) ** count - 1)


def dot_product(length):
    """With each result's own window, which is the stricter choice of local_bound."""
    return lambda op, _, magnitude: 2 * length * size(op, magnitude * unit(op) / 2)


def fourier(op, _, __):
    total = sum(np.abs(operand(op, index)).sum(axis=(1, 2), keepdims=True) for index in range(len(op.inputs)))
    return len(op.inputs) * np.prod(op.inputs[0].shape[1:]) * unit(op) * total


def resize(op, _, __):
    """Without the 0.6% that the specification also allows."""
    return 20 * unit(op) * np.abs(operand(op)).max()


def holds(op, actual, exact, magnitude):
    with np.errstate(all="ignore"):
        actual = actual.astype(np.float64)
        rounded = exact.astype(NUMPY_TYPES[op.outputs[0].dtype]).astype(np.float64)
        is_near = np.isfinite(exact) & (np.abs(actual - exact) <= op.bound(op, exact, magnitude))
        return (is_near | (actual == rounded) | (np.isnan(actual) & np.isnan(exact))).all()
