"""Real networks, from MindSpore Lite's converter, against its runtime."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from formats.mslite.case import Draw
from formats.mslite.record_operators import run_in_runtime
from formats.pretrained import SENTENCES, minilm_onnx, resnet_weights
from harness import ROOT, assert_close, corpus, inspect, run_model, tensorloupe

HERE = Path(__file__).parent


def call(*command):
    subprocess.run(command, check=True, cwd=ROOT / "tests")


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """TENSORLOUPE_MSLITE_PYTHON names a Python 3.7 that has the packages already."""
    if "TENSORLOUPE_MSLITE_PYTHON" in os.environ:
        return os.environ["TENSORLOUPE_MSLITE_PYTHON"]
    folder = tmp_path_factory.mktemp("oracle") / "python"
    create = '. "$0/env.sh"; . "$0/toolchain.sh"; "$(find_conda)" create -q -y -p "$1" -c conda-forge python=3.7 pip'
    call("bash", "-c", create, ROOT / "scripts" / "setup", folder)
    python = folder / "bin" / "python"
    call(python, "-m", "pip", "install", "--quiet", "--no-compile", "-r", HERE / "requirements-oracle.txt")
    return python


def check_converted(python, source, feeds):
    call(python, HERE / "convert.py", source)
    model = source.with_suffix(".ms")
    tensorloupe("check", model)
    [ours], [theirs] = run_model(model, feeds).values(), run_in_runtime(python, {model: feeds}).values()
    assert_close(ours, theirs)


@pytest.mark.full
def test_resnet18(python, tmp_path):
    call(python, "-m", "formats.mslite.resnet_for_converter", resnet_weights(), tmp_path / "resnet.onnx")
    check_converted(python, tmp_path / "resnet.onnx", {"x": Draw(0).reals(1, 224, 224, 3)})


@pytest.mark.full
def test_minilm(python, tmp_path):
    """The converter narrows the inputs to int32."""
    source = Path(shutil.copy(minilm_onnx(), tmp_path / "minilm.onnx"))
    check_converted(python, source, {name: np.int32(tokens) for name, tokens in SENTENCES.items()})


@pytest.mark.full
@pytest.mark.parametrize(
    "name", ["micro_speech_quantized", "mlperf_ad01_int8", "mlperf_kws_int8", "mlperf_resnet8_int8", "person_detect"]
)
def test_int8_network_from_tflite(python, name, tmp_path):
    source = Path(shutil.copy(corpus(f"tflite/{name}.tflite"), tmp_path))
    call(python, HERE / "convert.py", source)
    model = source.with_suffix(".ms")
    feeds = {x["name"]: Draw(0).reals(*x["shape"], low=0, high=1) for x in inspect(model)["graphs"][0]["inputs"]}
    [ours], [theirs] = run_model(model, feeds).values(), run_in_runtime(python, {model: feeds}).values()
    np.testing.assert_array_equal(ours, theirs)
