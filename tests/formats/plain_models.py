"""One plain graph of any size, written in each format: for the tests of the limits, and the benchmark of scaling."""

import json
from dataclasses import dataclass, field

from formats.mslite.models import TYPE_IDS, flatc
from formats.xmodel.wire import put
from harness import ROOT

from formats.xmodel import wire


@dataclass
class Graph:
    """All tensors are float32. A node maps its one operand, or joins several along the first axis."""

    shapes: dict = field(default_factory=dict)
    inputs: list = field(default_factory=list)
    # The operands of each node, by the name of its result.
    nodes: dict = field(default_factory=dict)
    outputs: list = field(default_factory=list)

    def input(self, name, shape=(4,)):
        self.shapes[name] = list(shape)
        self.inputs.append(name)
        return name

    def node(self, name, *operands):
        self.shapes[name] = [sum(self.shapes[one][0] for one in operands), *self.shapes[operands[0]][1:]]
        self.nodes[name] = list(operands)
        return name

    def giving(self, *outputs):
        self.outputs = list(outputs)
        return self


def chain(depth, shape=(4,)):
    graph = Graph()
    last = graph.input("x", shape)
    for index in range(depth):
        last = graph.node(f"n{index}", last)
    return graph.giving(last)


def fan(width):
    graph = Graph()
    x = graph.input("x")
    return graph.giving(graph.node("joined", *(graph.node(f"n{index}", x) for index in range(width))))


def strands(count):
    graph = Graph()
    return graph.giving(*(graph.node(f"y{index}", graph.input(f"x{index}")) for index in range(count)))


def long_name(length):
    graph = Graph()
    return graph.giving(graph.node("y", graph.node("scope/" * (length // 12) + "n" * (length // 2), graph.input("x"))))


def compiled(path, schema, root):
    text = path.with_suffix(".json")
    text.write_text(json.dumps(root))
    folder = path.with_suffix(".flatc")
    flatc("--binary", "-o", folder, ROOT / "schemas" / f"{schema}.fbs", text)
    text.unlink()
    next(folder.iterdir()).rename(path)
    folder.rmdir()


def tosa(graph, path):
    join = {"op": "CONCAT", "attribute_type": "ConcatAttribute", "attribute": {"axis": 0}}
    block = {"name": "main", "inputs": graph.inputs, "outputs": graph.outputs}
    block["tensors"] = [{"name": name, "shape": shape, "type": "FP32"} for name, shape in graph.shapes.items()]
    block["operators"] = [
        (join if len(operands) > 1 else {"op": "ABS"}) | {"inputs": operands, "outputs": [name]}
        for name, operands in graph.nodes.items()
    ]
    version = {"_major": 1, "_minor": 0, "_patch": 0, "_draft": False}
    compiled(path, "tosa_1", {"version": version, "regions": [{"name": "main", "blocks": [block]}]})


def numbering(graph):
    numbers = {name: number for number, name in enumerate(graph.shapes)}
    return lambda names: [numbers[name] for name in names]


def tflite(graph, path):
    numbers = numbering(graph)
    join = {"opcode_index": 1, "builtin_options_type": "ConcatenationOptions", "builtin_options": {"axis": 0}}
    subgraph = {"inputs": numbers(graph.inputs), "outputs": numbers(graph.outputs)}
    subgraph["tensors"] = [{"name": name, "shape": shape} for name, shape in graph.shapes.items()]
    subgraph["operators"] = [
        (join if len(operands) > 1 else {}) | {"inputs": numbers(operands), "outputs": numbers([name])}
        for name, operands in graph.nodes.items()
    ]
    codes = [{"builtin_code": "ABS"}, {"builtin_code": "CONCATENATION"}]
    compiled(path, "tflite", {"version": 3, "operator_codes": codes, "subgraphs": [subgraph], "buffers": [{}]})


def mslite(graph, path):
    numbers = numbering(graph)
    root = {
        "version": "MindSpore Lite 2.0.0",
        "inputIndex": numbers(graph.inputs),
        "outputIndex": numbers(graph.outputs),
    }
    root["allTensors"] = [
        {"name": name, "dims": shape, "dataType": TYPE_IDS["float32"], "nodeType": 2 if name in graph.nodes else 1}
        for name, shape in graph.shapes.items()
    ]
    root["nodes"] = [
        {"name": name, "inputIndex": numbers(operands), "outputIndex": numbers([name])}
        | {"primitive": {"value_type": "Concat" if len(operands) > 1 else "Abs", "value": {}}}
        for name, operands in graph.nodes.items()
    ]
    compiled(path, "mslite", root)


def onnx(graph, path):
    def described(number, name):
        dims = b"".join(put(1, put(1, size)) for size in graph.shapes[name])
        return put(number, put(1, name) + put(2, put(1, put(1, 1) + put(2, dims))))

    join = put(4, "Concat") + put(5, put(1, "axis") + put(3, 0) + put(20, 2))
    parts = [
        put(
            1, b"".join(put(1, one) for one in operands) + put(2, name) + (join if len(operands) > 1 else put(4, "Abs"))
        )
        for name, operands in graph.nodes.items()
    ]
    parts += [described(11, name) for name in graph.inputs] + [described(12, name) for name in graph.outputs]
    path.write_bytes(put(1, 8) + put(7, b"".join(parts)) + put(8, put(2, 17)))


def openvino(graph, path):
    numbers = numbering(graph)
    layers, edges = [], []

    def add(name, kind, data, operands, has_output=True):
        ports = "".join(f'<port id="{port + 1}"/>' for port in range(len(operands)))
        for port, source in enumerate(numbers(operands)):
            edges.append(f'<edge from-layer="{source}" from-port="0" to-layer="{len(layers)}" to-port="{port + 1}"/>')
        dims = "".join(f"<dim>{size}</dim>" for size in graph.shapes[name])
        output = f'<output><port id="0" precision="FP32" names="{name}">{dims}</port></output>' if has_output else ""
        head = f'<layer id="{len(layers)}" name="{name}{"" if has_output else "/sink"}" type="{kind}" version="opset1">'
        layers.append(f"{head}<data {data}/><input>{ports}</input>{output}</layer>")

    for name, shape in graph.shapes.items():
        operands = graph.nodes.get(name, [])
        if not operands:
            add(name, "Parameter", f'element_type="f32" shape="{",".join(map(str, shape))}"', [])
        else:
            add(name, *(("Concat", 'axis="0"') if len(operands) > 1 else ("Abs", "")), operands)
    for name in graph.outputs:
        add(name, "Result", "", [name], has_output=False)
    path.write_text(f'<net version="11"><layers>{"".join(layers)}</layers><edges>{"".join(edges)}</edges></net>')


def xmodel(graph, path):
    def op_of(name, shape):
        operands = graph.nodes.get(name, [])
        if not operands:
            return wire.Op(name, "data", {}, {"shape": shape, "data_type": "FLOAT32"}, shape)
        kind, attributes = ("concat", {"axis": 0}) if len(operands) > 1 else ("relu", {})
        return wire.Op(name, kind, {"input": operands}, attributes, shape)

    path.write_bytes(wire.write([op_of(*item) for item in graph.shapes.items()]))


WRITERS = {"tosa": tosa, "tflite": tflite, "onnx": onnx, "ms": mslite, "xml": openvino, "xmodel": xmodel}


def write(graph, path):
    """In the format that the path's extension names."""
    WRITERS[path.suffix[1:]](graph, path)
    return path


def write_empty_nodes(count, path):
    """The smallest file that has so many nodes."""
    nodes = [{}] * count
    match path.suffix:
        case ".tosa":
            version = {"_major": 1, "_minor": 0, "_patch": 0, "_draft": False}
            compiled(path, "tosa_1", {"version": version, "regions": [{"blocks": [{"operators": nodes}]}]})
        case ".tflite":
            compiled(path, "tflite", {"version": 3, "subgraphs": [{"operators": nodes}]})
        case ".ms":
            compiled(path, "mslite", {"nodes": nodes})
        case ".onnx":
            path.write_bytes(put(1, 8) + put(7, put(1, b"") * count))
        case ".xml":
            path.write_text(f'<net version="11"><layers>{"<layer/>" * count}</layers></net>')
        case ".xmodel":
            path.write_bytes(put(5, put(1, "x") + put(2, "data")) + put(5, b"") * (count - 1))
    return path
