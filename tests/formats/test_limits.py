"""Files past the limits of docs/limits.md. scripts/test runs these in wasm, where a size has 32 bits."""

import json
import os
import zipfile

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


def test_nested_json(tmp_path):
    path = tmp_path / "quant_info.json"

    def write(depth):
        path.write_text('{"output": {}, "param": {}, "deep": ' + "[" * (depth - 1) + "]" * (depth - 1) + ', "last": 1}')
        return path

    assert inspect(write(64))["metadata"]["deep"] == json.loads(path.read_text())["deep"]
    for depth in (65, 1_000_000):
        assert "nested more than 64" in refusal("check", write(depth))
