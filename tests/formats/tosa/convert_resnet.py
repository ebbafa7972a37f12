"""Brings timm's ResNet-18 to TOSA MLIR with torch-mlir, by way of ONNX. Needs requirements-converter.txt.

Usage, in tests/: python -m formats.tosa.convert_resnet WEIGHTS.safetensors FOLDER
The folder gets resnet.onnx and resnet.mlir.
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


def main(weights, folder):
    model = network(load_file(weights))
    onnx.save(model, folder / "resnet.onnx")
    with Context() as context:
        torch.register_dialect(context)
        info = onnx_importer.ModelInfo(model)
        module = info.create_module(context=context).operation
        onnx_importer.NodeImporter.define_function(info.main_graph, module).import_all()
        passes = "torch-onnx-to-torch-backend-pipeline,torch-backend-to-tosa-backend-pipeline"
        PassManager.parse(f"builtin.module({passes})").run(module)
        (folder / "resnet.mlir").write_text(str(module))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
