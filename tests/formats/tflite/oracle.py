"""LiteRT's reference kernels, and the comparison with them."""

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from harness import assert_close, run_model


def interpreter_of(path, resolver=OpResolverType.BUILTIN_REF, **settings):
    return Interpreter(model_path=str(path), experimental_op_resolver_type=resolver, num_threads=1, **settings)


def results_of(interpreter, feeds):
    # The runtime renames some results when it allocates them.
    ends, results = interpreter.get_input_details(), interpreter.get_output_details()
    for end in ends:
        if tuple(end["shape"]) != feeds[end["name"]].shape:
            interpreter.resize_tensor_input(end["index"], feeds[end["name"]].shape)
    interpreter.allocate_tensors()
    for end in ends:
        interpreter.set_tensor(end["index"], feeds[end["name"]])
    interpreter.invoke()
    return {end["name"]: interpreter.get_tensor(end["index"]) for end in results}


def assert_same(actual, expected, tolerance=1e-5):
    """Integers must be equal. Names every result that differs."""
    assert expected
    faults = []
    for name, wanted in expected.items():
        try:
            assert actual[name].dtype == wanted.dtype
            assert_close(actual[name], wanted, tolerance)
        except AssertionError as error:
            faults.append(f"{name}: {' '.join(str(error).split())[:300]}")
    assert not faults, "\n".join(faults)


def assert_agrees(path, feeds, tolerance=1e-5, **settings):
    assert_same(run_model(path, feeds), results_of(interpreter_of(path, **settings), feeds), tolerance)


def seeded_feeds(interpreter, seed=0):
    random = np.random.default_rng(seed)
    feeds = {}
    for end in interpreter.get_input_details():
        dtype, shape = np.dtype(end["dtype"]), end["shape"]
        low, high = (-1, 1) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        feeds[end["name"]] = random.uniform(low, high, shape).astype(dtype)
    return feeds
