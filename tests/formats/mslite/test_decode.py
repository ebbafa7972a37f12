"""Reading and checking: the corpus, and files that it lacks."""

import collections
import json
from unittest.mock import ANY

import numpy as np
import pytest
from formats.mslite.case import Case, Draw
from formats.mslite.models import Model, Tensor, constant, quantization, to_json
from harness import assert_close, corpus, inspect, run_model, tensorloupe

X = Draw(0).reals(2, 3, 4)


def model_of(case, generation="MSL2", release=None):
    model = Model(generation, release)
    case.add_to(model, "op")
    return model


def stored_as(data, stored, **fields):
    return Tensor(np.asarray(data), True, fields, stored)


def findings(path):
    return json.loads(tensorloupe("check", path, "--json", status=None).stdout)["diagnostics"]


def weights_of(model, tmp_path):
    tensorloupe("export", model.write(tmp_path / "model"), "--output", tmp_path / "weights.npz")
    return np.load(tmp_path / "weights.npz")


def test_corpus_has_the_listed_operators_and_no_errors():
    listed = {
        name: counts for name, counts in json.loads(corpus("operators.json").read_text()).items() if ".ms" in name
    }
    assert len(listed) == len(list(corpus("mslite").glob("*.ms")))
    for name, counts in listed.items():
        graphs = inspect(corpus(name))["graphs"]
        assert collections.Counter(node["type"] for graph in graphs for node in graph["nodes"]) == counts
        assert [finding for finding in findings(corpus(name)) if finding["severity"] == "error"] == []


@pytest.mark.parametrize(("name", "generation"), [("conv_train_model", "MSL2"), ("lenet_train_old", "MSL0")])
def test_binary_and_json_agree(name, generation, tmp_path):
    path = corpus(f"mslite/{name}.ms")
    assert inspect(to_json(path, generation, tmp_path)) == inspect(path) | {"files": ANY}


@pytest.mark.parametrize("comment", ["// Edited\n", "/* Edited */"])
def test_json_may_start_with_a_comment(comment, tmp_path):
    path = model_of(Case("Concat", [X, X], {"axis": 1}), "MSL2").write(tmp_path / "model")
    text = path.with_suffix(".json")
    text.write_text(comment + text.read_text())
    assert inspect(text) == inspect(path) | {"files": ANY}


@pytest.mark.parametrize("generation", ["MSL0", "MSL1"])
def test_old_files_use_the_old_operators(generation, tmp_path):
    """Concat has the number of MSL2's Abs."""
    path = model_of(Case("Concat", [X, X], {"axis": 1, "n": 2}), generation).write(tmp_path / "model")
    for form in (path.rename(tmp_path / "without-extension"), path.with_suffix(".json")):
        described = inspect(form)
        assert (described["version"], described["graphs"][0]["nodes"][0]["type"]) == (generation, "Concat")


@pytest.mark.parametrize(("release", "name"), [("1.2.0", "Merge"), ("2.0.0", "SwitchLayer")])
def test_a_number_that_was_given_out_twice(release, name, tmp_path):
    path = model_of(Case("SwitchLayer", [X, X]), release=release).write(tmp_path / "model")
    assert inspect(path)["graphs"][0]["nodes"][0]["type"] == name


def test_attributes(tmp_path):
    model = model_of(Case("PadFusion", [X], {"paddings": {"data": [{"data": [1, 2]}, {}]}, "padding_mode": "REFLECT"}))
    Case("Custom", [X], {"type": "Mine", "attr": [{"name": "mode", "data": list(b"fast")}]}).add_to(model, "custom")
    pad, custom = (node["attributes"] for node in inspect(model.write(tmp_path / "model"))["graphs"][0]["nodes"])
    assert (pad["paddings"], pad["padding_mode"]) == ([[1, 2], []], "REFLECT")
    assert custom == {"type": "Mine", "attr": {"mode": "fast"}}


FSE_STREAM = bytes.fromhex("0200 0400 01000000 0a000000 06000000 000080bf 0000003f 000000000000005b 09")


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        (constant([14], np.int8, quantParams=[{"scale": 0.5, "zeroPoint": 10}]), [2]),
        (stored_as(np.zeros(3, np.int8), b"\x38\x01", quantParams=quantization(1, numBits=3)), [-4, 3, 0]),
        (stored_as(np.zeros(5, np.float32), FSE_STREAM, weightQuantCompressType="FSE"), [-1, 0.5, -1, -1, 0.5]),
        (stored_as([0], b"\x80\x3f", dataType=45), [1]),
    ],
    ids=["scale", "bit-packing", "fse", "bfloat16"],
)
def test_worked_values(weights, expected, tmp_path):
    model = model_of(Case("AddFusion", [np.zeros(1, np.float32), weights]), release="2.7.0")
    assert run_model(model.write(tmp_path / "model"), model.feeds)["op:0"].tolist() == expected


def test_strings(tmp_path):
    stored = np.array([2, 16, 18, 21], np.int32).tobytes() + b"hiyou"
    model = model_of(Case("SkipGram", [stored_as(np.zeros(len(stored), np.uint8), stored, dataType=12)]))
    assert weights_of(model, tmp_path)["op.0"].astype(str).tolist() == ["hi", "you"]


def test_external_data_is_read_from_beside_the_model_only(tmp_path):
    place = {"location": "../elsewhere/model.msw", "offset": 4096, "length": X.nbytes}
    model = model_of(Case("AddFusion", [X, stored_as(X, b"", externalData=[place])]))
    path = model.write(tmp_path / "model")
    assert "model.msw, which is missing" in findings(path)[0]["message"]
    (tmp_path / "model.msw").write_bytes(bytes(4096) + X.tobytes())
    assert_close(run_model(path, model.feeds)["op:0"], 2 * X)


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (Case("Reshape", [X, constant([5, 5])]), "2×3×4 cannot be reshaped to 5×5"),
        (Case("Softmax", [X]), "required attribute axis"),
        (Case("Abs", [stored_as(np.zeros(9, np.float32), FSE_STREAM, weightQuantCompressType="FSE")]), "cut off"),
        (Case("Abs", [constant([1], np.int8, quantParams=quantization(-1))]), "the scale -1"),
        (Case("PartialFusion", [X], {"sub_graph_index": 3}), "subgraph 3"),
        (Case("SubFusion", [X, X], {"activation_type": "RELU"}), "leave out its fused activation RELU"),
    ],
    ids=lambda value: getattr(value, "primitive", None),
)
def test_a_fault_is_reported_on_its_node(case, message, tmp_path):
    found = findings(model_of(case).write(tmp_path / "model"))
    assert any(finding["node"] == "op" and message in finding["message"] for finding in found), found


@pytest.mark.parametrize(
    ("elements", "is_decoded"),
    [([4_000_000], [True]), ([4_000_001, 9], [False, True]), ([3_000_000, 1_000_001], [True, False])],
)
def test_check_decodes_four_million_elements_in_all(elements, is_decoded, tmp_path):
    """Each stream is cut off, which only decoding finds."""
    model = Model()
    for number, count in enumerate(elements):
        weights = stored_as(np.zeros(count, np.float32), FSE_STREAM, weightQuantCompressType="FSE")
        Case("Abs", [weights]).add_to(model, f"op{number}")
    faulty = {
        finding["node"] for finding in findings(model.write(tmp_path / "model")) if "cut off" in finding["message"]
    }
    assert [f"op{number}" in faulty for number in range(len(elements))] == is_decoded


def test_unreadable_files_are_named(tmp_path):
    plain = model_of(Case("Abs", [X])).write(tmp_path / "plain").read_bytes()
    obfuscated = model_of(Case("Abs", [X]))
    obfuscated.root["obfuscate"] = True
    for content, status, message in [
        (obfuscated.write(tmp_path / "obfuscated").read_bytes(), 4, "obfuscated"),
        ((0x7F3A5ED8).to_bytes(4, "little") + bytes(99), 4, "encrypted with AES-GCM"),
        (plain.replace(b"MSL2", b"MSL3"), 4, "MSL3"),
        (plain.replace(b"2.0.0", b"1.1.1"), 4, "draft"),
        (plain[: len(plain) // 2], 3, "cut off"),
    ]:
        (tmp_path / "model.ms").write_bytes(content)
        assert message in tensorloupe("inspect", tmp_path / "model.ms", status=status).stderr


def test_catalog_has_every_primitive_and_attribute_described():
    operators = json.loads(tensorloupe("ops", "mslite", "--json").stdout)["operators"]
    assert len(operators) == 221 + 204
    assert all(operator["summary"] and all(a["meaning"] for a in operator["attributes"]) for operator in operators)


@pytest.mark.parametrize(("release", "axis"), [("1.2.0", -1), ("2.0.0", 0)])
def test_early_top_k_takes_the_last_axis(release, axis, tmp_path):
    model = Model("MSL2", release)
    operands = [model.operand("x", X), model.operand("k", constant(2))]
    model.root["outputIndex"] = model.node("top", "TopKFusion", operands, {"sorted": True}, [{}, {"dtype": "int32"}])
    values, _ = run_model(model.write(tmp_path / "model"), model.feeds).values()
    assert_close(values, np.take(-np.sort(-X, axis), [0, 1], axis))
