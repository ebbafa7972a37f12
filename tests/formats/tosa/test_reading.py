"""Files as today's tosa-tools writes them, and as earlier releases did."""

import json
from collections import Counter
from unittest.mock import ANY

import numpy as np
import pytest
import tosa_serializer as ts
from formats.tosa.draw import Draw
from formats.tosa.elementwise_cases import mapped, paired, rescale
from formats.tosa.graph import NUMPY_TYPES, Block, Op, Tensor, constant, given, is_real, serializer_of, sizes, write
from formats.tosa.tensor_cases import resize
from harness import CORPUS, ROOT, assert_close, corpus, inspect, run_model, tensorloupe

from formats.tosa import early, oracle

REFUSED = ("0.2", "0.41-draft", "1.0-rc0", "1.1-draft-2024-12", "json")
CORPUS_FILES = sorted(
    p.relative_to(CORPUS).as_posix() for p in [*CORPUS.glob("tosa/**/*.tosa"), *CORPUS.glob("tosa/json/*")]
)


@pytest.mark.parametrize("name", CORPUS_FILES)
def test_corpus(name):
    path = corpus(name)
    if name.removeprefix("tosa/").startswith(REFUSED):
        message = tensorloupe("inspect", path, status=4).stderr
        assert "TOSA 0.50 or older" in message or "draft of 2024" in message
        return
    model = inspect(path)
    counts = Counter(node["type"] for graph in model["graphs"] for node in graph["nodes"])
    assert counts == json.loads(corpus("operators.json").read_text())[name]
    assert [finding for finding in model["diagnostics"] if finding["severity"] != "note"] == []
    example = path.parent.parent
    if (example / "tflite_result.npy").exists():
        feeds = {
            value["name"]: np.load(example / f"placeholder_{index}.npy").astype(value["dtype"])
            for index, value in enumerate(model["graphs"][0]["inputs"])
        }
        (result,) = run_model(path, feeds).values()
        assert_close(result, np.load(example / "tflite_result.npy"), 1e-5)


def test_uneven_conv():
    folder = ROOT / "tests" / "fixtures" / "uneven_conv"
    result = run_model(folder / "model.tosa", {"x": np.load(folder / "tosa_input.npy")})["conv"]
    assert_close(result, np.load(folder / "tosa_expected.npy"), 1e-6)


def test_one_addition_in_each_version(tmp_path):
    blocks = [Block([paired("ADD", given("FP32", [1, 2]), given("FP32", [3, 4]))])]
    models = {
        "0.70.0": inspect(early.write(tmp_path, blocks, "tosa_0_80", minor=70)[0]),
        "0.80.0": inspect(early.write(tmp_path, blocks, "tosa_0_80")[0]),
        "1.0.0": inspect(write(tmp_path / "model.tosa", blocks)),
        "1.1.0": inspect(write(tmp_path / "model.tosa", blocks, minor=1)),
    }
    for version, model in models.items():
        (graph,) = model["graphs"]
        assert (model["version"], graph["nodes"][0]["type"], graph["outputs"][0]["dtype"]) == (
            version,
            "ADD",
            "float32",
        )
    assert models["1.1.0"]["metadata"]["writer version"].startswith("20")


def test_attributes_are_typed_and_the_same_in_json(tmp_path):
    def clamp(dtype, low, high):
        attributes = {"min_val": constant(dtype, low), "max_val": constant(dtype, high), "nan_mode": "IGNORE"}
        return mapped("CLAMP", given(dtype, [1]), attributes=attributes)

    scaling = rescale(Draw(0), "INT32", "INT8")
    scaling.attributes["rounding_mode"] = "DOUBLE_ROUND"
    ops = [clamp("FP32", 0, 6), clamp("INT8", -128, 127), clamp("BF16", -2.5, 1), scaling]
    serializer = serializer_of([Block([*ops, resize(Draw(0), "FP32", "FP32", "BILINEAR")])], minor=1)
    serializer.saveFileTosaFlatbuffer(str(tmp_path / "model.tosa"))
    serializer.loadFileSchema(str(oracle.TOOLS / "tosa.fbs"))
    serializer.saveFileJson(str(tmp_path / "model.json"))

    model = inspect(tmp_path / "model.tosa")
    *clamps, scaling, resizing = (node["attributes"] for node in model["graphs"][0]["nodes"] if node["inputs"])
    assert [(c["min_val"], c["max_val"]) for c in clamps] == [(0, 6), (-128, 127), (-2.5, 1)]
    assert (scaling["rounding_mode"], resizing["mode"]) == ("DOUBLE_ROUND", "BILINEAR")
    assert inspect(tmp_path / "model.json") == model | {"files": ANY}


# With a low cap, the serializer puts the data after the buffer.
@pytest.mark.parametrize("cap", [2**31 - 1, 16384])
def test_constants_of_every_type(tmp_path, cap):
    draw = Draw(0)
    tensors = {}
    for dtype in [name for name in NUMPY_TYPES if name != "SHAPE"]:
        values = 2.0 ** draw.rng.integers(-9, 9, (32, 32)) if dtype == "FP8UE8M0" else draw.tensor(dtype, (32, 32)).data
        tensors[dtype] = given(dtype, values, is_constant=True, name=dtype)
    block = Block([Op("IDENTITY", [t], [Tensor(t.dtype, t.shape)]) for t in tensors.values()])
    model = tmp_path / "model.tosa"
    serializer_of([block], minor=1, fb_size_cap=cap).saveFileTosaFlatbuffer(str(model))
    tensorloupe("check", model)
    tensorloupe("export", model, "--output", tmp_path / "weights.npz")
    with np.load(tmp_path / "weights.npz") as weights:
        for dtype, tensor in tensors.items():
            np.testing.assert_array_equal(
                weights[dtype], tensor.data.astype(np.float32) if is_real(dtype) else tensor.data
            )


def test_a_tensor_in_scaled_blocks_opens_but_does_not_run(tmp_path):
    serializer = ts.TosaSerializer()
    x, y = (serializer.addIntermediate([32], ts.ScaledDType.BS32_FP8UE8M0_FP8E4M3) for _ in "xy")
    attribute = ts.TosaSerializerAttribute()
    attribute.IdentityAttribute()
    serializer.addInputTensor(x)
    serializer.addOutputTensor(y)
    serializer.addOperator(ts.Op.IDENTITY, [x.name], [y.name], attribute)
    (tmp_path / "model.tosa").write_bytes(serializer.serialize())
    tensorloupe("check", tmp_path / "model.tosa")
    assert "scaled blocks" in tensorloupe("run", tmp_path / "model.tosa", status=4).stderr


def test_slice_of_an_open_batch_as_mlir_writes_it(tmp_path):
    x = given("FP32", np.arange(12).reshape(3, 4))
    block = Block([Op("SLICE", [x, sizes([0, 1]), sizes([-1, 2])], [Tensor("FP32", (-1, 2))])])
    feeds = block.feeds()
    x.shape = (-1, 4)
    [y] = run_model(write(tmp_path / "model.tosa", [block]), feeds).values()
    assert y.tolist() == [[1, 2], [5, 6], [9, 10]]
