"""Writes TFLite models with the object API of LiteRT's own schema."""

import re
from dataclasses import dataclass

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

# A kind says how a case stores its reals. "hybrid" is float32 with int8 weights.
QUANTIZED = ("int8", "uint8", "int16")
# The runtime has no first version of these.
VERSIONS = {"BROADCAST_TO": 2}


@dataclass
class Tensor:
    index: int
    dtype: str
    shape: tuple
    scale: np.ndarray | None
    zero_point: int


def pack_bits(numbers, bits):
    """Elements narrower than a byte, the first in the low bits."""
    planes = np.unpackbits(numbers.astype(np.int8).view(np.uint8).reshape(-1, 1), axis=1, bitorder="little")
    return np.packbits(planes[:, :bits].ravel(), bitorder="little")


def table_of(name, /, **fields):
    table = getattr(schema, name + "T")()
    for field, value in fields.items():
        attribute = re.sub(r"_(.)", lambda match: match[1].upper(), field)
        assert hasattr(table, attribute), f"{name} has no {field}"
        setattr(table, attribute, value)
    return table


class Model:
    def __init__(self):
        self.root = table_of("Model", version=3, operator_codes=[], subgraphs=[], buffers=[table_of("Buffer")])
        self.operators = []

    def buffer(self, data):
        self.root.buffers.append(table_of("Buffer", data=np.frombuffer(bytes(data), np.uint8)))
        return len(self.root.buffers) - 1

    def code(self, name):
        if name not in self.operators:
            number = getattr(schema.BuiltinOperator, name, schema.BuiltinOperator.CUSTOM)
            self.operators.append(name)
            self.root.operatorCodes.append(
                table_of(
                    "OperatorCode",
                    builtin_code=number,
                    deprecated_builtin_code=min(number, 127),
                    custom_code=name if number == schema.BuiltinOperator.CUSTOM else None,
                    version=VERSIONS.get(name, 1),
                )
            )
        return self.operators.index(name)

    def to_bytes(self):
        builder = flatbuffers.Builder(1 << 16)
        builder.Finish(self.root.Pack(builder), b"TFL3")
        return bytes(builder.Output())


class Graph:
    """A subgraph. The results of `case` become its outputs, so that one model holds many cases."""

    def __init__(self, kind="float32", seed=0, model=None):
        self.kind, self.model, self.random = kind, model or Model(), np.random.default_rng(seed)
        self.dtype = kind if kind in QUANTIZED else "float32"
        self.table = table_of("SubGraph", tensors=[], inputs=[], outputs=[], operators=[])
        self.index = len(self.model.root.subgraphs)
        self.model.root.subgraphs.append(self.table)
        self.feeds = {}

    def subgraph(self):
        return Graph(self.kind, self.random.integers(1 << 30), self.model)

    def tensor(self, dtype, shape=(), scale=None, zero_point=0, axis=0, name="tensor", **fields):
        index = len(self.table.tensors)
        if scale is not None:
            scale = np.atleast_1d(scale).astype(np.float32)
            fields["quantization"] = table_of(
                "QuantizationParameters", scale=scale, zero_point=[zero_point] * scale.size, quantized_dimension=axis
            )
        number = getattr(schema.TensorType, dtype.upper())
        self.table.tensors.append(table_of("Tensor", name=f"{name}_{index}", type=number, shape=list(shape), **fields))
        return Tensor(index, dtype, tuple(shape), scale, int(zero_point))

    def form(self, reach=4.0, dtype=None):
        """A type with a seeded scale and zero point, which covers about -reach..reach."""
        dtype = dtype or self.dtype
        if dtype not in QUANTIZED:
            return {"dtype": dtype}
        shift = 0 if dtype == "int16" else int(self.random.integers(-30, 30)) + 128 * (dtype == "uint8")
        steps = 32768 if dtype == "int16" else 128
        return {"dtype": dtype, "scale": reach / steps * self.random.uniform(0.8, 1.3), "zero_point": shift}

    def feed(self, values, **form):
        values = np.asarray(values)
        tensor = self.tensor(**{"dtype": values.dtype.name, **form}, shape=values.shape, name="input")
        self.table.inputs.append(tensor.index)
        self.feeds[f"input_{tensor.index}"] = values
        return tensor

    def input(self, *shape, reach=4.0, low=None, like=None, dtype=None):
        """Seeded values, from the real number `low` up if it is given."""
        form = form_of(like) if like else self.form(reach, dtype)
        if "scale" not in form:
            return self.feed(self.random.uniform(-reach if low is None else low, reach, shape).astype(form["dtype"]))
        limits = np.iinfo(form["dtype"])
        lowest = limits.min if low is None else form["zero_point"] + int(np.ceil(low / np.max(form["scale"])))
        return self.feed(self.random.integers(lowest, limits.max + 1, shape).astype(form["dtype"]), **form)

    def integers(self, low, high, *shape, dtype="int32"):
        return self.feed(self.random.integers(low, high, shape).astype(dtype))

    def constant(self, values, dtype="int32", **form):
        bits = {"int4": 4, "int2": 2}.get(dtype)
        values = np.asarray(values, "int8" if bits else dtype)
        data = pack_bits(values, bits) if bits else values
        return self.tensor(dtype, values.shape, buffer=self.model.buffer(data.tobytes()), **form)

    def weights(self, *shape, axis=None, reach=0.5, dtype=None):
        """With an axis, int8 weights have a scale for each position along it."""
        dtype = dtype or {"float32": "float32", "uint8": "uint8"}.get(self.kind, "int8")
        if dtype == "float32":
            return self.constant(self.random.uniform(-reach, reach, shape), dtype)
        if dtype == "uint8":
            return self.constant(self.random.integers(0, 256, shape), **self.form(reach, dtype))
        highest = {"int2": 1, "int4": 7, "int8": 127, "int16": 32767}[dtype]
        scale = reach / highest * self.random.uniform(0.5, 1.2, 1 if axis is None else shape[axis])
        return self.constant(self.random.integers(-highest, highest + 1, shape), dtype, scale=scale, axis=axis or 0)

    def bias(self, count, x=None, weights=None, dtype=None):
        reals = self.random.uniform(-1, 1, count)
        if x is None or x.scale is None:
            return self.constant(reals, "float32")
        scale = x.scale * weights.scale
        return self.constant(reals / scale, dtype or ("int64" if x.dtype == "int16" else "int32"), scale=scale)

    def state(self, *shape, **form):
        return self.tensor(**(form or {"dtype": "float32"}), shape=shape, is_variable=True)

    def op(self, name, inputs, results=None, table=None, /, custom=None, intermediates=(), **options):
        """Lists become int32 constants. A result is a form or a type; by default, the first input's."""
        inputs = [x if x is None or isinstance(x, Tensor) else self.constant(x) for x in inputs]
        forms = results if isinstance(results, list) else [results or form_of(inputs[0])]
        outputs = [self.tensor(**({"dtype": form} if isinstance(form, str) else form), name=name) for form in forms]
        op = table_of(
            "Operator",
            opcode_index=self.model.code(name),
            inputs=[-1 if x is None else x.index for x in inputs],
            outputs=[y.index for y in outputs],
            intermediates=[x.index for x in intermediates],
            custom_options=None if custom is None else np.frombuffer(bytes(custom), np.uint8),
        )
        if table and hasattr(schema.BuiltinOptions, table + "Options"):
            op.builtinOptionsType = getattr(schema.BuiltinOptions, table + "Options")
            op.builtinOptions = table_of(table + "Options", **options)
        elif table:
            op.builtinOptions2Type = getattr(schema.BuiltinOptions2, table + "Options")
            op.builtinOptions2 = table_of(table + "Options", **options)
        self.table.operators.append(op)
        return outputs if isinstance(results, list) else outputs[0]

    def output(self, *tensors):
        self.table.outputs += [tensor.index for tensor in tensors]

    def case(self, *arguments, **options):
        results = self.op(*arguments, **options)
        self.output(*(results if isinstance(results, list) else [results]))
        return results

    def save(self, folder):
        path = folder / "model.tflite"
        path.write_bytes(self.model.to_bytes())
        return path


def form_of(tensor):
    scaled = {} if tensor.scale is None else {"scale": tensor.scale, "zero_point": tensor.zero_point}
    return {"dtype": tensor.dtype, **scaled}


FAMILIES = []


def cases(*kinds):
    """Marks a function that adds cases to a graph of each of these kinds."""

    def register(write):
        FAMILIES.extend((write, kind) for kind in kinds)
        return write

    return register


ALL_KINDS = ("float32", *QUANTIZED)
SAME, VALID = schema.Padding.SAME, schema.Padding.VALID
NONE, RELU, RELU_N1_TO_1, RELU6, TANH = range(5)
