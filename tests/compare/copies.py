"""Copies of a model with every name changed, the nodes reordered where the format allows, and a fault in one layer.

Each function takes the source, a folder, the fault and the number of the convolution to put it in. It returns the
copy's path and the new id of the node at fault. A "weight" is one element; "negated" leaves no likeness; a "pad" keeps
the shapes and a "stride" does not.
"""

import json
import random
import xml.etree.ElementTree as ET
from collections import defaultdict

import flatbuffers
import numpy as np
import onnx
from ai_edge_litert import schema_py_generated as tflite
from formats.mslite.models import flatc
from harness import ROOT

from formats.xmodel import wire


def new_names():
    """Gives each name another, the same each time, that says nothing of it."""
    numbers = iter(random.Random(0).sample(range(100_000), 100_000))
    return defaultdict(lambda: f"n{next(numbers)}")


def shuffled(items):
    return random.Random(1).sample(list(items), len(items))


def spoiled(data, dtype, fault):
    weights = np.frombuffer(bytes(data), dtype).copy()
    if fault == "weight":
        weights[np.abs(weights.astype(np.float32)).argmax()] = 0
    elif fault == "negated":
        weights = -weights
    elif fault == "scale":
        weights = (weights * 0.75).astype(dtype)
    return weights.tobytes()


def through_json(source, folder, schema, edit):
    schema = ROOT / "schemas" / schema
    flatc("--json", "--strict-json", "--raw-binary", "-o", folder, schema, "--", source)
    model = json.loads((folder / f"{source.stem}.json").read_text())
    culprit = edit(model)
    (folder / "copy.json").write_text(json.dumps(model))
    flatc("--binary", "-o", folder, schema, folder / "copy.json")
    [binary] = (path for path in folder.glob("copy.*") if path.suffix != ".json")
    return binary, culprit


def tosa_copy(source, folder, fault, layer):
    def edit(model):
        names = new_names()
        [block] = model["regions"][0]["blocks"]
        for part in (block, *block["operators"]):
            for ends in ("inputs", "outputs"):
                part[ends] = [names[name] for name in part.get(ends, [])]
        for tensor in block["tensors"] + block["shapes"]:
            tensor["name"] = names[tensor["name"]]
        conv = [op for op in block["operators"] if op.get("op") == "CONV2D"][layer]
        [weights] = [tensor for tensor in block["tensors"] if tensor["name"] == conv["inputs"][1]]
        weights["data"] = list(spoiled(weights["data"], np.float32, fault))
        conv["attribute"] |= {"pad": {"pad": [2, 0, 1, 1]}, "stride": {"stride": [7, 7]}}.get(fault, {})
        block["operators"], block["tensors"] = shuffled(block["operators"]), shuffled(block["tensors"])
        return conv["outputs"][0]

    return through_json(source, folder, "tosa_1.fbs", edit)


def mslite_copy(source, folder, fault, layer):
    def edit(model):
        names = new_names()
        for part in model["nodes"] + model["allTensors"]:
            part["name"] = names[id(part)]
        conv = [node for node in model["nodes"] if node["primitive"]["value_type"] == "Conv2DFusion"][layer]
        weights = model["allTensors"][conv["inputIndex"][1]]
        weights["data"] = list(spoiled(weights["data"], np.float32, fault))
        settings = {"pad": {"pad_mode": "PAD", "pad_list": [2, 0, 1, 1]}, "stride": {"stride": [2, 2]}}
        conv["primitive"]["value"] |= settings.get(fault, {})
        return conv["name"]

    return through_json(source, folder, "mslite.fbs", edit)


def openvino_copy(source, folder, fault, layer):
    """A "bias" is that of the Add after the convolution, which is then the node at fault. A "shift" pads two sides."""
    tree, names = ET.parse(source), new_names()
    layers = {item.get("id"): item for item in tree.find("layers")}
    feeders = {(edge.get("to-layer"), edge.get("to-port")): edge.get("from-layer") for edge in tree.find("edges")}
    for item in layers.values():
        item.set("name", names[item.get("name")])
        item.attrib.pop("output_names", None)
        for port in item.iter("port"):
            port.attrib.pop("names", None)
    culprit = [item for item in layers.values() if item.get("type") == "Convolution"][layer]
    if fault == "bias":
        [culprit] = [layers[reader] for (reader, _), feeder in feeders.items() if feeder == culprit.get("id")]
    constant = layers[feeders[culprit.get("id"), "1"]]
    while constant.get("type") != "Const":
        constant = layers[feeders[constant.get("id"), "0"]]
    place, weights = constant.find("data"), bytearray(source.with_suffix(".bin").read_bytes())
    span = slice(int(place.get("offset")), int(place.get("offset")) + int(place.get("size")))
    dtype = {"f32": np.float32, "f16": np.float16, "i8": np.int8}[place.get("element_type")]
    weights[span] = spoiled(weights[span], dtype, "negated" if fault == "bias" else fault)
    settings = {
        "pad": {"pads_begin": "2, 1", "pads_end": "0, 1", "auto_pad": "explicit"},
        "shift": {"pads_begin": "0, 0", "pads_end": "2, 2", "auto_pad": "explicit"},
        "stride": {"strides": "2, 2"},
    }
    culprit.find("data").attrib.update(settings.get(fault, {}))
    tree.find("layers")[:] = shuffled(layers.values())
    tree.write(folder / "copy.xml")
    (folder / "copy.bin").write_bytes(weights)
    return folder / "copy.xml", culprit.get("name")


def xmodel_copy(source, folder, fault, layer):
    """A "scale" is the fix point of the layer's result."""
    ops, names = {op.name: op for op in wire.read(source.read_bytes())}, new_names()
    culprit = [op for op in ops.values() if op.type == "conv2d"][layer]
    weights = ops[ops[culprit.args["weights"][0]].args["input"][0]]
    if fault == "scale":
        culprit = next(op for op in list(ops.values())[list(ops).index(culprit.name) :] if op.type == "fix")
        culprit.attrs["fix_point"] += 1
    else:
        weights.attrs["data"] = spoiled(weights.attrs["data"], np.float32, fault)
    culprit.attrs |= {"pad": {"pad": [2, 0, 1, 1]}, "stride": {"stride": [2, 2]}}.get(fault, {})
    for op in ops.values():
        op.name, op.args = names[op.name], {key: [names[name] for name in value] for key, value in op.args.items()}
    (folder / "copy.xmodel").write_bytes(wire.write(shuffled(ops.values())))
    return folder / "copy.xmodel", culprit.name


def tflite_copy(source, folder, fault, layer):
    """In a quantised model, a "scale" is that of the layer's result."""
    model, names = tflite.ModelT.InitFromPackedBuf(source.read_bytes()), new_names()
    [graph] = model.subgraphs
    model.signatureDefs = None
    for tensor in graph.tensors:
        tensor.name = names[id(tensor)]
    conv = [op for op in graph.operators if isinstance(op.builtinOptions, tflite.Conv2DOptionsT)][layer]
    weights, result = graph.tensors[conv.inputs[1]], graph.tensors[conv.outputs[0]]
    is_float, stored = weights.type == tflite.TensorType.FLOAT32, model.buffers[weights.buffer]
    if fault == "scale" and not is_float:
        result.quantization.scale = result.quantization.scale * 1.5
    else:
        stored.data = np.frombuffer(spoiled(stored.data, np.float32 if is_float else np.int8, fault), np.uint8)
    if fault == "pad":
        conv.builtinOptions.padding = tflite.Padding.VALID
    if fault == "stride":
        conv.builtinOptions.strideW = conv.builtinOptions.strideH = 3
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    (folder / "copy.tflite").write_bytes(builder.Output())
    return folder / "copy.tflite", result.name


def onnx_copy(source, folder, fault, layer):
    model, names = onnx.load(source), new_names()
    graph = model.graph
    del graph.value_info[:]
    for value in (*graph.input, *graph.output, *graph.initializer):
        value.name = names[value.name]
    for node in graph.node:
        node.input[:], node.output[:] = ([name and names[name] for name in ends] for ends in (node.input, node.output))
        node.name = f"{node.output[0]}_node"
    conv = [node for node in graph.node if node.op_type == "Conv"][layer]
    [weights] = [tensor for tensor in graph.initializer if tensor.name == conv.input[1]]
    data = spoiled(onnx.numpy_helper.to_array(weights).tobytes(), np.float32, fault)
    weights.CopyFrom(onnx.helper.make_tensor(weights.name, weights.data_type, weights.dims, data, raw=True))
    side = weights.dims[-1] // 2
    settings = {
        "pad": {"pads": [side + 1, side, side - 1, side], "auto_pad": "NOTSET"},
        "stride": {"strides": [2, 2]},
    }.get(fault, {})
    kept = [attribute for attribute in conv.attribute if attribute.name not in settings]
    del conv.attribute[:]
    conv.attribute.extend(kept + [onnx.helper.make_attribute(*setting) for setting in settings.items()])
    onnx.save(model, folder / "copy.onnx")
    return folder / "copy.onnx", conv.name


def copy_of(source, folder, fault=None, layer=1):
    copiers = {
        ".tosa": tosa_copy,
        ".ms": mslite_copy,
        ".xml": openvino_copy,
        ".xmodel": xmodel_copy,
        ".tflite": tflite_copy,
        ".onnx": onnx_copy,
    }
    return copiers[source.suffix](source, folder, fault, layer)
