"""Writes the benchmark's networks in each format, with an input, into a folder. What is there already is kept.

Usage: python -m bench.networks FOLDER [NAME]...
A file that LiteRT.js's output is no measure for gets an oracle's beside it, in FILE.expected.
"""

import json
import sys
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from bench.networks.architectures import ARCHITECTURES
from bench.networks.graph import round_weights
from bench.networks.lite_formats import write_mslite, write_tflite, write_with_float_ends
from bench.networks.onnx_and_ir import write_ir, write_onnx
from bench.networks.tosa_format import write_tosa
from bench.networks.xmodel_format import write_xmodel
from formats.openvino.oracle import openvino_outputs
from harness import CORPUS

WRITERS = {"onnx": write_onnx, "tflite": write_tflite, "ms": write_mslite, "tosa": write_tosa, "xml": write_ir}
MLPERF_TINY = {"kws": "kws", "resnet8": "resnet8", "vww": "vww_96"}

folder = Path(sys.argv[1])


def input_of(shape):
    return np.random.default_rng(1).uniform(0, 1, shape).astype(np.float32)


def with_channels_first(values):
    return np.ascontiguousarray(np.moveaxis(values, 3, 1)) if values.ndim == 4 else values


def write_input(name, values):
    """Raw float32, in both layouts. The shape comes last, and marks the network as written."""
    values.tofile(folder / f"{name}.last")
    with_channels_first(values).tofile(folder / f"{name}.first")
    (folder / f"{name}.json").write_text(json.dumps(values.shape))


def write_quantized(name, graph, values):
    round_weights(graph)
    expected, fix_points = write_xmodel(graph, folder / f"{name}.fix.xmodel", values, fixes=True)
    expected.tofile(folder / f"{name}.fix.xmodel.expected")
    write_ir(graph, folder / f"{name}.fq.xml", fix_points)
    [expected] = openvino_outputs(folder / f"{name}.fq.xml", [with_channels_first(values)])
    expected.tofile(folder / f"{name}.fq.xml.expected")


def write_seeded(name):
    graph = ARCHITECTURES[name]()
    values = input_of(graph.input.shape)
    for ending, write in WRITERS.items():
        write(graph, folder / f"{name}.{ending}")
    if values.ndim == 4:
        write_xmodel(graph, folder / f"{name}.xmodel", values)
        write_quantized(name, graph, values)
    write_input(name, values)


def write_mlperf(name):
    source, path = CORPUS / "tflite" / f"mlperf_{MLPERF_TINY[name]}_int8.tflite", folder / f"{name}.tflite"
    if not source.exists():
        print(f"MLPerf Tiny's {name} is left out: there is no {source}", file=sys.stderr)
        return
    values = input_of(write_with_float_ends(source, path))
    oracle = Interpreter(str(path), experimental_op_resolver_type=OpResolverType.BUILTIN_REF)
    oracle.allocate_tensors()
    oracle.set_tensor(oracle.get_input_details()[0]["index"], values)
    oracle.invoke()
    oracle.get_tensor(oracle.get_output_details()[0]["index"]).tofile(f"{path}.expected")
    write_input(name, values)


folder.mkdir(parents=True, exist_ok=True)
for name in [*ARCHITECTURES, *MLPERF_TINY]:
    if (name in sys.argv[2:] or not sys.argv[2:]) and not (folder / f"{name}.json").exists():
        (write_seeded if name in ARCHITECTURES else write_mlperf)(name)
