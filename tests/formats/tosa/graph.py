"""TOSA graphs in the terms of 1.0, and their files as the makers' serializer writes them."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field

import ml_dtypes
import numpy as np
import tosa_serializer as ts

NUMPY_TYPES = {
    "BOOL": np.bool_,
    "INT4": np.int8,
    "INT8": np.int8,
    "INT16": np.int16,
    "INT32": np.int32,
    "INT48": np.int64,
    "INT64": np.int64,
    "SHAPE": np.int64,
    "FP16": np.float16,
    "BF16": ml_dtypes.bfloat16,
    "FP32": np.float32,
    "FP8E4M3": ml_dtypes.float8_e4m3fn,
    "FP8E5M2": ml_dtypes.float8_e5m2,
    "FP6E2M3": ml_dtypes.float6_e2m3fn,
    "FP6E3M2": ml_dtypes.float6_e3m2fn,
    "FP4E2M1": ml_dtypes.float4_e2m1fn,
    "FP8UE8M0": ml_dtypes.float8_e8m0fnu,
}
ENUMS = {
    "acc_type": ts.DType,
    "nan_mode": ts.NanPropagationMode,
    "mode": ts.ResizeMode,
    "rounding_mode": ts.RoundingMode,
    "block_size": ts.BlockSize,
}
serial_numbers = itertools.count()


def is_real(dtype):
    return "FP" in dtype or dtype == "BF16"


@dataclass(eq=False)
class Tensor:
    """With data, a constant or an input of the model, or else the first value of a variable."""

    dtype: str
    shape: tuple
    data: np.ndarray | None = None
    is_constant: bool = False
    is_variable: bool = False
    name: str = field(default_factory=lambda: f"t{next(serial_numbers)}")


def given(dtype, values, **more):
    data = np.asarray(values).astype(NUMPY_TYPES[dtype])
    return Tensor(dtype, data.shape, data, **more)


def constant(dtype, values):
    return given(dtype, values, is_constant=True)


def sizes(values):
    return constant("SHAPE", list(values))


@dataclass
class Op:
    type: str
    inputs: list
    outputs: list
    # In the order of the schema.
    attributes: dict = field(default_factory=dict)
    # How far a real result may be from the float64 one; see bounds.py. With none, it must be exact.
    bound: Callable | None = None

    def __str__(self):
        operands = ", ".join(f"{t.dtype}{list(t.shape)}" for t in self.inputs)
        return f"{self.type}({operands}) -> {self.outputs[0].dtype} {self.attributes}"


@dataclass
class Block:
    ops: list
    # For the entry block, by default, the data that is not constant and the results of all operators.
    inputs: list | None = None
    outputs: list | None = None
    name: str = "main"

    def __post_init__(self):
        if self.inputs is None:
            self.inputs = [t for t in self.tensors() if t.data is not None and not t.is_constant and not t.is_variable]
        if self.outputs is None:
            self.outputs = [t for op in self.ops for t in op.outputs]

    def tensors(self):
        used = [t for op in self.ops for t in op.inputs + op.outputs]
        return list(dict.fromkeys(used + (self.inputs or []) + (self.outputs or [])))

    def feeds(self):
        """The inputs, in types that .npy has."""
        return {t.name: t.data.astype(np.float32) if is_real(t.dtype) else t.data for t in self.inputs}


def attribute_of(op_type, attributes):
    def converted(name, value):
        if isinstance(value, Tensor):
            return ts.TosaSerializer.convertDataToUint8Vec(getattr(ts.DType, value.dtype), value.data.reshape(1))
        return getattr(ENUMS[name], value) if name in ENUMS else value

    attribute = ts.TosaSerializerAttribute()
    attribute.setAttribute(getattr(ts.Op, op_type), *(converted(*item) for item in attributes.items()))
    return attribute


def fill_block(target, block, stored_data):
    def add(op_type, inputs, outputs, attributes):
        names = [[t.name for t in side] for side in (inputs, outputs)]
        target.addOperator(getattr(ts.Op, op_type), *names, attribute_of(op_type, attributes))

    for tensor in block.tensors():
        data = stored_data(tensor)
        if tensor.dtype == "SHAPE":
            target.addShape(tensor.name, tensor.shape[0], data)
        else:
            variable = {"variable": True, "variable_name": tensor.name} if tensor.is_variable else {}
            target.addTensor(tensor.name, tensor.shape, getattr(ts.DType, tensor.dtype), data, **variable)
        if data is not None and not tensor.is_variable:
            add("CONST_SHAPE" if tensor.dtype == "SHAPE" else "CONST", [], [tensor], {})
    for op in block.ops:
        add(op.type, op.inputs, op.outputs, op.attributes)
    for tensor in block.inputs:
        if stored_data(tensor) is None:
            target.addInput(tensor.name)
    for tensor in block.outputs:
        target.addOutput(tensor.name)


def own_data(tensor):
    return tensor.data if tensor.is_constant or tensor.is_variable else None


def serializer_of(blocks, minor=0, stored_data=own_data, **options):
    serializer = ts.TosaSerializer(targetMajor=1, targetMinor=minor, targetDraft=minor > 0, **options)
    for block in blocks:
        if block.name != "main":
            serializer.startRegion(block.name)
            serializer.addBasicBlock(block.name)
        fill_block(serializer.currRegion.currBasicBlock, block, stored_data)
    return serializer


def write(path, blocks, minor=0, stored_data=own_data):
    path.write_bytes(serializer_of(blocks, minor, stored_data).serialize())
    return path
