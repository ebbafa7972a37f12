"""Writes the Lite files of tests/fixtures/uneven_conv: a 3×2 kernel, stride 2×1, and uneven pads.

usage, in tests/: python -m formats.mslite.write_uneven_conv PYTHON    as for record_operators
The expected result is that of MindSpore Lite's own runtime.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from formats.mslite.case import Draw
from formats.mslite.models import Model
from formats.mslite.record_operators import run_in_runtime
from harness import ROOT

if __name__ == "__main__":
    draw, model = Draw(0), Model()
    operands = {"x": draw.reals(1, 7, 6, 3), "weights": draw.weights(4, 3, 2, 3), "bias": draw.weights(4)}
    attributes = {"format": "NHWC", "kernel_size": [3, 2], "stride": [2, 1], "dilation": [1, 1]}
    attributes |= {"pad_list": [2, 0, 0, 1], "group": 1, "in_channel": 3, "out_channel": 4}
    inputs = [model.operand(name, operand) for name, operand in operands.items()]
    model.root["outputIndex"] = model.node("conv", "Conv2DFusion", inputs, attributes, [{"dims": [1, 4, 6, 4]}])

    target = ROOT / "tests" / "fixtures" / "uneven_conv"
    with tempfile.TemporaryDirectory() as folder:
        path = model.write(Path(folder, "model"))
        np.save(target / "mslite_expected.npy", run_in_runtime(sys.argv[1], {path: model.feeds})["conv:0"])
        np.save(target / "mslite_input.npy", operands["x"])
        shutil.copy(path, target)
