import json
import struct

import pytest
from formats.xmodel.cases import Network, all_cases
from formats.xmodel.wire import Encoded, Op, put, subgraph, varint, write
from harness import corpus, inspect, tensorloupe


def opened(folder, data):
    path = folder / "model"
    path.write_bytes(data)
    return inspect(path)


def test_every_kind_of_attribute(tmp_path):
    def entry(value):
        return put(1, put(1, "k") + put(2, value))

    def double(number):
        return varint(number << 3 | 1) + struct.pack("<d", 0.1)

    two = {"length": 2, "hex": "00ff"}
    wide = [-(2**31), 2**32 - 1, -(2**40), 2**64 - 1]
    shown = [*wide[:3], str(2**64 - 1)]
    kinds = {4: (put(4, 1), True), 9: (put(9, 26 / 256), 0.1015625), 10: (double(10), 0.1), 11: (put(11, "é"), "é")}
    wrapped = {
        12: (put(1, b"\0\xff"), two),
        13: (put(1, b"\1\0"), [True, False]),
        18: (put(1, struct.pack("<f", 0.5)) + put(1, 1.5), [0.5, 1.5]),
        19: (put(1, struct.pack("<d", 2.5)) + double(1), [2.5, 0.1]),
        20: (put(1, "a") + put(1, ""), ["a", ""]),
        21: (put(1, put(1, b"\0\xff")), [two]),
        26: (entry("v"), {"k": "v"}),
        27: (entry(put(1, b"\0\xff")), {"k": two}),
        32: (entry(put(1, "v")), {"k": ["v"]}),
    }
    for i, (number, text) in enumerate(zip(wide, shown, strict=True)):
        kinds[5 + i] = (put(5 + i, number), text)
        wrapped[14 + i] = (put(1, varint(number) + varint(1)) + put(1, 2), [text, 1, 2])
        wrapped[22 + i] = (entry(number) + put(1, put(1, "zero")), {"k": text, "zero": 0})
        wrapped[28 + i] = (entry(put(1, varint(number))), {"k": [text]})
    kinds |= {field: (put(field, payload), value) for field, (payload, value) in wrapped.items()}
    assert sorted(kinds) == list(range(4, 33))
    op = Op("x", "mine", attrs={str(field): Encoded(data) for field, (data, _) in kinds.items()})
    [node] = opened(tmp_path, write([op]))["graphs"][0]["nodes"]
    assert node["attributes"] == {str(field): value for field, (_, value) in kinds.items()}


def test_operands_are_found_by_name_and_outputs_by_return_ops(tmp_path):
    ops = [
        Op("conv", "conv2d", {"bias": ["b"], "weights": ["w"], "input": ["x"]}),
        Op("after", "relu", {"input": ["conv"]}),
        *(Op(name, "data") for name in "xwb"),
    ]
    [graph] = opened(tmp_path, write(ops))["graphs"]
    assert graph["nodes"][0]["inputs"] == ["x", "w", "b"]
    assert [output["name"] for output in graph["outputs"]] == ["after"]
    [graph] = opened(tmp_path, write(ops, {"return_ops": ["after", "conv"]}))["graphs"]
    assert [output["name"] for output in graph["outputs"]] == ["after", "conv"]


def test_the_subgraph_tree_has_its_devices(tmp_path):
    ops = [Op("x", "data"), Op("y", "relu", {"input": ["x"]})]
    parts = [
        subgraph("in", ["x"], {"device": "USER"}),
        subgraph("core", [], {"device": "DPU"}, [subgraph("leaf", ["y"])]),
    ]
    model = opened(tmp_path, write(ops, root=subgraph("root", children=parts)))
    groups = [(group["name"], group["device"], group["parent"]) for group in model["groups"]]
    assert groups == [("in", "USER", None), ("core", "DPU", None), ("leaf", "DPU", 1)]
    assert [node["group"] for node in model["graphs"][0]["nodes"]] == [0, 2]
    assert model["metadata"]["stage"] == "compiled"


def test_the_files_own_definitions_are_shown_and_checked_against(tmp_path):
    required = put(1, "depth") + put(4, put(5, 0))
    optional = put(1, "gain") + put(3, 1) + put(4, put(9, 0.5))
    definition = put(101, put(1, "mine") + put(2, put(1, "input")) + put(3, required) + put(3, optional))
    net = Network()
    ops = [*net.ops, Op("y", "mine", {"input": [net.hold(net.reals(2), "data")]}), *net.ops]
    model = opened(tmp_path, write(ops, tail=definition))
    assert [row["attribute_names"] for row in model["definitions"]] == ["depth, gain"]
    assert model["graphs"][0]["nodes"][0]["attributes"] == {"gain": 0.5}
    assert [(one["node"], one["message"]) for one in model["diagnostics"]] == [
        ("y", "the required attribute depth is missing")
    ]


def test_nodes_show_their_nndct_operators(tmp_path):
    net = all_cases(0)
    nodes = opened(tmp_path, write(net.ops))["graphs"][0]["nodes"]
    shown = {node["name"]: node.get("annotations", {}).get("nndct") for node in nodes}
    catalog = json.loads(tensorloupe("ops", "nndct", "--json").stdout)["operators"]
    assert len(catalog) == 18
    assert {origin["operator"] for origin in shown.values() if origin} == {op["name"] for op in catalog} - {"Lstm"}
    conv = next(op for op in net.ops if op.type == "conv2d" and op.attrs["pad_mode"] == "CEIL")
    assert shown[conv.name] == conv.attrs | {
        "operator": "Conv2d",
        "pad_mode": 1,
        "bias_term": True,
        "in_dim": 6,
        "out_dim": 9,
    }
    first = {op.type: shown[op.name] for op in reversed(net.ops)}
    assert first["flatten"] == {"operator": "Flatten", "start_dim": 1, "end_dim": -2}
    assert first["shape"] == {"operator": "Shape", "axis": 0}
    assert first["reshape"] == {"operator": "Reshape", "shape": [2, 64, 3]}
    assert first["pad"]["pad_with"] == [0, 0, 1, 2, 3, 0, 0, 0]


@pytest.mark.parametrize("name", ["dpu_mnist_classifier", "sp_net_u50_early"])
def test_a_compiled_input_has_its_scale_and_layout(name):
    [given] = inspect(corpus(f"xmodel/{name}.xmodel"))["graphs"][0]["inputs"]
    assert (given["dtype"], given["layout"]) == ("int8", "NHWC")
    assert "quantization" in given
