"""Whole networks: the corpus's, and small ones from MindSpore Lite's own converter (record_converted.py)."""

import numpy as np
import pytest
from formats.mslite.cases import FIXTURES
from formats.mslite.networks import NETWORKS, RECORDING, input_for, sample
from harness import ROOT, assert_close, corpus, inspect, run_model, tensorloupe

CONVERTED = FIXTURES / "converted"


def reference_file(name, *shape):
    return np.fromfile(corpus("mslite/io") / name, np.float32).reshape(shape)


def run_with_one_input(path, x):
    return list(run_model(path, {inspect(path)["graphs"][0]["inputs"][0]["name"]: x}).values())


def test_uneven_convolution():
    folder = ROOT / "tests" / "fixtures" / "uneven_conv"
    [y] = run_with_one_input(folder / "model.ms", np.load(folder / "mslite_input.npy"))
    assert_close(y, np.load(folder / "mslite_expected.npy"))


def test_face_classifier_gives_its_reference_result():
    x = reference_file("ml_face_isface.input", 1, 3, 48, 48).transpose(0, 2, 3, 1)
    [y] = run_with_one_input(corpus("mslite/ml_face_isface.ms"), np.ascontiguousarray(x))
    assert_close(y, [[0.9979876, 0.0020124]])


def test_retinaface_gives_its_reference_files():
    x = reference_file("test1.hwc_normalized_f32", 1, 640, 380, 3)
    outputs = {y.shape[-1]: y for y in run_with_one_input(corpus("mslite/retinaface1.ms"), x)}
    for name, width in {"loc": 4, "conf": 2, "landms": 10}.items():
        assert_close(outputs[width], reference_file(f"test1_{name}.f32", 1, -1, width))


@pytest.mark.parametrize("name", NETWORKS)
def test_corpus_network_matches_the_runtime(name):
    path = corpus(f"mslite/{name}.ms")
    graph = inspect(path)["graphs"][0]
    feeds = {x["name"]: input_for(i, x["dtype"], x["shape"]) for i, x in enumerate(graph["inputs"])}
    recorded = {key: values for key, values in np.load(RECORDING).items() if key.startswith(f"{name}/")}
    has_layers = len(recorded) > len(graph["outputs"])
    values = run_model(path, feeds, *["--capture"] * has_layers)
    assert len(recorded) >= len(graph["outputs"])
    for key, expected in recorded.items():
        position, port = map(int, key.split("/")[1].split(":"))
        actual = sample(values[graph["nodes"][position]["outputs"][port]])
        if expected.dtype == np.int8:
            assert abs(actual.astype(int) - expected).max() <= 1, key
        else:
            assert_close(actual, expected)


@pytest.mark.parametrize("path", sorted(CONVERTED.glob("*.ms")), ids=lambda path: path.stem)
def test_converted_network_matches_the_runtime(path):
    # The packaged runtime cannot run quantised weights. They are held to the float network, within their own error.
    network, _, width = path.stem.partition("-weights")
    recorded = dict(np.load(CONVERTED / f"{network}.npz"))
    outputs = run_model(path, {"x": recorded.pop("x")})
    tolerance = {"": 1e-4, "12": 2e-3, "8": 2e-2, "7": 4e-2, "mixed": 0.1}[width]
    if "dynamic" in network:
        tolerance = 1 / 255  # One step.
    assert len(outputs) == len(recorded)
    for actual, expected in zip(outputs.values(), recorded.values(), strict=True):
        assert_close(actual, expected, tolerance)
    assert "0 errors, 0 warnings" in tensorloupe("check", path).stdout


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("lenet_train", "the training operator Adam"),
        ("lenet_train_old", "the training operator ApplyMomentum"),
        ("tinynet.om", "the vendor operator Custom of type ThirdPartyModel"),
    ],
)
def test_what_cannot_run_is_refused_by_name(name, refusal):
    assert refusal in tensorloupe("run", corpus(f"mslite/{name}.ms"), status=4).stderr
