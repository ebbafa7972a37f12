"""Runs models in MindSpore Lite's own runtime. Its package needs Python 3.7, so this is a program of its own.

usage: runtime.py MODEL.ms...    reads MODEL.inputs.npz, and writes MODEL.outputs.npz unless the runtime fails
"""

import os
import sys
from pathlib import Path

import mindspore_lite as lite
import numpy as np


def run(path):
    context = lite.Context()
    context.target = ["cpu"]
    context.cpu.thread_num = 1
    model = lite.Model()
    model.build_from_file(str(path), lite.ModelType.MINDIR_LITE, context)
    feeds = np.load(path.with_suffix(".inputs.npz"))
    inputs = model.get_inputs()
    if any(size < 0 for tensor in inputs for size in tensor.shape):
        model.resize(inputs, [list(feeds[tensor.name].shape) for tensor in inputs])
    for tensor in inputs:
        tensor.set_data_from_numpy(feeds[tensor.name].copy(order="C"))
    outputs = {tensor.name: tensor.get_data_to_numpy() for tensor in model.predict(inputs)}
    np.savez(path.with_suffix(".outputs.npz"), **outputs)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        # The runtime crashes on some models that it does not support.
        if os.fork() == 0:
            run(Path(argument))
            os._exit(0)
        os.wait()
