"""Small files whose shapes or numbers are extreme in one place. None may hang, or slip past the memory limit."""

import numpy as np
import onnx
import openvino as ov
import pytest
from formats.onnx.oracle import graph_of, model_of, onnxruntime_outputs, our_outputs
from harness import assert_close, run_model, status_and_megabytes
from onnx import TensorProto, helper
from onnx.helper import make_node
from openvino import opset13

VAST = 2**31 - 1


def saved(folder, model):
    if isinstance(model, onnx.ModelProto):
        onnx.save(model, folder / "model.onnx")
        return folder / "model.onnx"
    ov.save_model(model, folder / "model.xml")
    return folder / "model.xml"


def in_onnx(node, shapes, constants=None):
    inputs = {name: np.broadcast_to(np.float32(0), shape) for name, shape in shapes.items()}
    return model_of(graph_of([node], inputs, ["y"], constants), 19)


def in_ir(shape, make):
    x = opset13.parameter(shape, np.float32, name="x")
    return ov.Model([make(x).output(0)], [x])


def scan_of_a_constant():
    scalars = [("step", TensorProto.INT64), ("goes_on", TensorProto.BOOL), ("again", TensorProto.BOOL)]
    step, goes_on, again = (helper.make_tensor_value_info(name, dtype, []) for name, dtype in scalars)
    nodes = [make_node("Identity", ["goes_on"], ["again"]), make_node("Identity", ["k"], ["piece"])]
    piece = helper.make_tensor_value_info("piece", TensorProto.FLOAT, None)
    loop = make_node("Loop", ["n", "t"], ["y"], body=helper.make_graph(nodes, "body", [step, goes_on], [again, piece]))
    return in_onnx(loop, {}, {"n": np.array(1000), "t": np.array(True), "k": np.zeros(250_000, np.float32)})


# The status of a run, and the model.
HUNGRY = {
    "resize": (
        0,
        in_onnx(
            make_node("Resize", ["x", "", "", "s"], ["y"], mode="linear"),
            {"x": (1, 1, 1, 10_000)},
            {"s": np.array([1, 1, 10_000, 1])},
        ),
    ),
    "pad": (0, in_ir([1, 15_000], lambda x: opset13.pad(x, [0, 0], [14_999, -14_999], "edge"))),
    "ctc": (0, in_ir([1, 0, 10**8], lambda x: opset13.ctc_greedy_decoder_seq_len(x, np.int32([0])))),
    "matmul": (5, in_onnx(make_node("MatMul", ["a", "b"], ["y"]), {"a": (8192, 1, 1, 1), "b": (1, 8192, 1, 1)})),
    "average": (
        5,
        in_onnx(make_node("AveragePool", ["x"], ["y"], kernel_shape=[1, 1], pads=[0, 0, 2**25, 0]), {"x": (1,) * 4}),
    ),
    "scan": (5, scan_of_a_constant()),
}


@pytest.mark.parametrize("name", HUNGRY)
def test_a_run_keeps_near_its_memory_limit(name, tmp_path):
    expected, model = HUNGRY[name]
    status, megabytes = status_and_megabytes("run", saved(tmp_path, model), "--memory-limit", "20MB")
    assert status == expected
    assert megabytes < 600


def test_checking_an_adaptive_pool_makes_no_table(tmp_path):
    model = in_ir([1, 1, 50_000_000], lambda x: opset13.adaptive_avg_pool(x, [1]))
    status, megabytes = status_and_megabytes("check", saved(tmp_path, model))
    assert status == 0
    assert megabytes < 600


def test_a_vast_window_on_an_empty_tensor(tmp_path):
    pool = make_node("MaxPool", ["x"], ["y"], kernel_shape=[2**40, 1, 1], pads=[0, 0, 1, 0, 0, 0])
    assert run_model(saved(tmp_path, in_onnx(pool, {"x": (1, 1, 2**40, 1, 0)})))["y"].shape == (1,) * 5


def test_a_vast_transposed_kernel_with_no_channels(tmp_path):
    node = make_node("ConvTranspose", ["x", "w", "b"], ["y"], strides=[VAST], pads=[0, VAST - 100])
    model = in_onnx(node, {"x": (1, 0, 1), "w": (0, 1, VAST)}, {"b": np.float32([3])})
    assert_close(run_model(saved(tmp_path, model))["y"], np.full((1, 1, 100), 3, np.float32))


def test_a_transposed_convolution_that_is_mostly_gaps(tmp_path):
    node = make_node("ConvTranspose", ["x", "w", "b"], ["y"], strides=[2000, 2000])
    model = in_onnx(node, {"x": (1, 1, 2, 2)}, {"w": np.full((1,) * 4, 2, np.float32), "b": np.float32([3])})
    inputs = {"x": np.float32([[[[1, 2], [3, 4]]]])}
    assert_close(our_outputs(model, inputs)["y"], onnxruntime_outputs(model, inputs)["y"])


def test_a_convolution_of_the_numbers_that_masks_use():
    model = in_onnx(
        make_node("Conv", ["x", "w"], ["y"]), {"x": (1, 16, 6, 6)}, {"w": np.full((16, 16, 3, 3), 1e-3, "f")}
    )
    x = np.zeros((1, 16, 6, 6), np.float32)
    x[0, 0, 1:3, 1:3] = -3e38
    assert_close(our_outputs(model, {"x": x})["y"], onnxruntime_outputs(model, {"x": x})["y"])


@pytest.mark.full
def test_more_position_sensitive_bins_than_a_float_counts(tmp_path):
    # Each bin of a one-pixel image takes its own channel.
    side = 4098
    model = in_ir(
        [1, side**2, 1, 1], lambda x: opset13.psroi_pooling(x, np.zeros((1, 5), "f"), 1, side, 1, 1, 1, "average")
    )
    x = (np.arange(side**2) % 1000).astype(np.float32)
    [pooled] = run_model(saved(tmp_path, model), {"x": x.reshape(1, -1, 1, 1)}).values()
    assert np.array_equal(pooled.ravel(), x)
