"""A real network, from MindSpore Lite's converter, against its runtime."""

import os
import subprocess
from pathlib import Path

import pytest
from formats.mslite.case import Draw
from formats.mslite.record_operators import run_in_runtime
from harness import ROOT, assert_close, run_model, tensorloupe
from huggingface_hub import hf_hub_download

HERE = Path(__file__).parent


def call(*command):
    subprocess.run(command, check=True, cwd=ROOT / "tests")


def oracle_python(folder):
    """TENSORLOUPE_MSLITE_PYTHON names a Python 3.7 that has the packages already."""
    if "TENSORLOUPE_MSLITE_PYTHON" in os.environ:
        return os.environ["TENSORLOUPE_MSLITE_PYTHON"]
    create = '. "$0/env.sh"; . "$0/toolchain.sh"; "$(find_conda)" create -q -y -p "$1" -c conda-forge python=3.7 pip'
    call("bash", "-c", create, ROOT / "scripts" / "setup", folder)
    python = folder / "bin" / "python"
    call(python, "-m", "pip", "install", "--quiet", "--no-compile", "-r", HERE / "requirements-oracle.txt")
    return python


@pytest.mark.full
def test_resnet18(tmp_path):
    python, source = oracle_python(tmp_path / "oracle"), tmp_path / "resnet.onnx"
    weights = hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")
    call(python, "-m", "formats.mslite.resnet_for_converter", weights, source)
    call(python, HERE / "convert.py", source)

    model, feeds = source.with_suffix(".ms"), {"x": Draw(0).reals(1, 224, 224, 3)}
    tensorloupe("check", model)
    [ours], [theirs] = run_model(model, feeds).values(), run_in_runtime(python, {model: feeds}).values()
    assert_close(ours, theirs)
