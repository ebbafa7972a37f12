"""One model of seeded cases for every operator that runs."""

import itertools

import numpy as np
from formats.xmodel.wire import Op, source, typed

from formats.xmodel import reference

PAD_MODES = ("FLOOR", "CEIL", "SAME", "VALID")
ROUND_MODES = ("DPU_ROUND", "STD_ROUND", "PY3_ROUND")


class Network:
    """Computes each operator as it is added. Operands are names, or arrays that become inputs and constants."""

    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)
        self.ops, self.values, self.inputs, self.results = [], {}, {}, []

    def reals(self, *shape):
        return self.random.normal(0, 2, shape).astype(np.float32)

    def ints(self, low, high, count):
        return self.random.integers(low, high + 1, count).tolist()

    def hold(self, array, kind):
        if isinstance(array, str):
            return array
        name = f"{kind}_{len(self.ops)}"
        self.ops.append(source(name, kind, array))
        if array.dtype.kind == "i":
            self.ops[-1].type += "-fix"
        self.values[name] = array
        if kind == "data":
            self.inputs[name] = array
        return name

    def add(self, type, input, attrs=None, **constants):
        first, *others = input if isinstance(input, list) else [input]
        args = {name: [self.hold(value, "const")] for name, value in constants.items()}
        args["input"] = [self.hold(first, "data"), *(self.hold(other, "const") for other in others)]
        op = Op(f"{type}_{len(self.ops)}", type, args, attrs or {})
        self.values[op.name] = reference.evaluate(op, self.values)
        self.ops.append(typed(op, self.values[op.name]))
        self.results.append(op.name)
        return op.name

    def sizes(self, *sizes):
        """As the quantiser writes a shape: a stack of float constants and of measured sizes."""
        parts = [self.hold(size if isinstance(size, str) else np.float32([size]), "const") for size in sizes]
        return self.add("stack", parts, {"axis": 0})


def fixed_point(fix_point=1, bit_width=8, if_signed=True, round_mode="DPU_ROUND"):
    return {"fix_point": fix_point, "bit_width": bit_width, "if_signed": if_signed, "round_mode": round_mode}


def add_convolutions(net):
    for type, mode in itertools.product(reference.CONVOLUTIONS, PAD_MODES):
        count = int(type[-2])
        kernel = net.random.permutation([2, 3, 4])[:count].tolist()
        attrs = {"kernel": kernel, "stride": net.ints(1, 3, count), "pad_mode": mode}
        if "transposed" not in type or mode in ("FLOOR", "CEIL"):
            attrs |= {"dilation": net.ints(1, 2, count), "pad": net.ints(0, 1, 2 * count)}
        if "depthwise" in type:
            [multiplier] = net.ints(1, 2, 1)
            weights, outputs = net.reals(multiplier, *reference.by_axis(kernel), 6), 6 * multiplier
        else:
            attrs["group"] = 3 if count == 2 and mode in ("CEIL", "VALID") else 1
            weights, outputs = net.reals(9, *reference.by_axis(kernel), 6 // attrs["group"]), 9
        bias = {} if mode == "SAME" else {"bias": net.reals(outputs)}
        sizes = net.ints(3, 4, count) if "transposed" in type else net.ints(7, 9, count)
        net.add(type, net.reals(2 if count < 3 else 1, *sizes, 6), attrs, weights=weights, **bias)


def add_pools(net):
    for mode in PAD_MODES:
        window = {"kernel": [4, 3], "stride": [3, 2], "pad": net.ints(0, 1, 4), "pad_mode": mode}
        x = net.hold(net.reals(2, *net.ints(6, 11, 2), 5), "data")
        net.add("maxpool2d", x, window)
        net.add("avgpool2d", x, window)
        for pads, invalid in itertools.product((False, True), repeat=2):
            net.add("avgpool2d", x, window | {"count_include_pad": pads, "count_include_invalid": invalid})
        net.add("maxpool1d", net.reals(2, 10, 3), {"kernel": [3], "stride": [2], "pad": [1, 0], "pad_mode": mode})
    net.add("maxpool2d", x, window | {"global": True})
    net.add("avgpool2d", x, window | {"global": True})


def add_resizes(net):
    x, volume = net.hold(net.reals(2, 5, 7, 3), "data"), net.hold(net.reals(1, 3, 4, 5, 2), "data")
    for flags in ({}, {"align_corners": True}, {"half_pixel_centers": True}):
        for mode in ("NEAREST", "BILINEAR"):
            net.add("resize", x, flags | {"mode": mode, "scale": [2.0, 3.0]})
            net.add("resize", x, flags | {"mode": mode, "scale": [0.6, 1.7]})
            net.add("resize", x, flags | {"mode": mode}, size=net.sizes(4, 12))
        net.add("resize", volume, flags | {"mode": "TRILINEAR", "scale": [2.0, 3.0, 0.5]})


def add_fixed_point(net):
    # Quarters of a step, so that there are many ties, and far past both ends.
    for mode, signed, (point, bits) in itertools.product(ROUND_MODES, (True, False), ((3, 8), (-2, 4), (12, 16))):
        quarters = np.concatenate([np.arange(-20, 21), net.random.integers(-(2 ** (bits + 3)), 2 ** (bits + 3), 50)])
        x = net.hold(np.float32(quarters * 2.0 ** (-point - 2)), "data")
        attrs = fixed_point(point, bits, signed, mode)
        net.add("fix", x, attrs)
        if bits >= 8:
            net.add("fix2float", net.add("float2fix", x, attrs), attrs)
    net.add("fix", np.float32([np.nextafter(np.float32(0.5), 0), -np.nextafter(np.float32(0.5), 1)]), fixed_point(0))
    net.add("fix2float", np.int8([-128, 3, 127]), fixed_point(2))
    net.add("fix2float", net.hold(np.int8([-7, 90]), "const"), fixed_point(-1))


def add_quantiser_notes(net):
    """With the attributes that vai_q_pytorch 3.5 writes beyond XIR's definitions."""
    x = net.hold(net.reals(2, 3, 4, 5), "data")
    for approximate in ("'None'", "'none'", "'tanh'"):
        net.add("gelu", x, {"approximate": approximate})
    net.add("prelu", x, {"num_parameters": 5}, weight=net.reals(5))
    net.add("instancenorm", x, {"eps": 0.125, "affine": False, "num_features": 5})
    window = {"kernel": [3] * 3, "stride": [2] * 3, "pad_mode": "FLOOR", "group": 1}
    notes = {"bias_term": False, "in_dim": 2, "out_dim": 3}
    for type, extra in (("conv3d", 0), ("transposed-conv3d", 1)):
        pads = {"pad": [1, 1 - extra] * 3, "output_pad": [0, extra] * 3}
        net.add(type, net.reals(1, 3, 4, 5, 2), window | notes | pads, weights=net.reals(3, 3, 3, 3, 2))


def add_arithmetic(net):
    x = net.hold(net.reals(2, 3, 4, 5), "data")
    for type in (*reference.ACTIVATIONS, "elu", "gelu"):
        net.add(type, x)
    for type in ("leaky-relu", "elu", "celu"):
        net.add(type, x, {"alpha": 0.375})
    for type in reference.BINARY:
        net.add(type, [x, net.reals(3, 1, 5)])
    net.add("add", [x, x, net.reals(1)])
    for size in (1, 5):
        net.add("prelu", x, weight=net.reals(size))
    for name, axis, keep in itertools.product(reference.REDUCTIONS, ([1, 2], [-1]), (False, True)):
        net.add(f"reduction_{name}", x, {"axis": axis, "keep_dims": keep})
    for axis, size in ((-1, 5), (1, 3)):
        net.add("softmax", x, {"axis": axis})
        net.add("argmax", x, {"axis": axis})
        net.add("l2_normalize", x, {"axis": [axis]})
        net.add("scale", x, {"axis": axis}, scale=net.reals(size), bias=net.reals(size))
        moments = {name: np.abs(net.reals(size)) for name in ("gamma", "beta", "moving_mean", "moving_var")}
        net.add("batchnorm", x, {"axis": axis, "epsilon": 0.125}, **moments)
    net.add("scale", x, scale=net.reals(5))
    net.add("instancenorm", x, {"eps": 0.125, "affine": False})
    groups = {"eps": 0.125, "affine": True, "num_groups": 2, "num_channels": 6}
    net.add("groupnorm", net.reals(2, 3, 4, 6), groups, weight=net.reals(6), bias=net.reals(6))
    net.add("cast", x, {"data_type": "INT32"})
    for left, right in itertools.product((False, True), repeat=2):
        inner = 4 if left else 5
        weights = net.reals(7, inner) if right else net.reals(3, inner, 7)
        net.add("matmul", [x, weights], {"transpose_a": left, "transpose_b": right}, bias=net.reals(7))
    net.add("inner-product", x, {"axis": 2}, weights=net.reals(7, 20), bias=net.reals(7))


def add_movement(net):
    x = net.hold(net.reals(2, 4, 6, 8), "data")
    batch = net.add("strided_slice", net.add("shape", x), {"begin": [0], "end": [1]})
    net.add("reshape", x, shape=net.sizes(batch, -1, 3))
    net.add("reshape", x, {"shape": [0, 12, -1]})
    net.add("flatten", x, {"start_axis": 1, "end_axis": -2})
    net.add("transpose", x, {"order": [0, 3, 1, 2]})
    net.add("squeeze", net.reals(1, 3, 1, 1), {"axis": [0, 2]})
    net.add("squeeze", net.reals(1, 3, 1, 2))
    net.add("concat", [x, net.reals(2, 4, 1, 8), x], {"axis": -2})
    net.add("stack", [x, net.reals(2, 4, 6, 8)], {"axis": 2})
    for upscale in (False, True):
        net.add("pixel-shuffle", x, {"scale": 2, "upscale": upscale})
    for mode in ("CONSTANT", "REFLECT", "SYMMETRIC"):
        net.add("pad", x, {"paddings": [0, 0, 1, 2, 3, 0, 0, 0], "mode": mode, "constant_values": [1.5] * 8})
    bounds = {"begin": [0, 1, -1, 2], "end": [2, 2**31 - 1, 0, 7], "strides": [1, 2, -2, 3]}
    for masks in (
        {},
        {"begin_mask": 10, "end_mask": 4},
        {"shrink_axis_mask": 2},
        {"ellipsis_mask": 1, "new_axis_mask": 2},
    ):
        net.add("strided_slice", x, bounds | masks)


def all_cases(seed):
    net = Network(seed)
    for add in (
        add_convolutions,
        add_pools,
        add_resizes,
        add_fixed_point,
        add_arithmetic,
        add_quantiser_notes,
        add_movement,
    ):
        add(net)
    return net
