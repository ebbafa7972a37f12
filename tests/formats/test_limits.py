"""Files past the limits of docs/limits.md. scripts/test runs these in wasm, where a size has 32 bits."""

import json
import os
import zipfile

import numpy as np
import pytest
from formats.xmodel.wire import put
from harness import ROOT, inspect, tensorloupe

from formats import plain_models as models

EACH_FORMAT = pytest.mark.parametrize("suffix", models.WRITERS)


def refusal(*arguments):
    return tensorloupe(*arguments, status=5).stderr


@EACH_FORMAT
def test_sizes_that_would_wrap_to_zero(suffix, tmp_path):
    # 2^32 bytes, 2^32 elements and 2^64 elements.
    for shape, cause in [((2**15,) * 2, "2.1 GB"), ((2**16,) * 2, "2.1 GB"), ((2**16,) * 4, "64 bits")]:
        assert cause in refusal("run", models.write(models.chain(1, shape), tmp_path / f"model.{suffix}"))


@EACH_FORMAT
def test_rank(suffix, tmp_path):
    path = tmp_path / f"model.{suffix}"
    tensorloupe("check", models.write(models.chain(1, [1] * 32), path))
    done = tensorloupe("check", models.write(models.chain(1, [1] * 33), path), status=None)
    assert done.returncode != 0
    assert "rank 33" in done.stdout + done.stderr


@pytest.mark.parametrize(
    "suffix",
    ["onnx", "xml", "xmodel", *(pytest.param(suffix, marks=pytest.mark.full) for suffix in ("tosa", "tflite", "ms"))],
)
def test_nodes(suffix, tmp_path):
    assert "2,000,000 nodes" in refusal("check", models.write_empty_nodes(2_000_001, tmp_path / f"model.{suffix}"))


@pytest.mark.parametrize("size", [2**31, 2**32 + 100])
@pytest.mark.parametrize("suffix", ["xml", "xmodel"])
def test_file_size(suffix, size, tmp_path):
    path = models.write(models.chain(1), tmp_path / f"model.{suffix}")
    os.truncate(path, size)
    assert "2.1 GB" in refusal("check", path)


@pytest.mark.parametrize("identifier", [b"TFL3", b"MSL2"])
def test_a_flatbuffer_that_starts_past_the_limit(identifier, tmp_path):
    path = tmp_path / "model"
    path.write_bytes((2**31 + 64).to_bytes(4, "little") + identifier)
    os.truncate(path, 2**31 + 4096)
    assert "2.1 GB" in refusal("check", path)


@pytest.mark.parametrize("count", [10_001, 70_000])
def test_files_in_a_zip(count, tmp_path):
    with zipfile.ZipFile(tmp_path / "model.zip", "w") as archive:
        for number in range(count):
            archive.writestr(str(number), "")
    assert "10,000 files" in refusal("check", tmp_path / "model.zip")


def test_weights_that_do_not_fit_a_page(tmp_path):
    path = models.write(models.chain(1), tmp_path / "model.xml")
    with path.with_suffix(".bin").open("ab") as weights:
        weights.truncate(250_000_001)
    assert "model.bin is left out" in tensorloupe("render", path, "--output", tmp_path / "page.html").stderr
    assert (tmp_path / "page.html").stat().st_size < 20e6


@pytest.mark.parametrize(
    ("name", "command"),
    [("model.zip", ["check"]), ("inputs.npz", ["run", ROOT / "web" / "samples" / "digits.tosa", "--input"])],
)
def test_unpacked_size(name, command, tmp_path):
    # Each entry claims 1 GiB, which 2 MiB could unpack to, so only their sum is over the limit.
    path = tmp_path / name
    with zipfile.ZipFile(path, "w") as archive:
        for entry in ("a.npy", "b.npy"):
            archive.writestr(entry, bytes(2**21))
            archive.getinfo(entry).file_size = 2**30
    assert "unpacks to more than 2.1 GB" in refusal(*command, path)


def test_nested_subgraphs(tmp_path):
    graph = b""
    for _ in range(2000):
        graph = put(1, put(4, "If") + put(5, put(1, "then_branch") + put(6, graph) + put(20, 5)))
    (tmp_path / "model.onnx").write_bytes(put(1, 8) + put(7, graph) + put(8, put(2, 17)))
    assert "nested more than 64" in refusal("check", tmp_path / "model.onnx")


def one_layer(path, kind, data, *operands, outputs=1):
    """An IR whose operands are constants, each an int64 or a list of them."""
    layers, edges, offset = [], [], 0
    for port, operand in enumerate(operands):
        shape = f'shape="{"" if np.isscalar(operand) else len(operand)}"'
        stored = f'element_type="i64" {shape} offset="{offset}" size="{8 * np.size(operand)}"'
        output = '<output><port id="0" precision="I64"/></output>'
        layers.append(
            f'<layer id="{port}" name="c{port}" type="Const" version="opset1"><data {stored}/>{output}</layer>'
        )
        edges.append(f'<edge from-layer="{port}" from-port="0" to-layer="8" to-port="{port}"/>')
        offset += 8 * np.size(operand)
    inputs = "".join(f'<port id="{port}"/>' for port in range(len(operands)))
    results = "".join(f'<port id="{9 + port}"/>' for port in range(outputs))
    ports = f"<input>{inputs}</input><output>{results}</output>"
    layers.append(f'<layer id="8" name="it" type="{kind}" version="opset1"><data {data}/>{ports}</layer>')
    layers.append('<layer id="9" name="y" type="Result" version="opset1"><input><port id="0"/></input></layer>')
    edges.append('<edge from-layer="8" from-port="9" to-layer="9" to-port="0"/>')
    path.write_text(f'<net version="11"><layers>{"".join(layers)}</layers><edges>{"".join(edges)}</edges></net>')
    np.hstack(operands).astype("<i8").tofile(path.with_suffix(".bin"))
    return path


def test_parts_of_a_split(tmp_path):
    path = one_layer(tmp_path / "model.xml", "Split", 'num_splits="65537"', [1] * 65537, 0, outputs=65537)
    assert "65536" in refusal("run", path)


@pytest.mark.parametrize(
    ("sizes", "ratios", "cause"), [(1, 1025, "1024 aspect ratios"), (100, 1000, "65536 prior boxes")]
)
def test_prior_boxes(sizes, ratios, cause, tmp_path):
    def counting(count):
        return ",".join(map(str, range(2, count + 2)))

    data = f'min_size="{counting(sizes)}" aspect_ratio="{counting(ratios)}" offset="0.5" step="1" flip="0" clip="0"'
    assert cause in refusal("run", one_layer(tmp_path / "model.xml", "PriorBox", data, [1, 1], [8, 8]))


def test_nested_json(tmp_path):
    path = tmp_path / "quant_info.json"

    def write(depth):
        path.write_text('{"output": {}, "param": {}, "deep": ' + "[" * (depth - 1) + "]" * (depth - 1) + ', "last": 1}')
        return path

    assert inspect(write(64))["metadata"]["deep"] == json.loads(path.read_text())["deep"]
    for depth in (65, 1_000_000):
        assert "nested more than 64" in refusal("check", write(depth))
