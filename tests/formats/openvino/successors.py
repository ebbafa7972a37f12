"""Rebuilds a net of IR 2 to 7 from today's operators, since OpenVINO no longer reads those versions."""

import functools
import xml.etree.ElementTree as ET

import numpy as np
from formats.openvino.oracle import as_output, op, ov, parameter

DTYPES = {"FP32": np.float32, "FP16": np.float16, "I32": np.int32}
ELTWISE = {"sum": "Add", "sub": "Subtract", "mul": "Multiply", "prod": "Multiply", "div": "Divide", "max": "Maximum"}
ELTWISE |= {"min": "Minimum", "squared_diff": "SquaredDifference", "pow": "Power"}


def dims(port):
    return [int(dim.text) for dim in port.findall("dim")]


class Layer:
    def __init__(self, element, inputs, weights):
        self.element, self.inputs, self.weights = element, inputs, weights
        self.x = inputs[0] if inputs else None
        self.data = {} if element.find("data") is None else element.find("data").attrib
        self.shapes = [dims(port) for port in element.findall("output/port")]

    def flag(self, name):
        return self.data.get(name, "0").lower() in ("1", "true")

    def real(self, name, default=0):
        return float(self.data.get(name, default))

    def whole(self, name, default=0):
        return int(self.real(name, default))

    def reals(self, name):
        return [float(item) for item in self.data.get(name, "").split(",") if item]

    def ints(self, name):
        return [int(item) for item in self.reals(name)]

    def blob(self, name, dtype=None):
        blob = self.element.find(f"blobs/{name}")
        if blob is None:
            return None
        start = int(blob.get("offset"))
        array = np.frombuffer(
            self.weights[start : start + int(blob.get("size"))], dtype or DTYPES[self.element.get("precision")]
        )
        return array.astype(np.float32) if array.dtype == np.float16 else array.copy()

    def channels(self, name):
        return self.blob(name).reshape(-1, *[1] * (len(self.shapes[0]) - 2))

    def biased(self, x):
        return x if self.blob("biases") is None else op("Add", 1, x, self.channels("biases"))

    def pair(self, name, y, x, default):
        return self.ints(name) or [self.whole(y, default), self.whole(x, default)]

    def kernel(self):
        return self.pair("kernel", "kernel-y", "kernel-x", 1)

    def window(self, dilated=True):
        return {
            "strides": self.pair("strides", "stride-y", "stride-x", 1),
            "pads_begin": self.pair("pads_begin", "pad-y", "pad-x", 0),
            "pads_end": self.pair("pads_end", "pad-b", "pad-r", 0),
            "auto_pad": self.data.get("auto_pad", "explicit"),
        } | ({"dilations": self.pair("dilations", "dilation-y", "dilation-x", 1)} if dilated else {})


def convolution(layer):
    groups = layer.whole("group", 1)
    shape = (groups, layer.whole("output") // groups, -1, *layer.kernel())
    if len(layer.inputs) == 1:
        return layer.biased(op("GroupConvolution", 1, layer.x, layer.blob("weights").reshape(shape), **layer.window()))
    y = op("GroupConvolution", 1, layer.x, reshaped(layer.inputs[1], shape), **layer.window())
    return op("Add", 1, y, reshaped(layer.inputs[2], (-1, 1, 1)))


def deconvolution(layer):
    groups = layer.whole("group", 1)
    weights = layer.blob("weights").reshape(groups, -1, layer.whole("output") // groups, *layer.kernel())
    return layer.biased(
        op("GroupConvolutionBackpropData", 1, layer.x, weights, **layer.window(), output_padding=[0, 0])
    )


def binary_convolution(layer):
    shape = (layer.whole("output"), layer.whole("input"), *layer.kernel())
    bits = np.unpackbits(layer.blob("weights", np.uint8), bitorder="little")[: np.prod(shape)].reshape(shape)
    signs = op("Select", 1, op("Greater", 1, layer.x, 0.0), 1.0, -1.0)
    return op("Convolution", 1, signs, np.float32(bits) * 2 - 1, **layer.window())


def pooling(layer):
    rounding = layer.data.get(
        "rounding_type", layer.data.get("rounding-type", "floor" if "auto_pad" in layer.data else "ceil")
    )
    attributes = layer.window(dilated=False) | {"kernel": layer.kernel(), "rounding_type": rounding}
    if layer.data["pool-method"] == "max":
        return op("MaxPool", 1, layer.x, **attributes)
    return op("AvgPool", 1, layer.x, **attributes, **{"exclude-pad": layer.flag("exclude-pad")})


def reshaped(x, shape):
    return op("Reshape", 1, x, list(shape), special_zero=False)


def fully_connected(layer):
    weights = layer.blob("weights").reshape(layer.whole("out-size"), -1)
    rows = op("MatMul", 1, reshaped(layer.x, (-1, weights.shape[1])), weights, transpose_a=False, transpose_b=True)
    return reshaped(op("Add", 1, rows, layer.blob("biases")), layer.shapes[0])


def gemm(layer):
    product = op(
        "MatMul", 1, *layer.inputs[:2], transpose_a=layer.flag("transpose_a"), transpose_b=layer.flag("transpose_b")
    )
    return op("Add", 1, scaled(product, layer.real("alpha", 1)), scaled(layer.inputs[2], layer.real("beta", 1)))


def scaled(x, factor):
    return op("Multiply", 1, x, factor)


def eltwise(layer):
    terms = [scaled(x, factor) for x, factor in zip(layer.inputs, layer.reals("coeff"), strict=False)] or layer.inputs
    return functools.reduce(lambda a, b: op(ELTWISE[layer.data["operation"]], 1, a, b), terms)


def crop(layer):
    axes, starts = layer.ints("axis"), layer.ints("offset") or layer.ints("crop_begin")
    ends = [start + layer.shapes[0][axis] for axis, start in zip(axes, starts, strict=True)]
    return op("Slice", 8, layer.x, starts, ends, [1] * len(axes), axes)


def cell(layer):
    kind, hidden = layer.element.get("type"), layer.whole("hidden_size")
    weights = layer.blob("weights").reshape(-1, layer.x.shape[1] + hidden)
    attributes = {"hidden_size": hidden, "clip": layer.real("clip"), "activations_alpha": [], "activations_beta": []}
    attributes["activations"] = {"RNNCell": ["tanh"], "GRUCell": ["sigmoid", "tanh"]}.get(
        kind, ["sigmoid", "tanh", "tanh"]
    )
    if kind == "GRUCell":
        attributes["linear_before_reset"] = layer.flag("linear_before_reset")
    return op(
        kind,
        4,
        *layer.inputs,
        weights[:, :-hidden].copy(),
        weights[:, -hidden:].copy(),
        layer.blob("biases"),
        **attributes,
    )


def tensor_iterator(layer):
    """Unrolled, for ports that are sliced one step at a time along axis 0."""
    ports = {port.get("id"): x for port, x in zip(layer.element.findall("input/port"), layer.inputs, strict=True)}
    entries, exits = (layer.element.findall(f"port_map/{side}") for side in ("input", "output"))

    def inner(entry):
        return entry.get("internal_layer_id"), entry.get("internal_port_id")

    [sliced] = [entry for entry in entries if entry.get("axis")]
    fed = {inner(entry): ports[entry.get("external_port_id")] for entry in entries}
    sequence, results = fed[inner(sliced)], {}
    for step in list(range(sequence.shape[0]))[:: int(sliced.get("stride"))]:
        fed[inner(sliced)] = as_output(op("Gather", 8, sequence, [step], 0))
        results[step] = last = rebuild_graph(layer.element.find("body"), layer.weights, fed)
        for edge in layer.element.find("back_edges"):
            fed[edge.get("to-layer"), edge.get("to-port")] = last[edge.get("from-layer"), edge.get("from-port")]
    return [
        op("Concat", 1, *(results[step][inner(exit)] for step in sorted(results)), axis=0)
        if exit.get("axis")
        else last[inner(exit)]
        for exit in exits
    ]


def fake_quantize(layer):
    return op("FakeQuantize", 1, *layer.inputs, levels=layer.whole("levels"))


def as_stored(layer):
    return reshaped(layer.x, layer.shapes[0])


SUCCESSORS = {
    "Convolution": convolution,
    "Deconvolution": deconvolution,
    "BinaryConvolution": binary_convolution,
    "Pooling": pooling,
    "FullyConnected": fully_connected,
    "Gemm": gemm,
    "Eltwise": eltwise,
    "Crop": crop,
    "TensorIterator": tensor_iterator,
    **dict.fromkeys(("RNNCell", "GRUCell", "LSTMCell"), cell),
    **dict.fromkeys(("Quantize", "FakeQuantize"), fake_quantize),
    **dict.fromkeys(("Reshape", "Flatten", "Copy"), as_stored),
    "Const": lambda layer: layer.blob("custom").reshape(layer.shapes[0]),
    "Activation": lambda layer: op(
        layer.data["type"].capitalize(), 1, layer.x, **({"alpha": layer.real("alpha")} if "alpha" in layer.data else {})
    ),
    "elu": lambda layer: op("Elu", 1, layer.x, alpha=layer.real("alpha")),
    "ReLU": lambda layer: op("PRelu", 1, layer.x, [layer.real("negative_slope")]),
    "PReLU": lambda layer: op("PRelu", 1, layer.x, layer.blob("weights")),
    "ReLU6": lambda layer: op("Clamp", 1, layer.x, min=0.0, max=layer.real("n", 6)),
    "SoftMax": lambda layer: op("Softmax", 1, layer.x, axis=layer.whole("axis")),
    "Power": lambda layer: op(
        "Power", 1, op("Add", 1, scaled(layer.x, layer.real("scale")), layer.real("shift")), layer.real("power")
    ),
    "ScaleShift": lambda layer: layer.biased(scaled(layer.x, layer.channels("weights"))),
    "Norm": lambda layer: op(
        "LRN",
        1,
        layer.x,
        [1],
        alpha=layer.real("alpha"),
        beta=layer.real("beta"),
        bias=1.0,
        size=layer.whole("local-size"),
    ),
    "Normalize": lambda layer: scaled(
        op(
            "NormalizeL2",
            1,
            layer.x,
            [1, 2, 3] if layer.flag("across_spatial") else [1],
            eps=layer.real("eps"),
            eps_mode="add",
        ),
        layer.channels("weights"),
    ),
    "Permute": lambda layer: op("Transpose", 1, layer.x, layer.ints("order")),
    "Concat": lambda layer: op("Concat", 1, *layer.inputs, axis=layer.whole("axis")),
    "Split": lambda layer: op(
        "VariadicSplit", 1, layer.x, layer.whole("axis"), [shape[layer.whole("axis")] for shape in layer.shapes]
    ),
    "Tile": lambda layer: op("Concat", 1, *[layer.x] * layer.whole("tiles"), axis=layer.whole("axis")),
}


def rebuild_graph(graph, weights, fed, cuts=None):
    """The outputs by layer id and port id, up to the first layers that have no successor here."""
    sources = {
        (edge.get("to-layer"), edge.get("to-port")): (edge.get("from-layer"), edge.get("from-port"))
        for edge in graph.find("edges")
    }
    values = {}
    for element in graph.find("layers"):
        keys = [(element.get("id"), port.get("id")) for port in element.findall("input/port")]
        inputs = [fed[key] if key in fed else values.get(sources[key]) for key in keys]
        if element.get("name") in (cuts or {}):
            made = cuts[element.get("name")]
        elif element.get("type") in SUCCESSORS and all(x is not None for x in inputs):
            made = SUCCESSORS[element.get("type")](Layer(element, inputs, weights))
        else:
            continue
        outputs = made.outputs() if isinstance(made, ov.Node) else made if isinstance(made, list) else [made]
        for port, output in zip(element.findall("output/port"), outputs, strict=True):
            values[element.get("id"), port.get("id")] = as_output(output)
    return values


def rebuild(path, given):
    """A model whose inputs stand for the layers named in `given`, and whose outputs are those of the other layers that
    no rebuilt layer reads; with each output's layer and position."""
    net = ET.parse(path).getroot()
    cuts = {name: parameter(array.shape) for name, array in given.items()}
    values = rebuild_graph(net, path.with_suffix(".bin").read_bytes(), {}, cuts)
    names = {element.get("id"): element.get("name") for element in net.find("layers") if element.get("type") != "Const"}
    ends = {
        key: x
        for key, x in values.items()
        if key[0] in names and names[key[0]] not in given and not x.get_target_inputs()
    }
    return ov.Model([ov.op.Result(x) for x in ends.values()], list(cuts.values())), [names[layer] for layer, _ in ends]
