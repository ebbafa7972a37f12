"""The corpus's inference models that the runtime was asked about, and the part of each result that is recorded."""

import numpy as np
from formats.mslite.case import Draw
from formats.mslite.cases import FIXTURES

NETWORKS = {
    "lenet_tod_infer": "MSL2",
    "ml_headpose_pb2tflite": "MSL2",
    "parallel": "MSL2",
    "parallel_old": "MSL2",
    "mobile_segment": "MSL0",
    "hms_detect": "MSL0",
}
RECORDING = FIXTURES / "corpus.npz"


def input_for(position, dtype, shape):
    draw = Draw(position)
    if len(shape) == 1:
        return draw.reals(*shape, low=1, high=2)  # Variances.
    if dtype != "uint8":
        return draw.reals(*shape, low=0, high=1)
    # Patches, because a detector finds nothing in noise.
    return draw.integers(1, 5, 5, 3, low=0, high=255, dtype=np.uint8).repeat(shape[1] // 5, 1).repeat(shape[2] // 5, 2)


def sample(values, count=200):
    return values.ravel()[np.linspace(0, values.size - 1, min(values.size, count)).astype(int)]
