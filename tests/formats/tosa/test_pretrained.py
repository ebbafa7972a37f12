"""Real networks, converted by torch-mlir and written by tosa-opt."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from formats.pretrained import SENTENCES, minilm_onnx, resnet_weights
from formats.tosa.oracle import TOOLS
from harness import assert_close, run_model, tensorloupe

HERE = Path(__file__).parent


def call(*command):
    subprocess.run(command, check=True, cwd=HERE.parents[1])


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """TENSORLOUPE_TOSA_PYTHON names a Python that has the converter already."""
    if "TENSORLOUPE_TOSA_PYTHON" in os.environ:
        return os.environ["TENSORLOUPE_TOSA_PYTHON"]
    python = tmp_path_factory.mktemp("converter") / "bin" / "python"
    call(sys.executable, "-m", "venv", python.parents[1])
    call(python, "-m", "pip", "install", "--quiet", "--no-compile", "-r", HERE / "requirements-converter.txt")
    return python


def check_converted(python, name, source, inputs, folder):
    text, model = folder / "model.mlir", folder / "model.tosa"
    call(python, "-m", "formats.tosa.convert", name, source, text)
    call(TOOLS / "tosa-opt", text, "--tosa-serialize", f"--tosa-flatbuffer-filename={model}", "-o", os.devnull)
    feeds = {f"TosaInput_{index}": x for index, x in enumerate(inputs)}
    for input_name, x in feeds.items():
        np.save(folder / input_name, x)
    description = {"tosa_file": model.name, "ofm_name": ["TosaOutput_0"], "ofm_file": ["y.npy"]}
    description |= {"ifm_name": list(feeds), "ifm_file": [f"{input_name}.npy" for input_name in feeds]}
    (folder / "desc.json").write_text(json.dumps(description))
    call(TOOLS / "tosa_reference_model", "--test_desc", folder / "desc.json")
    tensorloupe("check", model)
    assert_close(run_model(model, feeds)["TosaOutput_0"], np.load(folder / "y.npy"))


@pytest.mark.full
def test_resnet18(python, tmp_path):
    x = np.random.default_rng(0).normal(size=(1, 3, 224, 224)).astype(np.float32)
    check_converted(python, "resnet", resnet_weights(), [x], tmp_path)


@pytest.mark.full
def test_minilm(python, tmp_path):
    check_converted(python, "minilm", minilm_onnx(), map(np.int32, SENTENCES.values()), tmp_path)
