"""XIR's float operators in NumPy, from their definitions. XIR itself has no package to ask."""

import functools
import math

import numpy as np


def by_axis(values):
    """XIR lists the width first; tensors have the height first."""
    values = list(values)
    return values[1::-1] + values[2:] if len(values) > 1 else values


def pads_of(a, count):
    pad = a.get("pad", [0] * 2 * count)
    return by_axis(zip(pad[::2], pad[1::2], strict=True))


def taps(x, a, kernel, pad_value=0.0, beyond_value=0.0):
    """For each position in the kernel, the cells of x that it meets."""
    count = len(kernel)
    strides, dilations = by_axis(a["stride"]), by_axis(a.get("dilation", [1] * count))
    pads, beyond, sizes = [], [], []
    for size, k, s, d, (before, after) in zip(
        x.shape[1:-1], kernel, strides, dilations, pads_of(a, count), strict=True
    ):
        padded, span = size + before + after, (k - 1) * d + 1
        out = {
            "FLOOR": math.floor((padded - span) / s) + 1,
            "CEIL": math.ceil((padded - span) / s) + 1,
            "SAME": math.ceil(padded / s),
            "VALID": math.ceil((padded - span + 1) / s),
        }[a["pad_mode"]]
        missing = max((out - 1) * s + span - padded, 0)
        same = a["pad_mode"] == "SAME"
        pads.append((before + missing // 2, after + missing - missing // 2) if same else (before, after))
        beyond.append((0, 0 if same else missing))
        sizes.append(out)
    x = np.pad(x, [(0, 0), *pads, (0, 0)], constant_values=pad_value)
    x = np.pad(x, [(0, 0), *beyond, (0, 0)], constant_values=beyond_value)
    for at in np.ndindex(*kernel):
        cells = (
            slice(i * d, i * d + (n - 1) * s + 1, s) for i, d, n, s in zip(at, dilations, sizes, strides, strict=True)
        )
        yield at, x[:, *cells]


def conv(a, input, weights, bias=0, depthwise=False):
    def product(cells, w):
        if depthwise:
            return (cells[..., None] * w.T).reshape(*cells.shape[:-1], -1)
        groups = a.get("group", 1)
        pairs = zip(np.split(cells, groups, -1), np.split(w, groups), strict=True)
        return np.concatenate([part @ block.T for part, block in pairs], -1)

    return sum(product(cells, weights[:, *at]) for at, cells in taps(input, a, weights.shape[1:-1])) + bias


def transposed(a, input, weights, bias=0, depthwise=False):
    """With flipped weights it is a plain convolution of the input spread out by the stride."""
    kernel, strides = weights.shape[1:-1], by_axis(a["stride"])
    count = len(kernel)
    sizes = [(size - 1) * s + 1 for size, s in zip(input.shape[1:-1], strides, strict=True)]
    spread = np.zeros([len(input), *sizes, input.shape[-1]])
    spread[:, *(slice(None, None, s) for s in strides)] = input
    margins = []
    for k, s, d, pad in zip(kernel, strides, by_axis(a.get("dilation", [1] * count)), pads_of(a, count), strict=True):
        before, after = (max(k - s, 0) // 2, k - s - max(k - s, 0) // 2) if a["pad_mode"] == "SAME" else pad
        margins.append(((k - 1) * d - before, (k - 1) * d - after))
    plain = a | {
        "stride": [1] * count,
        "pad_mode": "FLOOR",
        "pad": [side for pair in by_axis(margins) for side in pair],
    }
    return conv(plain, spread, weights, bias, depthwise)


def max_pool(a, input):
    if a.get("global"):
        return input.max(tuple(range(1, input.ndim - 1)), keepdims=True)
    return np.max([cells for _, cells in taps(input, a, by_axis(a["kernel"]), -np.inf, -np.inf)], 0)


def average_pool(a, input):
    if a.get("global"):
        return input.mean((1, 2), keepdims=True)
    kernel = by_axis(a["kernel"])
    counted = taps(np.ones_like(input), a, kernel, a.get("count_include_pad", 1), a.get("count_include_invalid", 1))
    return sum(cells for _, cells in taps(input, a, kernel)) / sum(cells for _, cells in counted)


def resize(a, input, size=None):
    if size is None:
        size = np.float32(input.shape[1:-1]) * np.float32(by_axis(a["scale"]))
    for axis, out in enumerate(size.ravel().astype(int), 1):
        length, cells = input.shape[axis], np.arange(out)
        half = 0.5 if a.get("half_pixel_centers") else 0
        at = cells * (length - 1) / max(out - 1, 1) if a.get("align_corners") else (cells + half) * length / out
        if a["mode"] == "NEAREST":
            input = input.take(np.floor(at + (0.5 if a.get("align_corners") else 0)).astype(int), axis)
        else:
            weights = np.stack([np.interp(at - half, np.arange(length), row) for row in np.eye(length)])
            input = np.moveaxis(np.moveaxis(input, axis, -1) @ weights, -1, axis)
    return input


def steps(a, input):
    x = input * 2.0 ** a["fix_point"]
    rounded = {
        "DPU_ROUND": np.floor(x + 0.5),
        "STD_ROUND": np.sign(x) * np.floor(np.abs(x) + 0.5),
        "PY3_ROUND": np.rint(x),
    }[a["round_mode"]]
    lowest = -(2 ** (a["bit_width"] - 1)) if a["if_signed"] else 0
    return np.clip(rounded, lowest, lowest + 2 ** a["bit_width"] - 1)


def strided_slice(a, input):
    index = []
    for i, bounds in enumerate(zip(a["begin"], a["end"], a.get("strides") or [1] * len(a["end"]), strict=True)):
        bits = {
            name
            for name in ("begin", "end", "ellipsis", "new_axis", "shrink_axis")
            if a.get(f"{name}_mask", 0) >> i & 1
        }
        span = slice(None if "begin" in bits else bounds[0], None if "end" in bits else bounds[1], bounds[2])
        index.append(
            ... if "ellipsis" in bits else None if "new_axis" in bits else bounds[0] if "shrink_axis" in bits else span
        )
    return np.atleast_1d(input[*index])


def reshape(a, input, shape=None):
    sizes = a["shape"] if shape is None else shape.ravel().astype(int)
    return input.reshape([size or input.shape[axis] for axis, size in enumerate(sizes)])


def pad(a, input):
    fill = {"constant_values": np.reshape(a["constant_values"], (-1, 2))} if a.get("constant_values") else {}
    return np.pad(
        input, np.reshape(a["paddings"], (-1, 2)), a["mode"].lower(), **(fill if a["mode"] == "CONSTANT" else {})
    )


def pixel_shuffle(a, input):
    (n, h, w, _), r = input.shape, a["scale"]
    if a["upscale"]:
        return input.reshape(n, h, w, -1, r, r).transpose(0, 1, 4, 2, 5, 3).reshape(n, h * r, w * r, -1)
    return input.reshape(n, h // r, r, w // r, r, -1).transpose(0, 1, 3, 5, 2, 4).reshape(n, h // r, w // r, -1)


def matmul(a, input, bias=0):
    left, right = (x.swapaxes(-1, -2) if a[f"transpose_{side}"] else x for x, side in zip(input, "ab", strict=True))
    return left @ right + bias


def along(a, input, function):
    axis = a.get("axis", -1)
    return np.moveaxis(function(np.moveaxis(input, axis, -1)), -1, axis)


def flatten(a, input):
    return input.reshape(*input.shape[: a["start_axis"]], -1, *input.shape[a["end_axis"] % input.ndim + 1 :])


def group_norm(a, input, weight=1, bias=0):
    axes = tuple(range(1, input.ndim))
    groups = np.split(input, a.get("num_groups", input.shape[-1]), -1)
    standard = [(x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + a["eps"]) for x in groups]
    return np.concatenate(standard, -1) * weight + bias


def gelu(a, input):
    if a.get("approximate") == "'tanh'":
        return input * (1 + np.tanh(math.sqrt(2 / math.pi) * (input + 0.044715 * input**3))) / 2
    return input * (1 + np.vectorize(math.erf)(input / math.sqrt(2))) / 2


def elu(x, alpha):
    return np.where(x > 0, x, alpha * np.expm1(x))


ACTIVATIONS = {
    "identity": lambda x: x,
    "exp": np.exp,
    "neg": np.negative,
    "tanh": np.tanh,
    "relu": lambda x: np.maximum(x, 0),
    "relu6": lambda x: np.clip(x, 0, 6),
    "hard-tanh": lambda x: np.clip(x, -1, 1),
    "hard-sigmoid": lambda x: np.clip(x + 3, 0, 6) / 6,
    "hard-swish": lambda x: x * np.clip(x + 3, 0, 6) / 6,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "swish": lambda x: x / (1 + np.exp(-x)),
    "mish": lambda x: x * np.tanh(np.log1p(np.exp(x))),
    "selu": lambda x: 1.050700987 * elu(x, 1.673263242),
}
BINARY = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "div": np.divide, "min": np.minimum, "max": np.maximum}
REDUCTIONS = {"mean": np.mean, "product": np.prod, "sum": np.sum, "max": np.max}
CONVOLUTIONS = {"conv1d": conv} | {
    f"{flavour}{kind}conv{count}d": functools.partial(function, depthwise=bool(kind))
    for flavour, function in (("", conv), ("transposed-", transposed))
    for kind in ("", "depthwise-")
    for count in (2, 3)
}
JOINING = {*BINARY, "concat", "stack", "matmul"}

OPERATORS = {
    **{name: lambda a, input, f=f: f(input) for name, f in ACTIVATIONS.items()},
    **{name: lambda a, input, f=f: functools.reduce(f, input) for name, f in BINARY.items()},
    **{
        f"reduction_{name}": lambda a, input, f=f: f(input, tuple(a["axis"]), keepdims=a["keep_dims"])
        for name, f in REDUCTIONS.items()
    },
    **CONVOLUTIONS,
    "maxpool1d": max_pool,
    "maxpool2d": max_pool,
    "avgpool2d": average_pool,
    "resize": resize,
    "strided_slice": strided_slice,
    "reshape": reshape,
    "pad": pad,
    "pixel-shuffle": pixel_shuffle,
    "matmul": matmul,
    "flatten": flatten,
    "gelu": gelu,
    "instancenorm": group_norm,
    "groupnorm": group_norm,
    "fix": lambda a, input: steps(a, input) * 2.0 ** -a["fix_point"],
    "float2fix": lambda a, input: steps(a, input).astype(f"{'' if a['if_signed'] else 'u'}int{a['bit_width']}"),
    "fix2float": lambda a, input: input * 2.0 ** -a["fix_point"],
    "cast": lambda a, input: input.astype(a["data_type"].lower()),
    "leaky-relu": lambda a, input: np.where(input > 0, input, a["alpha"] * input),
    "prelu": lambda a, input, weight: np.where(input > 0, input, weight * input),
    "elu": lambda a, input: elu(input, a.get("alpha", 1)),
    "celu": lambda a, input: np.maximum(input, 0) + np.minimum(0, a["alpha"] * np.expm1(input / a["alpha"])),
    "softmax": lambda a, input: np.exp(input) / np.exp(input).sum(a["axis"], keepdims=True),
    "scale": lambda a, input, scale, bias=0: along(a, input, lambda x: x * scale + bias),
    "batchnorm": lambda a, input, gamma, beta, moving_mean, moving_var: along(
        a, input, lambda x: (x - moving_mean) / np.sqrt(moving_var + a["epsilon"]) * gamma + beta
    ),
    "l2_normalize": lambda a, input: (
        input / np.sqrt(np.maximum((input**2).sum(tuple(a["axis"]), keepdims=True), 1e-12))
    ),
    "inner-product": lambda a, input, weights, bias=0: input.reshape(*input.shape[: a["axis"]], -1) @ weights.T + bias,
    "argmax": lambda a, input: input.argmax(a["axis"], keepdims=True).astype(float),
    "shape": lambda a, input: np.array(input.shape, float),
    "squeeze": lambda a, input: input.squeeze(tuple(a.get("axis", [])) or None),
    "transpose": lambda a, input: input.transpose(a["order"]),
    "concat": lambda a, input: np.concatenate(input, a["axis"]),
    "stack": lambda a, input: np.stack(input, a["axis"]),
}


def evaluate(op, values):
    """The operator's result from those of its producers, computed in float64 and rounded once."""
    if op.type.startswith("const"):
        return np.frombuffer(op.attrs["data"], op.attrs["data_type"].lower().removeprefix("x")).reshape(op.shape)
    operands = {}
    for name, producers in op.args.items():
        arrays = [values[producer].astype(np.float64) for producer in producers]
        if arrays:
            operands[name] = arrays if name == "input" and op.type in JOINING else arrays[0]
    result = np.asarray(OPERATORS[op.type](op.attrs, **operands))
    return result.astype(np.float32) if result.dtype == np.float64 else result
