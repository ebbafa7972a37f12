"""Small files that ask for much: a stated length, or one part of the file used again and again."""

import numpy as np
import onnx
import pytest
from formats.mslite.models import Model
from formats.onnx.oracle import graph_of, model_of
from formats.tflite.graph import Graph
from harness import status_and_megabytes, tensorloupe
from onnx import helper, numpy_helper
from onnx.helper import make_node

from formats.xmodel import wire


def lite_node(path, primitive, inputs, attributes=None, copies=1):
    model = Model()
    operands = [model.tensor(f"x{place}", dtype, dims=dims) for place, (dtype, dims) in enumerate(inputs)]
    model.root["inputIndex"] = operands
    for copy in range(copies):
        model.root["outputIndex"] += model.node(f"node{copy}", primitive, operands, attributes)
    return model.write_json(path)


def lite_calls(path, depth=8):
    model = Model()
    for level in range(depth + 1):
        x = y = model.tensor(f"x{level}", dims=[2])
        for call in range(3 if level < depth else 0):
            bound = model.node(f"bind{level}.{call}", "PartialFusion", [y], {"sub_graph_index": level + 1})
            [y] = model.node(f"call{level}.{call}", "Call", bound, {"is_tail_call": False})
        [y] = model.node(f"negate{level}", "Neg", [y])
        if level == 0:
            model.root |= {"inputIndex": [x], "outputIndex": [y]}
        model.subgraph(f"graph{level}", [x], [y])
    return model.write_json(path)


def ir_layer(path, version, kind, content):
    layer = f'<layer id="0" name="it" type="{kind}" version="opset5">{content}</layer>'
    path.write_text(f'<net version="{version}"><layers>{layer}</layers><edges/></net>')
    return path


def onnx_file(path, nodes, functions=(), sparse=(), domains=("own",)):
    graph = graph_of(nodes, {"x": np.float32([1])}, nodes[0].output)
    graph.sparse_initializer.extend(sparse)
    onnx.save(model_of(graph, 18, domains, functions=functions), path)
    return path


def function(name, nodes, attributes=()):
    imports = [helper.make_opsetid("", 18), helper.make_opsetid("own", 1)]
    return helper.make_function("own", name, ["x"], ["y"], nodes, imports, list(attributes))


def call(name, x="x", y="y"):
    return make_node(name, [x], [y], domain="own")


def doubling_functions(path):
    functions = [function("F0", [make_node("Sum", ["x"] * 1000, ["y"])])]
    functions += [function(f"F{i + 1}", [call(f"F{i}", y="t"), call(f"F{i}", x="t")]) for i in range(15)]
    return onnx_file(path, [call("F15")], functions)


def sparse_scales(path):
    place = numpy_helper.from_array(np.int64([0]))
    ones = [numpy_helper.from_array(np.float32([1]), f"s{i}") for i in range(200)]
    nodes = [make_node("QuantizeLinear", ["x", one.name], [f"y{one.name}"], axis=0) for one in ones]
    return onnx_file(path, nodes, sparse=[helper.make_sparse_tensor(one, place, [2**20]) for one in ones])


def shared_options(path):
    graph = Graph()
    x = graph.input(1)
    for _ in range(4000):
        x = graph.op("Own", [x])
        operator = graph.table.operators[-1]
        operator.largeCustomOptionsOffset, operator.largeCustomOptionsSize = 2, 4 << 20
    graph.output(x)
    path.write_bytes(graph.model.to_bytes() + bytes(4 << 20))
    return path


def declared_operands(path):
    definition = wire.put(101, wire.put(1, "own") + wire.put(2, b"") * 20_000)
    path.write_bytes(wire.write([wire.Op(str(i), "own", shape=(1,)) for i in range(3000)], tail=definition))
    return path


LONG_LIST = ("int32", [2 * 10**9])
PRIORS = {"min_sizes": [1] * 8000, "aspect_ratios": list(range(2, 1000)), "flip": True, "variances": [0.1] * 4}
COLUMNS = " ".join(f'a{i}=""' for i in range(3000))
# The status of `check`, and what writes the file.
FILES = {
    "slice": (0, lambda path: lite_node(path, "SliceFusion", [("float32", [2]), LONG_LIST, LONG_LIST])),
    "unstack": (0, lambda path: lite_node(path, "Unstack", [("float32", [65536, 2])], copies=40)),
    "priors": (0, lambda path: lite_node(path, "PriorBox", [("float32", [1, 2, 2, 1])] * 2, PRIORS)),
    "calls": (0, lite_calls),
    "crop": (1, lambda path: ir_layer(path, 5, "Crop", f"<data><crop {COLUMNS}/>{'<crop/>' * 5000}</data>")),
    "bodies": (
        1,
        lambda path: ir_layer(path, 11, "Loop", f"<port_map>{'<input/>' * 3000}</port_map>{'<body/>' * 3000}"),
    ),
    "functions": (0, doubling_functions),
    "parameters": (5, lambda path: onnx_file(path, [call("F")], [function("F", [], map(str, range(257)))])),
    "scales": (0, sparse_scales),
    "options": (0, shared_options),
    "declarations": (5, declared_operands),
}


@pytest.mark.parametrize("name", FILES)
def test_checking_takes_little_memory(name, tmp_path):
    expected, write = FILES[name]
    status, megabytes = status_and_megabytes("check", write(tmp_path / "model"))
    assert status == expected
    assert megabytes < 600


@pytest.mark.parametrize(
    ("name", "cause"), [("slice", "rank"), ("priors", "prior boxes"), ("calls", "32 times"), ("functions", "32 times")]
)
def test_a_run_is_refused_for_the_limit(name, cause, tmp_path):
    assert cause in tensorloupe("run", FILES[name][1](tmp_path / "model"), status=5).stderr
