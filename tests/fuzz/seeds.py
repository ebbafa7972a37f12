"""Writes the fuzz targets' first inputs into FOLDER/TARGET: the tests' own cases, cut into one operator a file."""

import copy
import hashlib
import importlib
import io
import json
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import ROOT

from formats.mslite import cases as mslite_cases
from formats.mslite import compression
from formats.mslite import models as mslite_models
from formats.onnx import oracle as onnx_oracle
from formats.onnx import seeded_cases as onnx_cases
from formats.openvino import oracle as openvino_oracle
from formats.tflite import test_operators as tflite_tests
from formats.tosa import early
from formats.tosa import graph as tosa_graph
from formats.tosa import test_operators as tosa_tests
from formats.xmodel import cases as xmodel_cases
from formats.xmodel import wire

WEIGHTS_MARK = b"\n--weights--\n"
LARGEST_SEED = 12_000
CASES_OF_ONE_KIND = 3
TARGETS_BY_SUFFIX = {
    ".tosa": "tosa",
    ".ms": "mslite",
    ".xml": "openvino",
    ".xmodel": "xmodel",
    ".tflite": "tflite",
    ".onnx": "onnx",
}
# These tests write models with subgraphs, unusual storage or faults.
WRITING_TESTS = [
    "tosa/test_control.py",
    "tosa/test_reading.py",
    "mslite/test_control_flow.py",
    "mslite/test_old_control_flow.py",
    "mslite/test_decode.py",
    "openvino/test_legacy.py",
    "openvino/test_old_heads.py",
    "openvino/test_spellings.py",
    "xmodel/test_decode.py",
    "tflite/test_decode.py",
    "onnx/test_reading.py",
]


def few_of_each(cases, kind_of):
    counts = {}
    for case in cases:
        kind = kind_of(case)
        counts[kind] = counts.get(kind, 0) + 1
        if counts[kind] <= CASES_OF_ONE_KIND:
            yield case


def with_weights(path):
    weights = path.with_suffix(".bin")
    return path.read_bytes() + (WEIGHTS_MARK + weights.read_bytes() if weights.exists() else b"")


def tosa(folder):
    ops = [op for family in tosa_tests.FAMILIES for op in tosa_tests.cases_of(family, 0)]
    for op in few_of_each(ops, lambda op: (op.type, tosa_graph.is_real(op.inputs[0].dtype))):
        yield "tosa", tosa_graph.write(folder / "model.tosa", [tosa_graph.Block([op])]).read_bytes()
    for op in {op.type: op for op in ops if early.can_express(op, "tosa_0_80")}.values():
        path, _ = early.write(folder, [tosa_graph.Block([op])], "tosa_0_80")
        yield "tosa", path.read_bytes()
        yield "tosa", path.with_suffix(".json").read_bytes()


def mslite(folder):
    cases = [item for family in mslite_cases.FAMILIES for item in mslite_cases.cases_of(family, 0).items()]
    for generation in ("MSL2", "MSL1"):
        usable = [(name, case) for name, case in cases if (case.old if generation == "MSL1" else not case.is_retired)]
        texts = []
        for name, case in few_of_each(usable, lambda item: item[1].primitive):
            model = mslite_models.Model(generation)
            case.add_to(model, name)
            texts.append(model.write_json(folder / f"{generation}_{len(texts)}"))
        mslite_models.flatc("--binary", "-o", folder, mslite_models.schema_of(generation), *texts)
        yield from (("mslite", text.with_suffix(".ms").read_bytes()) for text in texts)
        yield from (("mslite", text.read_bytes()) for text in texts[::50])


def mslite_weights(_):
    values = np.random.default_rng(0).integers(-8, 8, 40).astype(np.int8)
    streams = [
        struct.pack("<3i", 1, 12, 14) + b"ab",
        compression.bit_packed(values, 5),
        compression.indexed(values, 5),
        compression.sparse(values, 1, 5),
        compression.huffman(values),
        compression.fse(np.int32(values)),
        bytes([128, 129] * 20),
    ]
    for scheme, stream in enumerate(streams):
        yield "mslite-weights", struct.pack("<3BH", scheme, 4, 1, values.size if scheme else 1) + stream


def tflite_part(whole, ops):
    """The model with only these operators of its first subgraph, and the tensors and buffers that they use."""
    part = copy.copy(whole)
    part.root = copy.copy(whole.root)
    graph, source = copy.copy(whole.root.subgraphs[0]), whole.root.subgraphs[0]
    used = sorted({i for op in ops for i in (*op.inputs, *op.outputs, *op.intermediates)} - {-1})
    places = {old: new for new, old in enumerate(used)} | {-1: -1}
    graph.tensors, graph.operators = [copy.copy(source.tensors[i]) for i in used], [copy.copy(op) for op in ops]
    graph.inputs = [places[i] for i in source.inputs if i in places]
    graph.outputs = [places[i] for i in ops[-1].outputs]
    part.root.subgraphs, part.root.buffers = [graph], whole.root.buffers[:1]
    part.root.operatorCodes = [whole.root.operatorCodes[op.opcodeIndex] for op in ops]
    for code, op in enumerate(graph.operators):
        op.opcodeIndex = code
        op.inputs, op.outputs, op.intermediates = (
            [places[i] for i in side] for side in (op.inputs, op.outputs, op.intermediates)
        )
    for tensor in graph.tensors:
        if tensor.buffer:
            part.root.buffers.append(whole.root.buffers[tensor.buffer])
            tensor.buffer = len(part.root.buffers) - 1
    return part


def tflite(_):
    for write, kind in tflite_tests.FAMILIES:
        model = tflite_tests.graph_of(write, kind).model
        if len(model.root.subgraphs) > 1:
            yield "tflite", model.to_bytes()
        ops = model.root.subgraphs[0].operators
        is_about_storage = write.__module__.endswith("storage")
        for index, op in enumerate(ops):
            if not is_about_storage and any(other.opcodeIndex == op.opcodeIndex for other in ops[:index]):
                continue
            feeders = [other for other in ops[:index] if set(other.outputs) & set(op.inputs)]
            content = tflite_part(model, [*feeders, op]).to_bytes()
            yield "tflite", content
            if is_about_storage:
                yield "tflite-weights", content


def onnx(_):
    for opset in (9, 13, 22):
        draw = onnx_cases.Draw(opset, 0)
        families = [*onnx_cases.FAMILIES, onnx_cases.onnxruntime_quantized]
        graphs = [graph for family in families for graph, _ in family(draw)]
        for graph in few_of_each(graphs, lambda graph: graph.node[0].op_type):
            yield "onnx", onnx_oracle.model_of(graph, opset, ["com.microsoft"]).SerializeToString()


def openvino(folder):
    ov = openvino_oracle.ov
    for file in sorted((ROOT / "tests/formats/openvino").glob("test_*.py")):
        importlib.import_module(f"formats.openvino.{file.stem}")

    def parameters_of(node):
        found = [node] if isinstance(node, ov.op.Parameter) else []
        return found + [one for source in node.input_values() for one in parameters_of(source.get_node())]

    for build in openvino_oracle.BUILDERS:
        cases = openvino_oracle.Cases(0)
        build(cases)
        for result in few_of_each(cases.results, lambda result: result.input_value(0).get_node().get_type_name()):
            parameters = list({node.get_name(): node for node in parameters_of(result)}.values())
            ov.save_model(ov.Model([result], parameters, "seed"), folder / "model.xml", compress_to_fp16=False)
            text = (folder / "model.xml").read_bytes().replace(b"\t", b"")
            yield "openvino", text + WEIGHTS_MARK + (folder / "model.bin").read_bytes()


def xmodel(_):
    ops = {op.name: op for op in xmodel_cases.all_cases(0).ops}

    def needed_by(op):
        feeders = [ops[name] for names in op.args.values() for name in names]
        return {name: one for feeder in feeders for name, one in needed_by(feeder).items()} | {op.name: op}

    for op in few_of_each(ops.values(), lambda op: op.type):
        yield "xmodel", wire.write(list(needed_by(op).values()), {"return_ops": [op.name]})


def arrays(_):
    numbers = np.arange(6).reshape(2, 3)
    for array in [*(numbers.astype(dtype) for dtype in ("<f4", ">i2", "?", "<c8", "S3", "<U2")), numbers.T]:
        for save in (np.save, np.savez, np.savez_compressed):
            file = io.BytesIO()
            save(file, array)
            yield "arrays", file.getvalue()


def texts(_):
    port = {"index": 0, "name": "x", "paramType": "required", "shape": "all"}
    attribute = {"name": "axis", "type": "int", "value": "all", "defaultValue": "1"}
    registration = {"op_name": "Add", "imply_type": "TBE", "inputs": [port], "outputs": [port], "attr": [attribute]}
    registration["dtype_format"] = [[["int8", "DefaultFormat"], ["int8", "NC1HWC0"]]]
    for text in (json.dumps(registration), json.dumps([registration] * 2), f"{json.dumps(registration)}\n" * 2):
        yield "opinfo", text.encode()
    yield "opinfo", repr(registration).encode()
    settings = {"param": {"w": [8.0, 7.0], "b": [[4, -1]]}, "output": {"y": [[8, 1], None]}, "input": {}}
    yield "quant-info", json.dumps(settings | {"version": "3.5", "bias_corrected": True}).encode()
    for text in [
        "0 cat\n1 dog\n",
        "n01440764 tench\nn01443537 goldfish\n",
        '{"id2label": {"0": "cat", "1": "dog"}}',
        'node;time\n"conv";1.234,5 ms\r\nother;n/a\n',
        '[{"name": "conv", "cycles": 12}, {"name": "other", "cycles": null}]',
        '{"tosa_file": "a.tosa", "ifm_name": ["x"], "ifm_file": ["x.npy"]}',
    ]:
        yield "side-file", text.encode()


def files(folder):
    """The tests stop at their first call of the command line, and leave their models behind."""
    subprocess.run(
        [sys.executable, "-m", "pytest", "--tb=no", "--basetemp", folder / "tests", *WRITING_TESTS],
        cwd=ROOT / "tests/formats",
        env=os.environ | {"TENSORLOUPE_COMMAND": "false", "TENSORLOUPE_CORPUS": str(folder / "none")},
        capture_output=True,
        check=False,
    )
    for path in [*(folder / "tests").rglob("*"), *(ROOT / "tests").glob("**/fixtures/**/*")]:
        if path.suffix in TARGETS_BY_SUFFIX and path.is_file():
            yield TARGETS_BY_SUFFIX[path.suffix], with_weights(path)


def main(destination):
    for source in (tosa, mslite, mslite_weights, tflite, onnx, openvino, xmodel, arrays, texts, files):
        with tempfile.TemporaryDirectory() as folder:
            for target, content in source(Path(folder)):
                if len(content) > LARGEST_SEED:
                    continue
                for name in [target, *(["run"] if target in TARGETS_BY_SUFFIX.values() else [])]:
                    (destination / name).mkdir(parents=True, exist_ok=True)
                    (destination / name / hashlib.sha1(content).hexdigest()).write_bytes(content)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
