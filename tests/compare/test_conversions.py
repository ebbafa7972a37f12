"""One network in two formats or precisions."""

import numpy as np
import onnx
import pytest
from compare.copies import copy_of
from compare.report import SAMPLES, SEEDED, SEVEN, diff, diverging
from formats.openvino.oracle import CORE, compiled, ov
from harness import corpus, inspect, tensorloupe
from openvino import _offline_transformations
from samples.network import LAYERS


def landmarks(version, precision):
    return corpus(f"openvino/v{version}_landmarks-regression-retail-0009_{precision}.xml")


def convolutions_of(path):
    return {node["id"] for node in inspect(path)["graphs"][0]["nodes"] if node["type"].endswith("Convolution")}


@pytest.fixture
def face(tmp_path):
    """A bright oval with two dark spots and a bar, in the range of pixels."""
    y, x = np.mgrid[-1:1:48j, -1:1:48j]
    spots = sum(
        np.exp(-((x - u) ** 2 / w + (y - v) ** 2 / 0.01))
        for u, v, w in [(-0.4, -0.3, 0.02), (0.4, -0.3, 0.02), (0, 0.5, 0.1)]
    )
    grey = 200 * np.exp(-(x**4) - y**4) * (1 - 0.8 * spots)
    np.save(tmp_path / "face.npy", (grey * np.reshape([0.7, 0.8, 1], (1, 3, 1, 1))).astype(np.float32))
    return tmp_path / "face.npy"


def test_float_against_int8_pairs_every_convolution(face):
    first, second = landmarks(11, "FP32"), landmarks(11, "INT8")
    report = diff(first, second, "--input", face, "--values-only", status=0)
    pairs = {pair["id"]: pair for pair in report["pairs"]}
    assert len(convolutions_of(second)) == 9
    assert all(pairs[name]["id_a"] == name for name in convolutions_of(second))
    assert report["unpaired"] == report["unpaired_a"] == []
    # The first convolution reads a FakeQuantize and int8 weights. An activation adds no error of its own.
    assert 20 < pairs["68/WithoutBiases"]["own"]["sqnr"] < 60
    assert pairs["73"]["sqnr"] < 60 < float(pairs["73"]["own"]["sqnr"])


def test_error_that_adds_up_is_in_the_summary():
    report = diff(landmarks(11, "FP32"), landmarks(11, "INT8"), *SEEDED, "--values-only", status=0)
    ratios = [pair["sqnr"] for pair in report["pairs"] if pair["outcome"] == "inherited"]
    assert f"in {len(ratios)} of them, at worst to an SQNR of {round(min(ratios), 1):g} dB" in report["summary"]


def test_the_table_is_ranked(face):
    text = tensorloupe("diff", landmarks(11, "FP32"), landmarks(11, "INT8"), "--input", face, status=1).stdout
    rows = [line.split() for line in text.split("Values, the worst first\n")[1].split("\n\n")[0].splitlines()[1:]]
    ratios = [float(row[4]) for row in rows]
    assert len(ratios) > 50
    assert ratios == sorted(ratios)


def test_old_ir_against_new(face):
    report = diff(landmarks(6, "FP32"), landmarks(11, "FP32"), "--input", face, status=0)
    assert report["first_divergence"] is None
    assert report["unpaired_a"] == []
    # IR 11 adds the bias in a node of its own, which has the name that the convolution had.
    partners = {pair["id_a"]: pair["id"] for pair in report["pairs"]}
    assert all(partners[name] == name for name in convolutions_of(landmarks(6, "FP32")))


def test_figures_are_those_of_openvinos_own_results(face):
    paths = landmarks(11, "FP32"), landmarks(11, "FP16")
    a, b = (compiled(path)(np.load(face))[0].astype(np.float64).ravel() for path in paths)
    pair = diff(*paths, "--input", face, "--values-only", status=0)["pairs"][-1]
    assert pair["largest_error"] == pytest.approx(np.abs(a - b).max(), rel=0.02)
    assert pair["sqnr"] == pytest.approx(10 * np.log10((a @ a) / ((a - b) @ (a - b))), abs=0.2)
    assert 1 - pair["cosine"] == pytest.approx(1 - a @ b / np.linalg.norm(a) / np.linalg.norm(b), rel=0.05)


@pytest.mark.parametrize(("first", "second"), [("tosa", "xml"), ("xml", "tosa"), ("ms", "xmodel")])
def test_the_sample_pairs_every_layer(first, second):
    report = diff(SAMPLES / f"digits.{first}", SAMPLES / f"digits.{second}", *SEVEN, status=0)
    pairs = {(pair["id_a"], pair["id"]) for pair in report["pairs"]}
    assert {(layer.name, layer.name) for layer in LAYERS} <= pairs
    assert report["changed"] == []
    assert not any("CONV2D" in item["type"] for item in report["unpaired"] + report["unpaired_a"])


def test_values_with_no_partner_are_listed():
    report = diff(SAMPLES / "digits.tosa", SAMPLES / "digits.xml", *SEVEN, status=0)
    assert {(item["id"], item["within"]) for item in report["unpaired_a"]} == {
        (f"softmax/{step}", "scores") for step in ("max", "sub", "exp", "sum", "reciprocal")
    }
    assert all(item["id"].endswith("/product") for item in report["unpaired"])


def converted(source, folder, compresses):
    model = CORE.read_model(source)
    # What OpenVINO's converter does after reading: it folds constants and normalisations, and fuses.
    _offline_transformations.apply_moc_transformations(model, cf=False)
    ov.save_model(model, folder / "converted.xml", compress_to_fp16=compresses)
    return folder / "converted.xml"


@pytest.mark.parametrize(
    ("name", "compresses"),
    [
        ("mnist-8", False),
        ("mnist-8", True),
        pytest.param("ultraface-slim-320", False, marks=pytest.mark.full),
        pytest.param("super_resolution", True, marks=pytest.mark.full),
    ],
)
def test_onnx_against_its_openvino_conversion(name, compresses, tmp_path):
    source = corpus(f"onnx/{name}.onnx")
    conversion = converted(source, tmp_path, compresses)
    report = diff(source, conversion, *SEEDED, status=0)
    assert report["first_divergence"] is None
    layers = [node for node in onnx.load(source).graph.node if node.op_type in ("Relu", "MaxPool", "Softmax")]
    assert {node.output[0] for node in layers} <= {pair["value_a"] for pair in report["pairs"]}

    for fault in ("weight", "negated", "stride") if name == "mnist-8" else ("negated",):
        copy, culprit = copy_of(conversion, tmp_path, fault)
        report = diff(source, copy, *SEEDED, status=1)
        assert report["first_divergence"] == culprit
        assert fault == "stride" or len(diverging(report)) == 1
