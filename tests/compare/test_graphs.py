"""Graphs that are hard to match: repeated blocks, equal branches, nodes that come and go; and the tolerances."""

import numpy as np
import onnx
import openvino as ov
import pytest
from compare.report import SEEDED, diff, diverging, ids
from harness import tensorloupe
from onnx import TensorProto, helper, numpy_helper

WEIGHTS = np.random.default_rng(0).normal(0, 0.2, (40, 8, 8)).astype(np.float32)


class Net:
    """Nodes are named by the prefix and their number, so that two nets share no name."""

    def __init__(self, prefix, shape=(4, 8), dtype=TensorProto.FLOAT):
        self.prefix, self.nodes, self.constants = prefix, [], []
        self.x = f"{prefix}x"
        self.input = helper.make_tensor_value_info(self.x, dtype, shape)

    def add(self, kind, *inputs, **attributes):
        name = f"{self.prefix}{len(self.nodes)}"
        operands = [item if isinstance(item, str) else self.constant(item) for item in inputs]
        self.nodes.append(helper.make_node(kind, operands, [name], name, **attributes))
        return name

    def constant(self, array):
        self.constants.append(numpy_helper.from_array(np.asarray(array), f"{self.prefix}w{len(self.constants)}"))
        return self.constants[-1].name

    def blocks(self, weights):
        x = self.x
        for matrix in weights:
            x = self.add("Add", x, self.add("Tanh", self.add("MatMul", x, matrix)))
        return x

    def save(self, folder):
        output = helper.make_tensor_value_info(self.nodes[-1].output[0], TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, "net", [self.input], [output], self.constants)
        onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 19)]), folder / f"{self.prefix}.onnx")
        return folder / f"{self.prefix}.onnx"


def compared(folder, build_a, build_b, *flags, status=1):
    a, b = Net("a"), Net("b")
    build_a(a)
    build_b(b)
    return diff(a.save(folder), b.save(folder), *flags, status=status)


def test_faults_in_identical_blocks(tmp_path):
    weights = np.repeat(WEIGHTS[:1], 200, axis=0)
    faulty = weights.copy()
    faulty[[120, 150], 3, 5] += 0.5
    report = compared(tmp_path, lambda a: a.blocks(weights), lambda b: b.blocks(faulty), *SEEDED)
    assert report["first_divergence"] == "b360"
    assert ids(report["changed"]) == diverging(report) == ["b360", "b450"]
    assert "1 of 64 differs, by up to 0.5; first at [3, 5]" in report["changed"][0]["changes"][0]["detail"]


def test_fault_in_one_of_many_equal_branches(tmp_path):
    def build(net, faulty):
        steep = [net.add("LeakyRelu", net.add("Neg", net.x), alpha=0.5 if i == faulty else 0.1) for i in range(100)]
        net.add("Sum", *steep)

    report = compared(tmp_path, lambda a: build(a, None), lambda b: build(b, 70), *SEEDED)
    assert ids(report["changed"]) == diverging(report) == ["b141"]
    assert report["changed"][0]["changes"] == [
        {"kind": "attribute", "subject": "alpha", "before": "0.1", "after": "0.5"}
    ]


def test_a_removed_block(tmp_path):
    report = compared(tmp_path, lambda a: a.blocks(WEIGHTS), lambda b: b.blocks(np.delete(WEIGHTS, 17, 0)))
    assert (ids(report["removed"]), report["added"], report["changed"]) == (["a51", "a52", "a53"], [], [])


def test_an_added_node(tmp_path):
    def build(net, between):
        net.add("MatMul", between(net.add("MatMul", net.x, WEIGHTS[0])), WEIGHTS[1])

    report = compared(tmp_path, lambda a: build(a, str), lambda b: build(b, lambda x: b.add("Relu", x)), *SEEDED)
    assert (ids(report["added"]), report["removed"], report["changed"]) == (["b1"], [], [])
    assert report["first_divergence"] == "b1"


def test_another_operator_and_swapped_operands(tmp_path):
    def build(net, activation, order):
        operands = [net.add(activation, net.add("MatMul", net.x, WEIGHTS[0])), net.add("MatMul", net.x, WEIGHTS[1])]
        net.add("Sub", *operands[::order])

    report = compared(tmp_path, lambda a: build(a, "Relu", 1), lambda b: build(b, "Elu", -1), *SEEDED)
    kinds = {item["id"]: {change["kind"] for change in item["changes"]} for item in report["changed"]}
    assert kinds == {"b1": {"operator"}, "b3": {"connection"}}
    assert diverging(report) == ["b1", "b3"]


@pytest.mark.parametrize("faulty", [None, 5])
def test_a_scale_that_is_folded_into_the_weights(faulty, tmp_path):
    scales = np.linspace(0.8, 1.2, 8, dtype=np.float32)

    def build(net, is_folded):
        x = net.x
        for number, matrix in enumerate(WEIGHTS[:10]):
            x = net.add("MatMul", x, matrix * scales * (-1 if number == faulty else 1) if is_folded else matrix)
            x = net.add("Tanh", net.add("Add", x if is_folded else net.add("Mul", x, scales), matrix[0]))

    flags = (*SEEDED, "--values-only")
    report = compared(tmp_path, lambda a: build(a, False), lambda b: build(b, True), *flags, status=int(bool(faulty)))
    assert report["first_divergence"] == (faulty and "b15")
    assert len(diverging(report)) == int(bool(faulty))


@pytest.mark.parametrize("is_faulty", [False, True])
def test_float8_excuses_its_rounding_and_no_more(is_faulty, tmp_path):
    def build(net, narrowed, second):
        x = net.add("Tanh", net.add("MatMul", net.x, narrowed(net, WEIGHTS[0])))
        net.add("Tanh", net.add("MatMul", x, second))

    def in_float8(net, weights):
        return net.add("Cast", net.add("Cast", weights, to=TensorProto.FLOAT8E4M3FN), to=TensorProto.FLOAT)

    report = compared(
        tmp_path,
        lambda a: build(a, lambda _, weights: weights, WEIGHTS[1]),
        lambda b: build(b, in_float8, WEIGHTS[1] * (0.5 if is_faulty else 1)),
        *SEEDED,
        "--values-only",
        status=int(is_faulty),
    )
    assert report["first_divergence"] == ("b4" if is_faulty else None)


def test_layouts_that_name_two_axes_alike(tmp_path):
    for name, shape, layout in [("a", [1, 3, 8, 4], "NCHW"), ("b", [1, 8, 4, 3], "NHWC")]:
        image = ov.opset1.parameter(shape, np.float32, name="image")
        image.set_layout(ov.Layout(layout))
        first = ov.opset1.transpose(image, [layout.index(axis) for axis in "NCHW"])
        path = tmp_path / f"{name}.xml"
        ov.save_model(ov.Model([ov.opset1.tanh(first)], [image]), path)
        assert "H,W" in path.read_text()
        path.write_text(path.read_text().replace("H,W", "H,H"))
    report = diff(tmp_path / "a.xml", tmp_path / "b.xml", *SEEDED, "--values-only", status=0)
    assert {pair["outcome"] for pair in report["pairs"]} == {"equal"}


def test_a_nan_is_traced_to_where_it_starts(tmp_path):
    faulty = WEIGHTS.copy()
    faulty[9, 0, 0] = np.nan
    report = compared(tmp_path, lambda a: a.blocks(WEIGHTS), lambda b: b.blocks(faulty), *SEEDED)
    assert diverging(report) == ["b27"]


@pytest.mark.parametrize(("flags", "status"), [((), 1), (("--rtol", 0.01), 0), (("--atol", 0.01), 0)])
def test_tolerances(flags, status, tmp_path):
    weights = WEIGHTS[:2]
    report = compared(
        tmp_path, lambda a: a.blocks(weights), lambda b: b.blocks(weights * 1.001), *SEEDED, *flags, status=status
    )
    assert len(report["changed"]) == 2 * status


def test_channels_first_against_channels_last(tmp_path):
    a, b = Net("a", (1, 3, 5, 7)), Net("b", (1, 5, 7, 3))
    a.add("Softmax", a.x, axis=1)
    b.add("Softmax", b.x, axis=3)
    np.save(tmp_path / "x.npy", np.random.default_rng(0).normal(size=(1, 5, 7, 3)))
    report = diff(a.save(tmp_path), b.save(tmp_path), "--input", tmp_path / "x.npy", "--values-only", status=0)
    assert [pair["transposed"] for pair in report["pairs"]] == [True, True]


def test_models_that_need_inputs_of_their_own(tmp_path):
    a, b = Net("a"), Net("b", dtype=TensorProto.UINT8)
    a.add("Tanh", a.x)
    b.add("Tanh", b.add("Div", b.add("Cast", b.x, to=TensorProto.FLOAT), np.float32(255)))
    pixels = np.random.default_rng(0).integers(0, 256, (4, 8), np.uint8)
    np.save(tmp_path / "a.npy", pixels / 255)
    np.save(tmp_path / "b.npy", pixels)
    call = (a.save(tmp_path), b.save(tmp_path), "--input", tmp_path / "a.npy", "--values-only")
    assert "each needs its own" in tensorloupe("diff", *call, status=2).stderr
    assert diff(*call, "--input-b", tmp_path / "b.npy", status=0)["pairs"][-1]["largest_error"] < 1e-6


def test_a_range_that_is_too_narrow(tmp_path):
    def build(net, scale):
        x = net.add("MatMul", net.x, WEIGHTS[0])
        if scale:
            steps = np.float32(scale), np.int8(0)
            x = net.add("DequantizeLinear", net.add("QuantizeLinear", x, *steps), *steps)
        net.add("MatMul", x, WEIGHTS[1])

    flags = (*SEEDED, "--values-only")
    compared(tmp_path, lambda a: build(a, None), lambda b: build(b, 0.01), *flags, status=0)
    report = compared(tmp_path, lambda a: build(a, None), lambda b: build(b, 0.001), *flags)
    assert report["first_divergence"] == "b1"
