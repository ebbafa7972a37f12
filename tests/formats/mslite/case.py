"""One operator with its operands, and the seeded numbers that cases are made from."""

from dataclasses import dataclass, field

import numpy as np
from formats.mslite.models import Model, Tensor, constant, quantization


@dataclass
class Old:
    """The same computation in the old schema, with the first `input_count` operands."""

    primitive: str
    attributes: dict = field(default_factory=dict)
    input_count: int | None = None


@dataclass
class Case:
    primitive: str
    operands: list
    attributes: dict = field(default_factory=dict)
    outputs: int | list = 1
    old: Old | bool = False  # True if nothing but the schema differs.
    is_retired: bool = False  # Only the old schema has it.
    quant_type: str | None = None
    expected: list | None = None  # From NumPy, where the runtime cannot serve.
    stand_in: "Case | None" = None  # The same computation, in a form that the runtime can run.
    tolerance: float = 1e-4  # Of the largest result, or in steps for a quantised one.

    def add_to(self, model, name):
        is_renamed = model.generation != "MSL2" and isinstance(self.old, Old)
        form = self.old if is_renamed else Old(self.primitive, self.attributes)
        inputs = [model.operand(f"{name}.{i}", x) for i, x in enumerate(self.operands[: form.input_count])]
        outputs = [{}] * self.outputs if isinstance(self.outputs, int) else self.outputs
        fields = {"quantType": self.quant_type} if self.quant_type and model.generation == "MSL2" else {}
        model.root["outputIndex"] += model.node(name, form.primitive, inputs, form.attributes, outputs, **fields)

    def model_for_runtime(self, name):
        model = Model()
        (self.stand_in or self).add_to(model, name)
        if not model.feeds:
            # The runtime refuses a model without inputs.
            Case("Abs", [np.zeros(1, np.float32)]).add_to(model, "filler")
        return model


class Draw:
    """RandomState, because NumPy promises that its streams never change, and the results are recorded."""

    def __init__(self, seed):
        self.state = np.random.RandomState(seed)

    def size(self, low=2, high=5):
        return int(self.state.randint(low, high + 1))

    def shape(self, rank):
        return [self.size(2, 4) for _ in range(rank)]

    def choice(self, *options):
        return options[self.state.randint(len(options))]

    def reals(self, *shape, low=-2.0, high=2.0):
        return np.asarray(self.state.uniform(low, high, shape), np.float32)

    def positive(self, *shape):
        return self.reals(*shape, low=0.2, high=3)

    def weights(self, *shape):
        return constant(self.reals(*shape, low=-1, high=1))

    def integers(self, *shape, low=-9, high=9, dtype=np.int32):
        return np.asarray(self.state.randint(low, high + 1, shape), dtype)

    def booleans(self, *shape):
        return self.integers(*shape, low=0, high=1, dtype=bool)

    def permutation(self, count):
        return self.state.permutation(count).astype(np.int32)

    def int8(self, *shape, scale=0.02, zero_point=None):
        zero_point = self.size(-9, 9) if zero_point is None else zero_point
        data = self.integers(*shape, low=-128, high=127, dtype=np.int8)
        return Tensor(data, fields={"quantParams": quantization(scale, zero_point)})

    def int8_weights(self, *shape, channels=1, zero_point=0, **more):
        scales = self.reals(channels, low=0.004, high=0.008)
        data = self.integers(*shape, low=-127, high=127, dtype=np.int8)
        return constant(data, quantParams=quantization(scales, zero_point, **more))


def respelled(primitive, attributes):
    """The old form of an operator whose attributes only went from camelCase to snake_case."""
    return Old(primitive, {name[0] + name.title().replace("_", "")[1:]: value for name, value in attributes.items()})


def int8_output(scale, zero_point=0):
    return [{"dtype": "int8", "quantParams": quantization(scale, zero_point)}]


def typed(*dtypes):
    return [{"dtype": dtype} for dtype in dtypes]


def rows(*lists):
    return {"data": [{"data": list(row)} for row in lists]}
