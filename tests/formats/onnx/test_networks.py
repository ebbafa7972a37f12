import numpy as np
import onnx
import pytest
from formats.onnx.oracle import nodes_of, onnxruntime_outputs
from formats.pretrained import SENTENCES, minilm_onnx
from harness import assert_close, corpus, inspect, run_model, tensorloupe
from huggingface_hub import hf_hub_download

# With sizes for the dimensions that the file leaves open.
NETWORKS = {
    "mnist-8": {"Input3": (1, 1, 28, 28)},
    "retinaface_mbnet0.25": {"input": (2, 3, 72, 100)},
    "shufflenet-v2-12-int8": {"input": (1, 3, 224, 224)},
    "super_resolution": {"input": (1, 1, 224, 224)},
    "ultraface-slim-320": {"input": (1, 3, 240, 320)},
    "vitTracker": {"template": (1, 3, 128, 128), "search": (1, 3, 256, 256)},
}
OTHER_FILES = ["mnist_cntk_opset1", "silero_vad"]


def assert_agrees(path, inputs, tolerance=1e-4):
    expected = onnxruntime_outputs(path, inputs)
    actual = run_model(path, inputs)
    assert list(actual) == list(expected)
    for name, array in expected.items():
        assert_close(actual[name], array, tolerance)
    return actual


def test_every_corpus_file_is_listed():
    assert sorted(path.stem for path in corpus("onnx").glob("*.onnx")) == sorted([*NETWORKS, *OTHER_FILES])


@pytest.mark.parametrize("name", [*NETWORKS, *OTHER_FILES])
def test_opens_with_every_node_and_no_finding(name):
    path = corpus(f"onnx/{name}.onnx")
    report = inspect(path)
    ours = [node["type"] for graph in report["graphs"] for node in graph["nodes"]]
    assert sorted(ours) == sorted(node.op_type for node in nodes_of(onnx.load(path).graph))
    assert report["diagnostics"] == []


@pytest.mark.parametrize("name", NETWORKS)
def test_agrees_with_onnxruntime(name):
    rng = np.random.default_rng(1)
    inputs = {key: rng.normal(size=shape).astype(np.float32) for key, shape in NETWORKS[name].items()}
    assert_agrees(corpus(f"onnx/{name}.onnx"), inputs)


@pytest.mark.parametrize(("rate", "samples"), [(16000, 576), (8000, 288)])
def test_voice_detector_at_each_rate(rate, samples):
    rng = np.random.default_rng(rate)
    inputs = {"input": np.float32(rng.normal(0, 0.2, (2, samples))), "sr": np.array(rate)}
    assert_agrees(corpus("onnx/silero_vad.onnx"), inputs | {"state": np.float32(rng.normal(0, 0.2, (2, 2, 128)))})


def test_opset_1_has_shapes_but_does_not_run():
    path = corpus("onnx/mnist_cntk_opset1.onnx")
    assert inspect(path)["graphs"][0]["outputs"][0]["shape"] == [1, 10]
    done = tensorloupe("run", path, status=None)
    assert done.returncode != 0
    assert "opset 1 is only shown" in done.stderr


@pytest.mark.full
def test_minilm():
    assert_agrees(minilm_onnx(), SENTENCES)


@pytest.mark.full
def test_quantized_minilm():
    """Its scales follow from the data, so one value that rounds the other way moves all that comes after it."""
    path = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
    [expected] = onnxruntime_outputs(path, SENTENCES).values()
    [actual] = run_model(path, SENTENCES).values()
    assert_close(actual, expected, 2e-2)
    cosines = np.sum(actual * expected, -1) / np.linalg.norm(actual, axis=-1) / np.linalg.norm(expected, axis=-1)
    assert cosines.min() > 0.999
