"""Converts small ONNX networks with MindSpore Lite's converter, and records what its runtime gives for them.

usage, in tests/: python -m formats.mslite.record_converted PYTHON    as for record_operators; this one needs onnx
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx.parser
from formats.mslite.case import Draw
from formats.mslite.cases import FIXTURES
from formats.mslite.record_operators import run_in_runtime

CLASSIFIER = """g (float[1,3,8,8] x) => (float[1,6] y) {
  a = Conv<pads = [1, 0, 1, 1], strides = [2, 1], dilations = [1, 1], kernel_shape = [3, 2]>(x, w1, b1)
  b = Relu(a)
  c = Conv<pads = [1, 1, 1, 1], group = 8, strides = [1, 1], dilations = [1, 1], kernel_shape = [3, 3]>(b, w2)
  d = Add(c, b)
  e = MaxPool<kernel_shape = [2, 2], strides = [2, 2]>(d)
  f = Flatten(e)
  y = MatMul(f, w3)
}"""
CLASSIFIER_WEIGHTS = {"w1": [8, 3, 3, 2], "b1": [8], "w2": [8, 1, 3, 3], "w3": [64, 6]}
STYLE = """g (float[1,4,4,4] x) => (float[1,4,8,8] y) {
  a = Conv<kernel_shape = [1, 1], strides = [1, 1], dilations = [1, 1]>(x, w1)
  b = InstanceNormalization(a, s, t)
  c = PRelu(b, p)
  y = ConvTranspose<kernel_shape = [2, 2], dilations = [1, 1], strides = [2, 2]>(c, w2)
}"""
ATTENTION = """g (float[N,T,8] x) => (float[N,T,8] y) {
  q = MatMul(x, w1)
  k = Transpose<perm = [0, 2, 1]>(x)
  s = MatMul(q, k)
  p = Softmax<axis = -1>(s)
  v = MatMul(p, x)
  shape = Shape(x)
  first = Constant<value = int64[2] {0, 1}>()
  rest = Constant<value = int64[2] {2, 4}>()
  leading = Gather(shape, first)
  split = Concat<axis = 0>(leading, rest)
  heads = Reshape(v, split)
  swapped = Transpose<perm = [0, 1, 3, 2]>(heads)
  y = Reshape(swapped, shape)
}"""
DENSE = """g (float[3,40] x) => (float[3,40] y) {
  a = MatMul(x, w1)
  b = Tanh(a)
  y = MatMul(b, w2)
}"""
BRANCH = """g (float[2,3] x) => (float[2,3] y) {
  sum = ReduceSum<keepdims = 0>(x)
  n = Neg(x)
  zero = Constant<value = float {0}>()
  positive = Greater(sum, zero)
  z = If(positive) <then_branch = a () => (float[2,3] u) { u = Exp(n) },
                    else_branch = b () => (float[2,3] v) { v = Mul(n, n) }>
  y = Add(z, x)
}"""
LOOP = """g (float[2,3] x) => (float[2,3] y, float[4,2,3] all) {
  count = Constant<value = int64 {4}>()
  yes = Constant<value = bool {1}>()
  y, all = Loop(count, yes, x) <body = b (int64 i, bool go, float[2,3] h) => (bool on, float[2,3] n, float[2,3] each) {
    on = Identity(go)
    m = MatMul(h, w1)
    n = Tanh(m)
    each = Neg(n)
  }>
}"""


def settings(kind, bits=8):
    every_weight = "min_quant_weight_size=0\nmin_quant_weight_channel=1"
    return f"[common_quant_param]\nquant_type={kind}\nbit_num={bits}\n{every_weight}\n"


SQUARES = {"w1": [40, 40], "w2": [40, 40]}
# The text, the shapes of the weights and of the input, and the converter's settings.
NETWORKS = {
    "classifier": (CLASSIFIER, CLASSIFIER_WEIGHTS, [1, 3, 8, 8], None),
    "classifier-fp16": (CLASSIFIER, CLASSIFIER_WEIGHTS, [1, 3, 8, 8], None),
    "classifier-weights8": (CLASSIFIER, CLASSIFIER_WEIGHTS, [1, 3, 8, 8], settings("WEIGHT_QUANT")),
    "dense": (DENSE, SQUARES, [3, 40], None),
    "dense-dynamic": (DENSE, SQUARES, [3, 40], settings("DYNAMIC_QUANT")),
    "dense-weights7": (DENSE, SQUARES, [3, 40], settings("WEIGHT_QUANT", 7)),
    "dense-weights12": (DENSE, SQUARES, [3, 40], settings("WEIGHT_QUANT", 12)),
    "dense-weightsmixed": (DENSE, SQUARES, [3, 40], settings("WEIGHT_QUANT", 0)),
    "style": (STYLE, {"w1": [4, 4, 1, 1], "s": [4], "t": [4], "p": [4, 1, 1], "w2": [4, 4, 2, 2]}, [1, 4, 4, 4], None),
    "attention": (ATTENTION, {"w1": [8, 8]}, [2, 3, 8], None),
    "branch": (BRANCH, {}, [2, 3], None),
    "loop": (LOOP, {"w1": [3, 3]}, [2, 3], None),
}


def name_nodes(graph):
    """The converter needs them."""
    for node in graph.node:
        node.name = f"{node.op_type}_{node.output[0]}"
        for attribute in node.attribute:
            name_nodes(attribute.g)


def record(python, name, folder):
    text, weights, shape, configuration = NETWORKS[name]
    draw = Draw(0)
    model = onnx.parser.parse_model('<ir_version: 7, opset_import: ["" : 13]> ' + text)
    model.graph.initializer.extend(onnx.numpy_helper.from_array(draw.reals(*s) / 4, n) for n, s in weights.items())
    name_nodes(model.graph)
    source = folder / f"{name}.onnx"
    onnx.save(model, source)
    x = draw.reals(*shape)
    # The converter makes images channels last.
    x = np.ascontiguousarray(x.transpose(0, 2, 3, 1)) if x.ndim == 4 else x
    if configuration:
        source.with_suffix(".cfg").write_text(configuration)
    subprocess.run([python, Path(__file__).with_name("convert.py"), source, name.split("-")[-1]], check=True)

    converted = source.with_suffix(".ms")
    target = FIXTURES / "converted" / converted.name
    target.write_bytes(converted.read_bytes())
    if "weights" not in name:
        np.savez_compressed(target.with_suffix(".npz"), x=x, **run_in_runtime(python, {converted: {"x": x}}))


if __name__ == "__main__":
    (FIXTURES / "converted").mkdir(exist_ok=True)
    for network in sys.argv[2:] or NETWORKS:
        with tempfile.TemporaryDirectory() as temporary:
            record(sys.argv[1], network, Path(temporary))
