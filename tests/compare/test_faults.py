"""A fault that is planted in one layer of a renamed copy is named first, and alone."""

import pytest
from compare.copies import copy_of
from compare.report import SEEDED, SEVEN, diff, diverging, ids, model_named
from harness import tensorloupe

MODELS = [
    "digits.tosa",
    "digits.ms",
    "digits.xml",
    "digits.xmodel",
    "onnx/mnist-8.onnx",
    "tflite/mlperf_resnet8_int8.tflite",
    pytest.param("tflite/mlperf_resnet8_float.tflite", marks=pytest.mark.full),
    pytest.param("openvino/v11_landmarks-regression-retail-0009_INT8.xml", marks=pytest.mark.full),
]


@pytest.mark.parametrize("name", MODELS)
def test_a_rename_is_no_change(name, tmp_path):
    report = diff(model_named(name), copy_of(model_named(name), tmp_path)[0], *SEEDED, status=0)
    assert report["added"] == report["removed"] == report["changed"] == []
    assert report["unpaired"] == report["unpaired_a"] == []
    assert {pair["outcome"] for pair in report["pairs"]} == {"equal"}
    assert report["first_divergence"] is None


@pytest.mark.parametrize("fault", ["weight", "negated", "scale", "pad", "stride"])
@pytest.mark.parametrize("name", MODELS)
def test_fault_in_a_copy(name, fault, tmp_path):
    copy, culprit = copy_of(model_named(name), tmp_path, fault)
    report = diff(model_named(name), copy, *SEEDED, status=1)
    assert report["first_divergence"] == culprit
    assert report["added"] == report["removed"] == []
    assert ids(report["changed"])[0] == culprit
    if fault in ("weight", "negated"):
        assert ids(report["changed"]) == diverging(report) == [culprit]
        assert report["unpaired"] == []


@pytest.mark.parametrize("fault", ["weight", "negated", "scale", "pad"])
@pytest.mark.parametrize(
    ("first", "second"), [("digits.tosa", "digits.xml"), ("digits.xml", "digits.ms"), ("digits.ms", "digits.tosa")]
)
def test_fault_in_another_format(first, second, fault, tmp_path):
    copy, culprit = copy_of(model_named(second), tmp_path, fault)
    report = diff(model_named(first), copy, *SEVEN, status=1)
    assert report["first_divergence"] == culprit
    assert len(diverging(report)) == 1


def test_fault_in_a_bias_that_the_other_format_fuses(tmp_path):
    copy, culprit = copy_of(model_named("digits.xml"), tmp_path, "bias")
    assert diff(model_named("digits.ms"), copy, *SEVEN, status=1)["first_divergence"] == culprit


@pytest.mark.parametrize(
    ("first", "second", "fault"),
    [
        ("digits.xml", "digits.xmodel", "negated"),
        ("digits.ms", "digits.xmodel", "pad"),
        ("tflite/mlperf_resnet8_float.tflite", "tflite/mlperf_resnet8_int8.tflite", "negated"),
    ],
)
def test_fault_among_the_noise_of_quantisation(first, second, fault, tmp_path):
    copy, culprit = copy_of(model_named(second), tmp_path, fault)
    assert diff(model_named(first), copy, *SEEDED, status=1)["first_divergence"] == culprit


@pytest.mark.parametrize("layer", [0, 1, 2])
def test_fault_that_a_saturated_softmax_hides(layer, tmp_path):
    copy, culprit = copy_of(model_named("digits.xml"), tmp_path, "shift", layer)
    assert diff(model_named("digits.xmodel"), copy, *SEVEN, status=1)["first_divergence"] == culprit


def test_summary_counts_what_was_not_paired():
    report = diff(model_named("digits.xmodel"), model_named("digits.xml"), *SEVEN, status=0)
    assert report["summary"].endswith(f"Unpaired: {len(report['unpaired_a'])} of A and {len(report['unpaired'])} of B.")


def test_missing_weights_do_not_pass(tmp_path):
    whole, bare = model_named("digits.xml"), tmp_path / "bare.xml"
    bare.write_text(whole.read_text())
    for pair in ((whole, bare), (bare, whole)):
        result = tensorloupe("diff", *pair, status=1)
        assert "Not all weights could be compared" in result.stdout
        assert "bare.bin" in result.stderr
    assert "bare.bin, which is missing" in tensorloupe("check", bare, status=0).stdout
