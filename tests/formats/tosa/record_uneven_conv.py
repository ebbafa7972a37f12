"""Writes the TOSA files of tests/fixtures/uneven_conv. From tests/: python -m formats.tosa.record_uneven_conv"""

import tempfile
from pathlib import Path

import numpy as np
from formats.tosa.graph import Block, Op, Tensor, constant, given, write
from harness import ROOT

from formats.tosa import oracle


def main():
    rng = np.random.default_rng(0)
    x = given("FP32", rng.normal(size=(1, 8, 7, 3)), name="x")
    weights = given("FP32", rng.normal(size=(5, 3, 2, 3)), name="weights", is_constant=True)
    bias = given("FP32", rng.normal(size=5), name="bias", is_constant=True)
    zero = constant("FP32", [0])
    attributes = {"pad": [1, 2, 0, 1], "stride": [2, 1], "dilation": [1, 1], "local_bound": False, "acc_type": "FP32"}
    block = Block(
        [Op("CONV2D", [x, weights, bias, zero, zero], [Tensor("FP32", (1, 5, 7, 5), name="conv")], attributes)]
    )
    folder = ROOT / "tests" / "fixtures" / "uneven_conv"
    write(folder / "model.tosa", [block])
    np.save(folder / "tosa_input.npy", x.data)
    with tempfile.TemporaryDirectory() as scratch:
        np.save(folder / "tosa_expected.npy", oracle.results(Path(scratch), [block])["conv"].astype(np.float32))


if __name__ == "__main__":
    main()
