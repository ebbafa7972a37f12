"""Whole models, against OpenVINO's CPU runtime."""

import os
from pathlib import Path

import numpy as np
import pytest
from formats.openvino.oracle import CORE, op, openvino_outputs, ov, parameter
from formats.pretrained import SENTENCES, minilm_onnx, resnet_weights
from harness import ROOT, assert_close, corpus, inspect, run_model, tensorloupe

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tensorloupe" / "models"


def seeded_inputs(path, high):
    random = np.random.default_rng(0)
    inputs = inspect(path)["graphs"][0]["inputs"]
    return {value["name"]: random.uniform(0, high, value["shape"]).astype(value["dtype"]) for value in inputs}


def results_of(path, inputs):
    """Pairs of our output and OpenVINO's."""
    return list(zip(run_model(path, inputs).values(), openvino_outputs(path, list(inputs.values())), strict=True))


def test_uneven_convolution():
    folder = ROOT / "tests" / "fixtures" / "uneven_conv"
    outputs = run_model(folder / "model.xml", {"input": np.load(folder / "openvino_input.npy")})
    assert_close(outputs["conv"], np.load(folder / "openvino_expected.npy"))


@pytest.mark.parametrize(
    ("name", "high"),
    [
        ("v10_SampLeNet", 255),
        ("v10_landmarks-regression-retail-0009_FP16", 255),
        ("v10_loop_2d_add", 1),
        ("v10_summator", 9),
        ("v11_landmarks-regression-retail-0009_FP16", 255),
        ("v11_landmarks-regression-retail-0009_FP32", 255),
    ],
)
def test_float_networks(name, high):
    path = corpus(f"openvino/{name}.xml")
    for ours, theirs in results_of(path, seeded_inputs(path, high)):
        assert_close(ours, theirs)


def assert_same_rows(ours, theirs):
    """In any order. Rows that start with -1 are filling."""
    ours, theirs = (np.reshape(rows, (-1, rows.shape[-1])) for rows in (ours, theirs))
    ours, theirs = (rows[: np.argmax(np.append(rows[:, 0], -1) == -1)] for rows in (ours, theirs))
    assert len(ours) == len(theirs) > 0
    distances = np.abs(ours[:, None] - theirs[None]).max(axis=2)
    assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < 1e-4


def test_face_detector():
    path = corpus("openvino/v11_face-detection-retail-0004_FP16.xml")
    ((ours, theirs),) = results_of(path, seeded_inputs(path, 255))
    assert_same_rows(ours, theirs)


def test_suppression_network():
    path = corpus("openvino/v10_nms5.xml")
    for ours, theirs in results_of(path, seeded_inputs(path, 1)):
        assert_same_rows(ours, theirs)


def depends_on_input(model):
    varying = set()
    for node in model.get_ordered_ops():
        if node.get_type_name() == "Parameter" or any(x.get_node().name in varying for x in node.input_values()):
            varying.add(node.name)
    return varying


@pytest.mark.parametrize("name", ["v11_landmarks-regression-retail-0009_INT8", "v11_gaze-estimation-adas-0002_INT8"])
def test_quantised_networks_layer_by_layer(name):
    """OpenVINO starts from our values after each FakeQuantize, so that a tie rounded the other way cannot spread."""
    path = corpus(f"openvino/{name}.xml")
    inputs = seeded_inputs(path, 255)
    captured = inputs | run_model(path, inputs, "--capture")
    (graph,) = inspect(path)["graphs"]
    ours = {node["name"]: captured.get(node["outputs"][0]) for node in graph["nodes"] if node["outputs"]}

    model = CORE.read_model(path)
    varying = depends_on_input(model)
    quantisers = [node for node in model.get_ops() if node.get_type_name() == "FakeQuantize" and node.name in varying]
    assert len(quantisers) > 10
    cuts = [parameter(node.shape) for node in quantisers]
    for node, cut in zip(quantisers, cuts, strict=True):
        for consumer in node.output(0).get_target_inputs():
            consumer.replace_source_output(cut.output(0))
    pieces = ov.Model(
        [*model.results, *(ov.op.Result(node.output(0)) for node in quantisers)], [*model.get_parameters(), *cuts]
    )
    theirs = openvino_outputs(pieces, [*inputs.values(), *(ours[node.friendly_name] for node in quantisers)])

    for output, expected in zip(graph["outputs"], theirs, strict=False):
        assert_close(captured[output["name"]], expected)
    for node, expected in zip(quantisers, theirs[len(model.results) :], strict=True):
        low, high = (bound_of(node, index) for index in (3, 4))
        steps = np.abs(ours[node.friendly_name] - expected) / (
            np.abs(high - low) / (node.get_attributes()["levels"] - 1)
        )
        assert steps.max() < 1.001, node.friendly_name
        assert np.mean(steps > 0.5) < 0.01, node.friendly_name


def bound_of(quantiser, index):
    node = quantiser.input_value(index).get_node()
    while node.get_type_name() == "Convert":
        node = node.input_value(0).get_node()
    return node.data.astype(np.float32)


def test_a_tokenizer_is_refused():
    refusal = tensorloupe("run", corpus("openvino/v11_bge_tokenizer.xml"), status=None)
    assert refusal.returncode == 4, refusal.stderr


def converted(name, convert):
    path = CACHE / f"{name}.xml"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        ov.save_model(convert(), path, compress_to_fp16=False)
    return path


def resnet18():
    from safetensors.numpy import load_file

    weights = load_file(resnet_weights())

    def window(size, stride):
        return {
            "strides": [stride] * 2,
            "dilations": [1, 1],
            "pads_begin": [size // 2] * 2,
            "pads_end": [size // 2] * 2,
        }

    def normalized_convolution(x, convolution, norm, stride=1):
        filters = weights[f"{convolution}.weight"]
        x = op("Convolution", 1, x, filters, **window(filters.shape[-1], stride))
        statistics = (weights[f"{norm}.{part}"] for part in ("weight", "bias", "running_mean", "running_var"))
        return op("BatchNormInference", 5, x, *statistics, epsilon=1e-5)

    image = parameter((1, 3, 224, 224))
    x = op("Relu", 1, normalized_convolution(image, "conv1", "bn1", 2))
    x = op("MaxPool", 8, x, kernel=[3, 3], **window(3, 2)).output(0)
    for block in (f"layer{stage}.{index}" for stage in (1, 2, 3, 4) for index in (0, 1)):
        stride = 2 if f"{block}.downsample.0.weight" in weights else 1
        y = op("Relu", 1, normalized_convolution(x, f"{block}.conv1", f"{block}.bn1", stride))
        y = normalized_convolution(y, f"{block}.conv2", f"{block}.bn2")
        if stride == 2:
            x = normalized_convolution(x, f"{block}.downsample.0", f"{block}.downsample.1", stride)
        x = op("Relu", 1, op("Add", 1, x, y))
    x = op("MatMul", 1, op("ReduceMean", 1, x, [2, 3]), weights["fc.weight"], transpose_b=True)
    return ov.Model([op("Add", 1, x, weights["fc.bias"])], [image], "resnet18")


@pytest.mark.full
def test_resnet18():
    path = converted("resnet18.a1_in1k", resnet18)
    ((ours, theirs),) = results_of(path, seeded_inputs(path, 1))
    assert_close(ours, theirs)


@pytest.mark.full
def test_minilm():
    path = converted("all-MiniLM-L6-v2", lambda: CORE.read_model(minilm_onnx()))
    ((ours, theirs),) = results_of(path, SENTENCES)
    assert_close(ours, theirs)
