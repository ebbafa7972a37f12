"""Brings a pretrained network to TOSA MLIR with torch-mlir, by way of ONNX. Needs requirements-converter.txt.

Usage, in tests/: python -m formats.tosa.convert resnet WEIGHTS.safetensors MODEL.mlir
                  python -m formats.tosa.convert minilm MODEL.onnx MODEL.mlir
"""

import sys
from pathlib import Path

import onnx
from formats.resnet_onnx import network
from safetensors.numpy import load_file
from torch_mlir.dialects import torch
from torch_mlir.extras import onnx_importer
from torch_mlir.ir import Context
from torch_mlir.passmanager import PassManager


def minilm(path):
    """For two sentences of seven tokens, in an opset that torch-mlir has all the operators of.

    The inputs become int32: TOSA has no cast from int64 to a real, and the reference model refuses the one written.
    Squares become products: a POW of a negative number is unpredictable.
    """
    model = onnx.load(path)
    for node in model.graph.node:
        if node.op_type == "Pow":
            node.op_type, node.input[1] = "Mul", node.input[0]
    for value in model.graph.input:
        value.type.tensor_type.elem_type = onnx.TensorProto.INT32
    for value in [*model.graph.input, *model.graph.output]:
        for dimension, size in zip(value.type.tensor_type.shape.dim, (2, 7), strict=False):
            dimension.dim_value = size
    return onnx.shape_inference.infer_shapes(onnx.version_converter.convert_version(model, 17), data_prop=True)


def convert(model, path):
    with Context() as context:
        torch.register_dialect(context)
        info = onnx_importer.ModelInfo(model)
        module = info.create_module(context=context).operation
        onnx_importer.NodeImporter.define_function(info.main_graph, module).import_all()
        passes = "torch-onnx-to-torch-backend-pipeline,torch-backend-to-tosa-backend-pipeline"
        PassManager.parse(f"builtin.module({passes})").run(module)
        path.write_text(str(module))


if __name__ == "__main__":
    name, source, target = sys.argv[1:]
    convert(minilm(source) if name == "minilm" else network(load_file(source)), Path(target))
