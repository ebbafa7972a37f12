"""Cost, weights, pictures and catalogs."""

import json
import xml.etree.ElementTree as ET

import numpy as np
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


def test_render_writes_an_svg_in_which_names_stay_text(tmp_path):
    (tmp_path / "m.xml").write_text((SAMPLES / "digits.xml").read_text().replace('"image"', '"&lt;script>"'))
    tensorloupe("render", tmp_path / "m.xml", "--output", tmp_path / "graph.svg")
    texts = list(ET.parse(tmp_path / "graph.svg").getroot().itertext())
    assert texts.count("Convolution") == 3
    assert any("<script>" in text for text in texts)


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
