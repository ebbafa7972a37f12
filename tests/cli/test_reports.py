"""Cost, weights, pictures and catalogs."""

import json
import xml.etree.ElementTree as ET

import numpy as np
import onnx.parser
import openvino as ov
import pytest
from harness import ROOT, inspect, tensorloupe
from operator_docs import page_of

SAMPLES = ROOT / "web" / "samples"


@pytest.mark.parametrize("name", ["digits.tosa", "digits.ms", "digits.xml", "digits.xmodel"])
def test_arithmetic_is_the_same_in_every_format(name):
    convolutions = 8 * 8 * 12 * 3 * 3 * (1 + 12 + 12)
    assert inspect(SAMPLES / name)["cost"]["multiply_accumulates"] == convolutions + 192 * 10


def test_cost_of_each_node_and_in_total():
    model = inspect(SAMPLES / "digits.ms")
    costs = {node["id"]: node["cost"] for node in model["graphs"][0]["nodes"]}
    feature_map = 8 * 8 * 12 * 4
    assert costs["block/conv1"] == {
        "parameters": 12 * 9 * 12 + 12,
        "weight_bytes": (12 * 9 * 12 + 12) * 4,
        "multiply_accumulates": 8 * 8 * 12 * 9 * 12,
        "peak_activation_bytes": 2 * feature_map,
    }
    # The skip connection stays live across the block.
    assert model["cost"]["peak_activation_bytes"] == 3 * feature_map
    assert model["cost"]["parameters"] == 12 * 9 * (1 + 12 + 12) + 3 * 12 + 192 * 10 + 10


def test_export_holds_the_weights_that_openvino_reads(tmp_path):
    tensorloupe("export", SAMPLES / "digits.xml", "--output", tmp_path / "weights.npz")
    exported = np.load(tmp_path / "weights.npz")
    constants = [
        op for op in ov.Core().read_model(SAMPLES / "digits.xml").get_ops() if op.get_type_name() == "Constant"
    ]
    assert len(exported) == len(constants)
    for constant in constants:
        np.testing.assert_array_equal(exported[constant.friendly_name], constant.data, strict=True)


def test_export_skips_a_constant_that_no_npy_can_hold(tmp_path):
    # NumPy pads every string to the longest.
    words = onnx.helper.make_tensor("words", onnx.TensorProto.STRING, [50_001], [b"x" * 50_000] + [b"y"] * 50_000)
    numbers = onnx.numpy_helper.from_array(np.arange(3), "numbers")
    onnx.save(onnx.helper.make_model(onnx.helper.make_graph([], "g", [], [], [words, numbers])), tmp_path / "m.onnx")
    result = tensorloupe("export", tmp_path / "m.onnx", "--output", tmp_path / "weights.npz", status=1)
    assert "skipped constant words" in result.stderr
    assert {name: list(array) for name, array in np.load(tmp_path / "weights.npz").items()} == {"numbers": [0, 1, 2]}


def test_render_writes_an_svg(tmp_path):
    tensorloupe("render", SAMPLES / "digits.xml", "--output", tmp_path / "graph.svg")
    assert list(ET.parse(tmp_path / "graph.svg").getroot().itertext()).count("Convolution") == 3


def test_render_draws_the_graph_that_is_asked_for(tmp_path):
    model, picture = tmp_path / "m.onnx", tmp_path / "graph.svg"
    text = """<ir_version: 8, opset_import: ["": 17]> main (bool c, float[2] x) => (float[2] y) {
        y = If (c) <then_branch = yes () => (float[2] a) { a = Tanh (x) },
                    else_branch = no () => (float[2] b) { b = Sigmoid (x) }> }"""
    onnx.save(onnx.parser.parse_model(text), model)
    position = [graph["name"] for graph in inspect(model)["graphs"]].index("no")
    for key, operator in (("0", "If"), ("yes", "Tanh"), (position, "Sigmoid")):
        assert tensorloupe("render", model, "--graph", key, "--output", picture).stderr == ""
        assert {"If", "Tanh", "Sigmoid"} & set(ET.parse(picture).getroot().itertext()) == {operator}
    for key in ("maybe", "3"):
        assert "3 graphs" in tensorloupe("render", model, "--graph", key, "--output", picture, status=2).stderr


def test_render_warns_that_a_png_gets_svg(tmp_path):
    assert "gets SVG" in tensorloupe("render", SAMPLES / "digits.ms", "--output", tmp_path / "m.png").stderr
    assert ET.parse(tmp_path / "m.png").getroot().tag.endswith("svg")


def test_ops_lists_shows_and_searches():
    assert {"tosa", "mslite", "openvino", "xir", "nndct"} <= set(tensorloupe("ops").stdout.split())
    assert "exclude-pad" in tensorloupe("ops", "openvino", "avgpool").stdout
    found = json.loads(tensorloupe("ops", "tosa", "--search", "rescale", "--json").stdout)
    assert "RESCALE" in {operator["name"] for operator in found["operators"]}
    assert "ADD" not in {operator["name"] for operator in found["operators"]}


def test_operator_page_is_current():
    catalogs = json.loads(tensorloupe("ops", "--json").stdout)
    assert all(
        operator["oracle"] for family in catalogs["families"] for operator in family["operators"] if operator["runs"]
    )
    assert (ROOT / "docs" / "operators.md").read_text() == page_of(catalogs), "run scripts/make-operator-docs"
