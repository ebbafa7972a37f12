"""IR 2 to 7: each net is held to its newer twin, or to the same net rebuilt from today's operators."""

import json
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from formats.openvino.oracle import openvino_outputs
from formats.openvino.successors import ELTWISE, SUCCESSORS, dims, rebuild
from harness import FULL, assert_close, corpus, run_model, tensorloupe

# The layers that have a seeded case, by their names in the catalog.
LAYERS = {{"ReLU": "Relu", "PReLU": "PRelu"}.get(name, name) for name in SUCCESSORS} - {
    "Const",
    "elu",
    "SoftMax",
    "TensorIterator",
} | {"Input"}


class OldNet:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.root = ET.Element("net", name="old", version="6")
        self.layers, self.edges = ET.SubElement(self.root, "layers"), ET.SubElement(self.root, "edges")
        self.weights, self.inputs = bytearray(), {}

    def reals(self, *shape):
        return self.random.uniform(-1, 1, shape).astype(np.float32)

    def add(self, type, inputs, outputs, data=None, **blobs):
        """An input is a shape or an array, for a new Input layer, or the result of an earlier call."""
        inputs = [source if isinstance(source, dict) else self.input(source) for source in inputs]
        number = str(len(self.layers))
        layer = ET.SubElement(self.layers, "layer", id=number, name=f"{type}{number}", type=type, precision="FP32")
        ET.SubElement(
            layer, "data", {key: ",".join(map(str, np.atleast_1d(value))) for key, value in (data or {}).items()}
        )
        sides = {side: ET.SubElement(layer, side) for side in ("input", "output", "blobs")}
        for place, shape in enumerate([source["shape"] for source in inputs] + outputs):
            port = ET.SubElement(sides["input" if place < len(inputs) else "output"], "port", id=str(place))
            for size in shape:
                ET.SubElement(port, "dim").text = str(size)
        for place, source in enumerate(inputs):
            ET.SubElement(
                self.edges,
                "edge",
                {"from-layer": source["layer"], "from-port": "0", "to-layer": number, "to-port": str(place)},
            )
        for name, blob in blobs.items():
            array = blob if isinstance(blob, np.ndarray) else self.reals(blob)
            ET.SubElement(sides["blobs"], name, offset=str(len(self.weights)), size=str(array.nbytes))
            self.weights += array.tobytes()
        return {"layer": number, "shape": outputs[0]}

    def input(self, source):
        array = source if isinstance(source, np.ndarray) else self.reals(*source)
        self.inputs[f"Input{len(self.layers)}"] = array
        return self.add("Input", [], [array.shape])

    def constant(self, values):
        return self.add("Const", [], [np.shape(values)], custom=np.float32(values))


def add_windows(net):
    x = net.input((2, 4, 9, 8))
    lists = {"kernel": (3, 2), "strides": (2, 1), "pads_begin": (1, 0), "pads_end": (0, 1)}
    axes = {"kernel-y": 3, "kernel-x": 2, "stride-y": 2, "stride-x": 1, "pad-y": 1, "pad-x": 0, "pad-b": 0, "pad-r": 1}
    for window in (lists, axes):
        net.add("Convolution", [x], [(2, 6, 4, 8)], window | {"output": 6, "group": 2}, weights=72, biases=6)
        net.add("Deconvolution", [x], [(2, 6, 18, 8)], window | {"output": 6, "group": 2}, weights=72, biases=6)
        net.add("Pooling", [x], [(2, 4, 5, 8)], window | {"pool-method": "max"})
        for excluded in ("true", "false"):
            net.add(
                "Pooling",
                [x],
                [(2, 4, 4, 8)],
                window | {"pool-method": "avg", "exclude-pad": excluded, "rounding_type": "floor"},
            )
    net.add(
        "Pooling", [x], [(2, 4, 4, 4)], {"kernel": (2, 2), "strides": (2, 2), "pool-method": "max", "auto_pad": "valid"}
    )
    net.add("Convolution", [x], [(2, 1, 3, 8)], axes | {"output": 1, "dilation-y": 2}, weights=24)
    operands = [x, net.constant(net.reals(5, 4, 3, 2)), net.constant(net.reals(5))]
    net.add("Convolution", operands, [(2, 5, 5, 8)], lists | {"output": 5, "auto_pad": "same_upper"})
    bits = net.random.integers(0, 256, 12, np.uint8)
    unpadded = {"kernel": (3, 2), "strides": (2, 1), "input": 3, "output": 5, "mode": "xnor-popcount"}
    net.add("BinaryConvolution", [np.float32(net.reals(1, 3, 7, 5) > 0)], [(1, 5, 3, 4)], unpadded, weights=bits)


def add_arithmetic(net):
    shape = (2, 5, 3, 4)
    x = net.input(shape)
    for data in ({"type": "sigmoid"}, {"type": "tanh"}, {"type": "exp"}, {"type": "elu", "alpha": 0.5}):
        net.add("Activation", [x], [shape], data)
    for slope in (0, 0.25):
        net.add("ReLU", [x], [shape], {"negative_slope": slope})
    filler = {"filler_type": "constant", "filler_value": 0, "min": 0, "max": 1, "mean": 0, "std": 1, "sparse": -1}
    net.add("PReLU", [x], [shape], filler | {"variance_norm": "caffe.FillerParameter.FAN_IN"}, weights=5)
    for shared in (0, 1):
        net.add("PReLU", [x], [shape], {"channel_shared": shared}, weights=1 if shared else 5)
        net.add(
            "Normalize",
            [x],
            [shape],
            {"across_spatial": shared, "channel_shared": shared, "eps": 0.1, "eps_mode": "add"},
            weights=1 if shared else 5,
        )
    for operation in ELTWISE:
        net.add("Eltwise", [net.reals(*shape) + 2, x], [shape], {"operation": operation})
    net.add("Eltwise", [x, shape, shape], [shape], {"operation": "sum", "coeff": (1, -2, 0.5)})
    net.add("ReLU6", [x], [shape], {"n": 0.5})
    net.add("Power", [x], [shape], {"power": 1.5, "scale": -0.5, "shift": 2})
    net.add("ScaleShift", [x], [shape], weights=5, biases=5)
    net.add("Norm", [x], [shape], {"alpha": 0.75, "beta": 0.6, "bias": 1, "local-size": 3, "region": "across"})
    for type in ("Quantize", "FakeQuantize"):
        net.add(type, [x, *(net.constant([bound]) for bound in (-0.5, 0.75, 0, 10))], [shape], {"levels": 6})
    net.add("FullyConnected", [x], [(2, 7)], {"out-size": 7}, weights=420, biases=7)
    net.add("FullyConnected", [(2, 3, 4)], [(2, 3, 7)], {"out-size": 7}, weights=28, biases=7)
    net.add("Gemm", [(4, 3), (4, 5), (3, 5)], [(3, 5)], {"alpha": 2, "beta": -0.5, "transpose_a": "true"})
    step, state = (2, 3), (2, 4)
    net.add("RNNCell", [step, state], [state], {"hidden_size": 4}, weights=28, biases=4)
    net.add("LSTMCell", [step, state, state], [state, state], {"hidden_size": 4}, weights=112, biases=16)
    for linear in (0, 1):
        net.add(
            "GRUCell",
            [step, state],
            [state],
            {"hidden_size": 4, "linear_before_reset": linear},
            weights=84,
            biases=12 + 4 * linear,
        )


def add_movement(net):
    x = net.input((2, 5, 3, 4))
    net.add("Copy", [x], [x["shape"]])
    net.add("Reshape", [x], [(2, 6, 10)], {"dim": (0, -1, 10)})
    net.add("Reshape", [x, net.constant([0, 4, -1])], [(2, 4, 15)])
    net.add("Flatten", [x], [(2, 15, 4)], {"axis": 1, "end_axis": -2})
    net.add("Permute", [x], [(2, 3, 4, 5)], {"order": (0, 2, 3, 1)})
    net.add("Concat", [x, (2, 5, 1, 4)], [(2, 5, 4, 4)], {"axis": 2})
    net.add("Split", [x], [(2, 1, 3, 4), (2, 4, 3, 4)], {"axis": 1})
    net.add("Tile", [x], [(2, 5, 6, 4)], {"axis": 2, "tiles": 2})
    cropped = (2, 2, 3, 3)
    net.add("Crop", [x], [cropped], {"axis": (1, 3), "offset": (2, 1), "dim": (2, 3)})
    net.add("Crop", [x], [cropped], {"axis": (1, 3), "crop_begin": (1, 0), "crop_end": (2, 1)})
    net.add("Crop", [x, cropped], [cropped], {"axis": (1, 3), "offset": (3, 0)})


def assert_fits_its_stored_shapes(path):
    findings = json.loads(tensorloupe("check", path, "--json").stdout)["diagnostics"]
    assert [
        finding for finding in findings if "missing" not in finding["message"] and finding["severity"] != "note"
    ] == []


@pytest.mark.parametrize("seed", range(4 if FULL else 1))
def test_seeded_layers(seed, tmp_path):
    net = OldNet(seed)
    for add in (add_windows, add_arithmetic, add_movement):
        add(net)
    assert {layer.get("type").lower() for layer in net.layers} == {name.lower() for name in LAYERS} | {"const"}
    path = tmp_path / "old.xml"
    ET.ElementTree(net.root).write(path)
    path.with_suffix(".bin").write_bytes(net.weights)
    assert_fits_its_stored_shapes(path)
    model, names = rebuild(path, net.inputs)
    expected = openvino_outputs(model, list(net.inputs.values()))
    for name, ours, theirs in zip(names, run_model(path, net.inputs).values(), expected, strict=True):
        try:
            assert_close(ours, theirs, 1e-5)
        except AssertionError as error:
            raise AssertionError(name) from error


def layers_of(path, type):
    return ET.parse(path).findall(f"layers/layer[@type='{type}']")


def seeded_input(path):
    """Whole numbers, which float16 holds exactly."""
    [layer] = layers_of(path, "Input")
    shape = dims(layer.find("output/port"))
    low, high = (0, 256) if len(shape) == 4 else (-2, 3)
    return {layer.get("name"): np.random.default_rng(0).integers(low, high, shape).astype(np.float32)}


@pytest.mark.parametrize("name", ["v2_SampLeNet", "v6_landmarks-regression-retail-0009_FP32"])
def test_a_net_gives_what_its_twin_gives(name):
    path = corpus(f"openvino/{name}.xml")
    twin = path.with_name(path.name.replace("v2_", "v10_").replace("v6_", "v11_"))
    inputs = seeded_input(path)
    [ours] = run_model(path, inputs).values()
    assert_close(ours, openvino_outputs(twin, list(inputs.values()))[0])


def test_a_detector_finds_what_its_twin_finds():
    path = corpus("openvino/v4_face-detection-retail-0004_FP16.xml")
    inputs = seeded_input(path)
    [ours] = run_model(path, inputs).values()
    [theirs] = openvino_outputs(path.with_name(path.name.replace("v4_", "v11_")), list(inputs.values()))
    ours, theirs = (rows[0, 0][rows[0, 0, :, 2] > 0].astype(np.float32) for rows in (ours, theirs))
    assert len(ours) == len(theirs) > 10
    assert np.abs(ours[:, None] - theirs).max(-1).min(-1).max() < 1e-3


@pytest.mark.parametrize(
    "name",
    [
        "v6_gru_bidirectional_FP16",
        "v6_person-reidentification-retail-0031_INT8",
        pytest.param("v6_person-detection-retail-0013_FP16", marks=pytest.mark.full),
        pytest.param("v4_face-detection-adas-binary-0001_INT1", marks=pytest.mark.full),
    ],
)
def test_a_net_without_a_twin_gives_what_its_rebuilt_form_gives(name):
    """A detector is compared at the boxes and scores. A sign may flip at its threshold, so those are handed over."""
    path = corpus(f"openvino/{name}.xml")
    inputs = seeded_input(path)
    ours = run_model(path, inputs, "--capture")
    given = inputs | {layer.get("name"): ours[layer.get("name")] for layer in layers_of(path, "Quantize")}
    model, names = rebuild(path, given)
    assert names
    for layer, theirs in zip(names, openvino_outputs(model, list(given.values())), strict=True):
        assert_close(ours[layer], theirs, 1e-3 if ours[layer].dtype == np.float16 else 1e-4)


def test_every_old_net_fits_its_stored_shapes():
    paths = sorted(corpus("openvino").rglob("v[2-7]_*.xml"))
    assert paths
    for path in paths:
        assert_fits_its_stored_shapes(path)
