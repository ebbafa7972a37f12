"""Models for onnxruntime and for us, and many small models joined into one, since each process costs time."""

import os
import tempfile
from pathlib import Path

import numpy as np
import onnx
from harness import run_model
from onnx import helper, numpy_helper

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.set_default_logger_severity(4)

# The weights and their zero point.
WEIGHT_OPERANDS = {"QLinearConv": (3, 5), "QLinearMatMul": (3, 5), "QGemm": (3, 5), "MatMulInteger": (1, 3)}


def with_unsigned_weights(model):
    """The same numbers. Where a processor has no VNNI, onnxruntime's products of uint8 and int8 saturate."""
    model = onnx.load_from_string(model.SerializeToString())
    constants = {tensor.name: tensor for tensor in model.graph.initializer}
    signed = {value.name for value in model.graph.input if value.type.tensor_type.elem_type == onnx.TensorProto.INT8}
    for node in model.graph.node:
        for position in WEIGHT_OPERANDS.get(node.op_type, ()) if signed.isdisjoint(node.input) else ():
            tensor = constants[node.input[position]]
            if tensor.data_type == onnx.TensorProto.INT8:
                shifted = np.array(np.int32(numpy_helper.to_array(tensor)) + 128, np.uint8)
                tensor.CopyFrom(numpy_helper.from_array(shifted, tensor.name))
    return model


def onnxruntime_outputs(model, inputs):
    """Each operator as it stands in the file: an optimiser would change how a quantised model rounds."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    model = with_unsigned_weights(model if isinstance(model, onnx.ModelProto) else onnx.load(model))
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    return dict(zip([output.name for output in session.get_outputs()], session.run(None, inputs), strict=True))


def our_outputs(model, inputs, *flags):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        onnx.save(model, path)
        return run_model(path, inputs, *flags)


def info_of(name, array):
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(array.dtype), array.shape)


def graph_of(nodes, inputs, outputs, constants=None, name="main"):
    """`inputs` and `constants` are arrays by name; the types of the outputs are left open."""
    return helper.make_graph(
        nodes,
        name,
        [info_of(key, np.asarray(array)) for key, array in inputs.items()],
        [onnx.ValueInfoProto(name=output) for output in outputs],
        [numpy_helper.from_array(np.asarray(array), key) for key, array in (constants or {}).items()],
    )


def model_of(graph, opset=17, domains=(), **fields):
    imports = [helper.make_opsetid("", opset), *(helper.make_opsetid(domain, 1) for domain in domains)]
    return helper.make_model(graph, opset_imports=imports, ir_version=10, **fields)


def nodes_of(graph):
    for node in graph.node:
        yield node
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from nodes_of(attribute.g)


def add_prefix(graph, prefix):
    for item in [*graph.input, *graph.output, *graph.value_info, *graph.initializer, *graph.node]:
        item.name = prefix + item.name
    for node in graph.node:
        for names in (node.input, node.output):
            names[:] = [name and prefix + name for name in names]
        for attribute in node.attribute:
            if attribute.HasField("g"):
                add_prefix(attribute.g, prefix)


def joined(models):
    """Models by name, of the same opsets, side by side. The value x of the model m is named m.x."""
    whole = onnx.ModelProto()
    for name, model in models.items():
        part = onnx.ModelProto()
        part.CopyFrom(model)
        add_prefix(part.graph, f"{name}.")
        whole.ClearField("opset_import")
        whole.MergeFrom(part)
    return whole
