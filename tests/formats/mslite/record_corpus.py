"""Records what MindSpore Lite's runtime gives for the corpus's networks: their outputs, and every int8 layer.

usage, in tests/: python -m formats.mslite.record_corpus PYTHON    as for record_operators

The runtime no longer reads the old schema, so such a network is first restated in MSL2.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from formats.mslite.models import TYPE_IDS, Model, constant, to_json
from formats.mslite.networks import NETWORKS, RECORDING, input_for, sample
from formats.mslite.record_operators import run_in_runtime
from harness import CORPUS


def restate_window(old, kernel):
    assert old["padMode"] in ("SAME_UPPER", "VALID")
    return {
        "kernel_size": [old[f"{kernel}H"], old[f"{kernel}W"]],
        "pad_mode": old["padMode"].removesuffix("_UPPER"),
        "activation_type": old.get("activationType", "NO_ACTIVATION"),
        "format": "NHWC",
    }


def restate(model, node):
    kind, old = node["primitive"]["value_type"], node["primitive"].get("value", {})
    match kind:
        case "Conv2D" | "DepthwiseConv2D":
            inputs, outputs = old["channelIn"], old.get("channelOut", old["channelIn"])
            return "Conv2DFusion", restate_window(old, "kernel") | {
                "stride": [old["strideH"], old["strideW"]],
                "dilation": [old["dilateH"], old["dilateW"]],
                "group": old.get("group", inputs),
                "in_channel": inputs,
                "out_channel": outputs,
            }
        case "Pooling" if old["poolingMode"] == "MEAN_POOLING":
            return "AvgPoolFusion", restate_window(old, "window") | {"strides": [old["strideH"], old["strideW"]]}
        case "Resize" if old["alignCorners"]:
            sizes = {"new_height": old["newHeight"], "new_width": old["newWidth"]}
            return kind, sizes | {"method": old.get("method", "LINEAR"), "coordinate_transform_mode": "ALIGN_CORNERS"}
        case "Reshape":
            node["inputIndex"][1:] = [model.operand(f"{node['name']}.shape", constant(old["shape"]))]
            return kind, {}
        case "DetectionPostProcess":
            return kind, {
                "scale": [old["hScale"], old["wScale"], old["xScale"], old["yScale"]],
                "nms_iou_threshold": old["NmsIouThreshold"],
                "nms_score_threshold": old["NmsScoreThreshold"],
                "max_detections": old["MaxDetections"],
                "max_classes_per_detection": old["MaxClassesPerDetection"],
                "num_classes": old["NumClasses"],
            }
        case "QuantDTypeCast":
            return kind, {"src_t": old["srcT"], "dst_t": old["dstT"]}
        case "Activation":
            return kind, {"activation_type": old["type"]}
        case "Concat":
            return kind, {"axis": old["axis"]}
        case "Add":
            return "AddFusion", {"activation_type": old.get("activationType", "NO_ACTIVATION")}
    raise NotImplementedError(kind)


def restate_all(model):
    model.root["version"] = "MindSpore Lite 2.0.0"
    for tensor in model.root["allTensors"]:
        tensor["nodeType"] = 0 if "data" in tensor else 2
    for node in model.root["nodes"]:
        node.pop("nodeType", None)
        kind, attributes = restate(model, node)
        node["primitive"] = {"value_type": kind, "value": attributes}


def avoid_approximations(model):
    """The runtime's Rsqrt and tanh are good to about 1e-4, so they are restated with its exact operators."""
    nodes, model.root["nodes"] = model.root["nodes"], []
    for node in nodes:
        name, primitive = node["name"], node["primitive"]

        def power(exponent, node=node, **attributes):
            node["primitive"] = {"value_type": "PowFusion", "value": attributes}
            node["inputIndex"] = [*node["inputIndex"], model.operand(f"{node['name']}.exponent", constant([exponent]))]

        if primitive["value_type"] == "Rsqrt":
            power(-0.5)
        elif primitive.get("value", {}).get("activation_type") == "TANH":
            doubled = model.node(f"{name}.doubled", "AddFusion", node["inputIndex"] * 2)
            node["inputIndex"] = model.node(f"{name}.sigmoid", "Activation", doubled, {"activation_type": "SIGMOID"})
            power(1.0, scale=2, shift=-1)
        model.root["nodes"].append(node)


def record(python, name, folder):
    """Results are named after the position of their node."""
    model = Model()
    model.root = root = json.loads(to_json(CORPUS / "mslite" / f"{name}.ms", NETWORKS[name], folder).read_text())
    if NETWORKS[name] != "MSL2":
        restate_all(model)
    for position, node in enumerate(root["nodes"]):
        for port, index in enumerate(node["outputIndex"]):
            root["allTensors"][index]["name"] = f"{name}/{position}:{port}"
            if root["allTensors"][index]["dataType"] == TYPE_IDS["int8"]:
                root["outputIndex"].append(index)
    root.pop("subGraph", None)
    avoid_approximations(model)
    for position, index in enumerate(root["inputIndex"]):
        tensor = root["allTensors"][index]
        tensor["name"] = f"input{position}"
        dtype = "uint8" if tensor["dataType"] == TYPE_IDS["uint8"] else "float32"
        model.feeds[tensor["name"]] = input_for(position, dtype, tensor["dims"])
    results = run_in_runtime(python, {model.write(folder / name): model.feeds})
    return {key: sample(values) for key, values in results.items()}


if __name__ == "__main__":
    recorded = {}
    for network in NETWORKS:
        with tempfile.TemporaryDirectory() as temporary:
            recorded |= record(sys.argv[1], network, Path(temporary))
    np.savez_compressed(RECORDING, **recorded)
