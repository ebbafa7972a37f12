import numpy as np
import pytest
from formats.onnx.oracle import graph_of, joined, model_of, onnxruntime_outputs, our_outputs
from formats.onnx.seeded_cases import FAMILIES, Draw, onnxruntime_quantized
from harness import FULL, assert_close
from onnx.helper import make_node
from onnx.reference import ReferenceEvaluator

SEEDS = range(3 if FULL else 1)


def both_outputs(families, opset, seed):
    """Ours and onnxruntime's, for each output of each case."""
    draw = Draw(opset, seed)
    cases = [case for family in families for case in family(draw)]
    named = {f"{graph.node[0].op_type}_{i}": (graph, inputs) for i, (graph, inputs) in enumerate(cases)}
    model = joined({name: model_of(graph, opset, ["com.microsoft"]) for name, (graph, _) in named.items()})
    inputs = {f"{name}.{key}": array for name, (_, given) in named.items() for key, array in given.items()}
    actual = our_outputs(model, inputs)
    return {name: (actual[name], expected) for name, expected in onnxruntime_outputs(model, inputs).items()}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("opset", [7, 8, 9, 10, 11, 12, 13, 17, 18, 19, 22])
def test_seeded_cases(opset, seed):
    faults = {}
    for name, (actual, expected) in both_outputs(FAMILIES, opset, seed).items():
        try:
            assert actual.dtype == expected.dtype
            assert_close(actual, expected, 1e-5)
        except AssertionError as error:
            faults[name] = " ".join(str(error).split())[:200]
    assert faults == {}


@pytest.mark.parametrize("seed", SEEDS)
def test_onnxruntimes_quantized_operators(seed):
    """They are defined through real numbers, which each of its kernels rounds in its own way."""
    for name, (actual, expected) in both_outputs([onnxruntime_quantized], 13, seed).items():
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
        gaps = np.abs(np.float64(actual) - expected)
        assert gaps.max() <= 1, name
        assert np.mean(gaps > 1e-4) < 0.02, name


@pytest.mark.parametrize("dtype", ["uint8", "int8", "int32"])
def test_integers_are_resized_as_reals_and_rounded(dtype):
    x = np.random.default_rng(0).integers(0, 256, (1, 2, 5, 7)).astype(dtype)
    nodes = [make_node("Resize", ["x", "", "scales"], [mode], mode=mode) for mode in ("linear", "cubic")]
    model = model_of(graph_of(nodes, {"x": x}, ["linear", "cubic"], {"scales": np.float32([1, 1, 2, 4])}), 19)
    actual = list(our_outputs(model, {"x": x}).values())
    assert [array.dtype for array in actual] == [dtype] * 2
    np.testing.assert_equal(actual, ReferenceEvaluator(model).run(None, {"x": x}))


def assert_as_in_onnxruntime(nodes, inputs, constants=None):
    model = model_of(graph_of(nodes, inputs, list(nodes[-1].output), constants), 18)
    actual = our_outputs(model, inputs)
    for name, expected in onnxruntime_outputs(model, inputs).items():
        assert_close(actual[name], expected, 1e-6)


@pytest.mark.parametrize(("kind", "numbers"), [("Mean", [40000, 40000]), ("Sum", [2048, 1, 1])])
def test_float16_operands_are_rounded_once(kind, numbers):
    inputs = {f"x{place}": np.float16([number]) for place, number in enumerate(numbers)}
    assert_as_in_onnxruntime([make_node(kind, list(inputs), ["y"])], inputs)


def test_a_backward_slice_from_before_the_start():
    constants = {"far": np.int64([-(2**63)]), "back": np.int64([-1])}
    node = make_node("Slice", ["x", "far", "far", "back", "back"], ["y"])
    assert_as_in_onnxruntime([node], {"x": np.arange(7, dtype=np.float32)}, constants)


@pytest.mark.parametrize(
    "last",
    [
        make_node("Split", ["twice", "sizes"], ["y", "z"]),
        make_node("Einsum", ["rows", "twice"], ["y"], equation="abc,dbc->ad"),
    ],
    ids=lambda node: node.op_type,
)
def test_sizes_that_depend_on_data(last):
    nodes = [
        make_node("Compress", ["x", "is_kept"], ["rows"], axis=0),
        make_node("Concat", ["rows", "rows"], ["twice"], axis=0),
        make_node("Shape", ["rows"], ["count"], end=1),
        make_node("Concat", ["count", "count"], ["sizes"], axis=0),
    ]
    x = np.arange(2400, dtype=np.float32).reshape(200, 4, 3) / 1024
    assert_as_in_onnxruntime([*nodes, last], {"x": x, "is_kept": np.arange(200) % 50 == 0})
