"""A real network, converted by torch-mlir and written by tosa-opt."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from formats.tosa.oracle import TOOLS
from harness import assert_close, run_model, tensorloupe
from huggingface_hub import hf_hub_download

HERE = Path(__file__).parent


def call(*command):
    subprocess.run(command, check=True, cwd=HERE.parents[1])


@pytest.mark.full
def test_resnet18(tmp_path):
    python = tmp_path / "converter" / "bin" / "python"
    call(sys.executable, "-m", "venv", python.parents[1])
    call(python, "-m", "pip", "install", "--quiet", "--no-compile", "-r", HERE / "requirements-converter.txt")
    weights = hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")
    call(python, "-m", "formats.tosa.convert_resnet", weights, tmp_path)
    model = tmp_path / "resnet.tosa"
    call(
        TOOLS / "tosa-opt",
        tmp_path / "resnet.mlir",
        "--tosa-serialize",
        f"--tosa-flatbuffer-filename={model}",
        "-o",
        tmp_path / "same.mlir",
    )

    x = np.random.default_rng(0).normal(size=(1, 3, 224, 224)).astype(np.float32)
    np.save(tmp_path / "x.npy", x)
    files = ["--tosa_file", model.name, "--ifm_file", "x.npy", "--ofm_file", "y.npy"]
    names = ["--ifm_name", "TosaInput_0", "--ofm_name", "TosaOutput_0"]
    (tmp_path / "desc.json").write_text("{}")
    call(TOOLS / "tosa_reference_model", "--test_desc", tmp_path / "desc.json", *files, *names)
    tensorloupe("check", model)
    assert_close(run_model(model, {"TosaInput_0": x})["TosaOutput_0"], np.load(tmp_path / "y.npy"))
