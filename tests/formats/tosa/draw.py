"""Seeded shapes and elements."""

import numpy as np
from formats.tosa.graph import constant, given, is_real

BITS = {"INT4": 4, "INT8": 8, "INT16": 16, "INT32": 32, "INT48": 48, "INT64": 64}
INTEGERS = ["INT8", "INT16", "INT32"]
REALS = ["FP16", "BF16", "FP32"]
FP8 = ["FP8E4M3", "FP8E5M2"]


class Draw:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def number(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def numbers(self, low, high, count):
        return [self.number(low, high) for _ in range(count)]

    def flag(self):
        return self.number(0, 1) == 1

    def choice(self, options):
        return options[self.number(0, len(options) - 1)]

    def shape(self, least_rank=0):
        """The last size is seldom a multiple of a vector's width."""
        rank = self.number(least_rank, 5)
        return (*self.numbers(1, 3, rank - 1), self.choice([1, 3, 5, 8, 17, 35])) if rank else ()

    def broadcast_shapes(self, count):
        whole = self.shape()
        shapes = [tuple(1 if self.number(0, 3) == 0 else size for size in whole) for _ in range(count)]
        return shapes, np.broadcast_shapes(*shapes)

    def tensor(self, dtype, shape, low=None, high=None, specials=()):
        """Integers fill their type unless told. About a quarter of the elements are from `specials`."""
        if dtype == "BOOL":
            values = self.rng.integers(0, 2, shape)
        elif is_real(dtype):
            values = self.rng.normal(0, 2, shape) if low is None else self.rng.uniform(low, high, shape)
        else:
            top = 2 ** (BITS[dtype] - 1) - 1
            bottom = -7 if dtype == "INT4" else -top - 1
            values = self.rng.integers(
                bottom if low is None else low, top if high is None else high, shape, endpoint=True
            )
        if specials:
            values = np.where(self.rng.random(shape) < 0.25, self.rng.choice(specials, shape), values)
        with np.errstate(over="ignore"):
            return given(dtype, values)

    def with_specials(self, dtype, shape):
        """Also what has no order, no size or no sign."""
        specials = [np.nan, 0.0, -0.0, 1.0, *([] if dtype == "FP8E4M3" else [np.inf, -np.inf])]
        return self.tensor(dtype, shape, specials=specials if is_real(dtype) else [0, 1])

    def maybe_constant(self, tensor):
        tensor.is_constant = self.flag()
        return tensor

    def zero_point(self, dtype):
        return constant(dtype, [self.number(-128, 127) if dtype == "INT8" else 0])

    def nan_mode(self):
        return {"nan_mode": self.choice(["PROPAGATE", "IGNORE"])}
