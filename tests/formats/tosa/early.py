"""Rewrites graphs in the layouts before 1.0, for which no serializer or reference model is on PyPI."""

import json
import subprocess
from dataclasses import replace

import numpy as np
from formats.tosa.graph import Block, Op, is_real
from formats.tosa.oracle import TOOLS
from harness import ROOT

# The minor version of each schema.
LAYOUTS = {"tosa_0_80": 80, "tosa_0_100": 100, "tosa_0_100_late": 100}
# The attribute table of each operator, and the fields that hold what 1.0 has as its last inputs.
CONVOLUTION = ("Conv", "input_zp", "weight_zp")
FORMS = {
    "CONV2D": CONVOLUTION,
    "CONV3D": CONVOLUTION,
    "DEPTHWISE_CONV2D": CONVOLUTION,
    "TRANSPOSE_CONV2D": ("TransposeConv", "input_zp", "weight_zp"),
    "FULLY_CONNECTED": ("FullyConnected", "input_zp", "weight_zp"),
    "AVG_POOL2D": ("Pool", "input_zp", "output_zp"),
    "MAX_POOL2D": ("Pool",),
    "MATMUL": ("MatMul", "a_zp", "b_zp"),
    "NEGATE": ("Negate", "input1_zp", "output_zp"),
    "RESCALE": ("Rescale", "multiplier", "shift", "input_zp", "output_zp"),
    "RESIZE": ("Resize", "scale", "offset", "border"),
    "RESHAPE": ("Reshape", "new_shape"),
    "SLICE": ("Slice", "start", "size"),
    "TILE": ("Tile", "multiples"),
    "PAD": ("Pad", "padding", "pad_const"),
    "MUL": ("Mul", "shift"),
    "TABLE": ("Table", "table"),
    "CLAMP": ("Clamp",),
    "TRANSPOSE": ("Transpose",),
    "ARITHMETIC_RIGHT_SHIFT": ("ArithmeticRightShift",),
    "FFT2D": ("FFT",),
    "RFFT2D": ("RFFT",),
    "COND_IF": ("CondIf",),
    "WHILE_LOOP": ("WhileLoop",),
}
SHAPE_INPUTS = {"new_shape", "start", "size", "multiples", "padding"}


def can_express(op, layout):
    is_newer = op.type in ["COS", "SIN"] or any("FP8" in t.dtype for t in op.inputs + op.outputs)
    return op.attributes.get("nan_mode") != "IGNORE" and not (is_newer and layout == "tosa_0_80")


def stored_bytes(tensor, layout):
    data = tensor.data.ravel()
    if tensor.dtype == "BF16":
        data = data.astype(np.float32)
    if tensor.dtype == "INT4":
        nibbles = np.append(data, np.zeros(len(data) % 2, np.int8)).astype(np.uint8) & 15
        data = nibbles[::2] | nibbles[1::2] << 4
    if tensor.dtype == "INT48" or (tensor.dtype == "SHAPE" and layout == "tosa_0_80"):
        data = data.view(np.uint8).reshape(-1, 8)[:, :6]
    return list(data.tobytes())


def number_fields(name, tensor, layout):
    if layout == "tosa_0_100_late":
        return {name: list(tensor.data.tobytes().ljust(8, b"\0"))}
    stem, real = name.removesuffix("_val"), is_real(tensor.dtype)
    value = tensor.data.item()
    return {f"{stem}_int": 0 if real else int(value), f"{stem}_fp": list(np.float32(value if real else 0).tobytes())}


def rewritten(op, layout):
    """The operator with that layout's operands and fields, and the name of its table."""
    if op.type == "CONV2D" and op.inputs[0].shape[1:3] == op.inputs[1].shape[1:3] == op.outputs[0].shape[1:3] == (1, 1):
        x, weights, y = (replace(t, shape=t.shape[::3]) for t in [*op.inputs[:2], *op.outputs])
        x.data = x.data.reshape(x.shape)
        op = Op("FULLY_CONNECTED", [x, weights, *op.inputs[2:]], [y]) if not any(op.attributes["pad"]) else op
    table, *moved = FORMS.get(op.type, ("Axis" if "axis" in op.attributes else None,))
    is_0_80 = layout == "tosa_0_80"
    inputs = op.inputs[: len(op.inputs) - len(moved)]
    fields = {}
    for name, tensor in zip(moved, op.inputs[len(inputs) :], strict=True):
        is_factor = op.type == "RESCALE" and not name.endswith("_zp")
        if (name in SHAPE_INPUTS and not is_0_80) or (is_factor and layout == "tosa_0_100_late"):
            inputs.append(tensor)
        elif name == "pad_const":
            fields |= number_fields(name, tensor, layout)
        elif name.endswith("_zp") or op.type == "MUL":
            is_unsigned = op.attributes.get(name.replace("_zp", "_unsigned"))
            fields[name] = int(tensor.data.view(f"u{tensor.data.itemsize}")[0] if is_unsigned else tensor.data[0])
        else:
            fields[name] = tensor.data.tolist()
    for name, value in op.attributes.items():
        if name.endswith("_val"):
            fields |= number_fields(name, value, layout)
        elif name == "rounding_mode":
            fields["double_round"] = value == "DOUBLE_ROUND"
        elif name == "acc_type" and is_0_80:
            fields |= {"accum_dtype": value} if table == "Pool" else {}
        elif name != "nan_mode":
            fields[name.replace("_graph", "_branch") if is_0_80 else name] = value
    if op.type == "TRANSPOSE_CONV2D":
        fields["output_shape"] = op.outputs[0].shape
    op_type = "IDENTITY" if op.type.startswith("VARIABLE_") else op.type
    return Op(op_type, inputs, op.outputs, fields), table if fields else None


def block_json(block, tables, layout):
    def names(tensors):
        return [t.name for t in tensors]

    def tensor_json(t):
        data = stored_bytes(t, layout) if t.is_constant or t.is_variable else []
        return {
            "name": t.name,
            "shape": list(map(int, t.shape)),
            "type": t.dtype,
            "data": data,
            "variable": t.is_variable,
        }

    operators = [
        {"op": "CONST_SHAPE" if t.dtype == "SHAPE" and layout != "tosa_0_80" else "CONST", "outputs": [t.name]}
        for t in block.tensors()
        if t.is_constant
    ]
    for op, table in zip(block.ops, tables, strict=True):
        attribute = {"attribute_type": f"{table}Attribute", "attribute": op.attributes} if table else {}
        operators.append({"op": op.type, **attribute, "inputs": names(op.inputs), "outputs": names(op.outputs)})
    return {
        "name": block.name,
        "operators": operators,
        "tensors": [tensor_json(t) for t in block.tensors()],
        "inputs": names(block.inputs),
        "outputs": names(block.outputs),
    }


def compile_json(path, schema):
    subprocess.run(
        [TOOLS / "flatc", "--no-warnings", "-b", "-o", path.parent, ROOT / "schemas" / f"{schema}.fbs", path],
        check=True,
    )
    return path.with_suffix(".bin")


def write(folder, blocks, layout, minor=None):
    """Writes the binary file, with its JSON beside it. Returns its path and its inputs.

    As the test generator of 0.80 did, this puts all blocks into one region.
    """
    forms, feeds = [], {}
    for block in blocks:
        ops, tables = zip(*(rewritten(op, layout) for op in block.ops), strict=True)
        renamed = {t.name: t for op in ops for t in op.outputs}
        outputs = [renamed.get(t.name, t) for t in block.outputs]
        early = Block(list(ops), None if block.name == "main" else block.inputs, outputs, block.name)
        feeds = early.feeds() if block.name == "main" else feeds
        forms.append(block_json(early, tables, layout))
    version = {"_major": 0, "_minor": minor or LAYOUTS[layout], "_patch": 0, "_draft": False}
    path = folder / f"{layout}.json"
    path.write_text(json.dumps({"version": version, "regions": [{"name": "main", "blocks": forms}]}))
    return compile_json(path, layout), feeds
