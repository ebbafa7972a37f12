"""Writes ResNet-18 as the ONNX that MindSpore Lite's converter takes: named nodes, and no dilation left to a default.

usage, in tests/: python -m formats.mslite.resnet_for_converter WEIGHTS.safetensors MODEL.onnx
"""

import sys

import onnx
from formats.resnet_onnx import network
from safetensors.numpy import load_file

if __name__ == "__main__":
    model = network(load_file(sys.argv[1]))
    for node in model.graph.node:
        node.name = f"make_{node.output[0]}"
        if node.op_type == "Conv":
            node.attribute.append(onnx.helper.make_attribute("dilations", [1, 1]))
    onnx.save(model, sys.argv[2])
